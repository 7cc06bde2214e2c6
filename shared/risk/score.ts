import type { Bag, CohortOnDay } from "../bags/bags.ts";
import type { Band, Estimate } from "../domain/score.ts";
import type { Matrix } from "../learners/learner.ts";
import { logisticPredictor } from "../learners/logistic/predict.ts";
import { learnerOf, servedRisks } from "./blend.ts";
import type { Checkpoint } from "./challenger.ts";
import { type ClassProfile, profileClass } from "./class-profile.ts";
import { featuresOf } from "./features.ts";
import type { RiskModel } from "./model.ts";
import { nextItemFinder, nextStep, withHandedIn } from "./next-step.ts";
import { reasonsFor } from "./reasons.ts";
import { missedBy } from "./statements.ts";

/** The lowest risk in each band. `high` means more likely than not to fail or withdraw. */
export const BAND_FLOORS = { medium: 0.25, high: 0.5 };

/** A blank alone is enough to put a student in a band once it is at least this likely to be missed work. */
const LEAST_TRUST = 0.5;

/** Class statistics come from `cohort` alone, so a what-if bag moves nobody else, and its own bags score as stored. */
export function createScorer(model: RiskModel, cohort: CohortOnDay): (bags: Bag[]) => Estimate[] {
  const profile = profileClass(cohort);
  const nextItemOf = nextItemFinder(profile);
  const assess = (bags: Bag[]): { features: Matrix; risks: Float64Array } => {
    const features = featuresOf(cohort, bags, profile);
    return { features, risks: servedRisks(model, [{ cohort, bags }], features) };
  };
  return (given) => {
    const bags = given.map(inAssessmentOrder);
    const { features, risks } = assess(bags);
    const withdrawing = model.withdrawal && logisticPredictor.predict(model.withdrawal, { features });
    const parts = attributionsOf(model, features, [{ cohort, bags }]);
    const itemEffects = model.members
      .map((member) => learnerOf(member).itemEffects?.(member.state, features, { cohort, bags }))
      .find(Boolean);
    const nextItems = bags.map(nextItemOf);
    const risksAfter = assess(bags.map((bag, row) => withHandedIn(bag, nextItems[row]!, profile))).risks;
    return bags.map((bag, row) => {
      const risk = risks[row]!;
      const pWithdraw = withdrawing && risk * withdrawing[row]!;
      const done = bag.instances.filter((mark) => mark.status !== "excused").length;
      const isKnown = done > 0 || hasOtherEvidence(bag, profile, model);
      const band = isKnown ? bandOf(risk) : "unknown";
      const own = {
        columns: rowOf(parts, features.columns, row),
        items: itemEffects && rowOf(itemEffects, profile.items.length, row),
      };
      return {
        risk,
        p_fail: pWithdraw === null ? null : risk - pWithdraw,
        p_withdraw: pWithdraw,
        band,
        evidence_count: done,
        calibrated: model.calibrated,
        reasons: isKnown ? reasonsFor(bag, profile, own, band === "low" ? "lowers" : "raises") : [],
        ...nextStep(isKnown ? profile.items[nextItems[row]!] : undefined, risk, risksAfter[row]!),
      };
    });
  };
}

/** The risk of each of the cohort's own bags, as `createScorer` gives it, for less work. */
export function risksIn(model: RiskModel, cohort: CohortOnDay): Float64Array {
  return servedRisks(model, [{ cohort, bags: cohort.bags }], featuresOf(cohort, cohort.bags));
}

/** Each feature's part in each row's log-odds, row-major. What they leave over is the same for a whole class. */
export function attributionsOf(model: RiskModel, features: Matrix, checkpoints: Checkpoint[]): Float64Array {
  const total = new Float64Array(features.values.length);
  for (const member of model.members) {
    const parts = learnerOf(member).attribute?.(member.state, features, checkpoints) ?? new Float64Array();
    const weight = member.weight * model.calibration.slope;
    for (let cell = 0; cell < parts.length; cell++) total[cell]! += weight * parts[cell]!;
  }
  return total;
}

function hasOtherEvidence(bag: Bag, profile: ClassProfile, { usesActivity }: RiskModel): boolean {
  if (usesActivity && profile.activity !== null && bag.activity?.days.length) return true;
  return missedBy(bag, profile).some((item) => item.trust >= LEAST_TRUST);
}

function rowOf(values: Float64Array, width: number, row: number): Float64Array {
  return values.subarray(row * width, (row + 1) * width);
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
