import type { Bag, CohortOnDay } from "../bags/bags.ts";
import type { Band, Estimate } from "../domain/score.ts";
import type { Matrix } from "../learners/learner.ts";
import { logisticPredictor } from "../learners/logistic/predict.ts";
import { learnerOf, risksOf } from "./blend.ts";
import type { Checkpoint } from "./challenger.ts";
import { profileClass } from "./class-profile.ts";
import { COLUMN } from "./columns.ts";
import { featuresOf } from "./features.ts";
import type { Member, RiskModel } from "./model.ts";
import { reasonsFor } from "./reasons.ts";

/** The lowest risk in each band. `high` means more likely than not to fail or withdraw. */
export const BAND_FLOORS = { medium: 0.25, high: 0.5 };

/** Class statistics come from `cohort` alone, so a what-if bag moves nobody else, and its own bags score as stored. */
export function createScorer(model: RiskModel, cohort: CohortOnDay): (bags: Bag[]) => Estimate[] {
  const profile = profileClass(cohort);
  return (given) => {
    const bags = given.map(inAssessmentOrder);
    const features = featuresOf(cohort, bags, profile);
    const { columns, values } = features;
    const risks = risksOf(model.members, [{ cohort, bags }], features);
    const withdrawing = model.withdrawal && logisticPredictor.predict(model.withdrawal, { features });
    const parts = attributionsOf(model.members, features, [{ cohort, bags }]);
    return bags.map((bag, row) => {
      const risk = risks[row]!;
      const pWithdraw = withdrawing && risk * withdrawing[row]!;
      const handedIn = bag.instances.filter((mark) => mark.status !== "excused").length;
      const hasActivity = model.usesActivity && profile.activity !== null && Boolean(bag.activity?.days.length);
      const isKnown = handedIn > 0 || hasActivity || values[row * columns + COLUMN.missedCount]! > 0;
      const band = isKnown ? bandOf(risk) : "unknown";
      const own = parts.subarray(row * columns, (row + 1) * columns);
      return {
        risk,
        p_fail: pWithdraw === null ? null : risk - pWithdraw,
        p_withdraw: pWithdraw,
        band,
        evidence_count: handedIn,
        calibrated: model.calibrated,
        reasons: isKnown ? reasonsFor(bag, profile, own, band === "low" ? "lowers" : "raises") : [],
      };
    });
  };
}

/** Each feature's part in each row's log-odds, row-major. */
export function attributionsOf(members: Member[], features: Matrix, checkpoints: Checkpoint[]): Float64Array {
  const total = new Float64Array(features.values.length);
  for (const member of members) {
    const parts = learnerOf(member).attribute?.(member.state, features, checkpoints) ?? new Float64Array();
    for (let cell = 0; cell < parts.length; cell++) total[cell]! += member.weight * parts[cell]!;
  }
  return total;
}

function bandOf(risk: number): Band {
  return risk >= BAND_FLOORS.high ? "high" : risk >= BAND_FLOORS.medium ? "medium" : "low";
}

/** A caller's what-if marks may come in any order. */
function inAssessmentOrder(bag: Bag): Bag {
  const isOrdered = bag.instances.every(
    (mark, index, all) => index === 0 || all[index - 1]!.assessment < mark.assessment,
  );
  return isOrdered ? bag : { ...bag, instances: bag.instances.toSorted((a, b) => a.assessment - b.assessment) };
}
