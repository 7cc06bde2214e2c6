import type { Matrix } from "../learners/learner.ts";
import { logit, sigmoid } from "../stats/log-odds.ts";
import { calibrator } from "./calibration.ts";
import type { Checkpoint } from "./challenger.ts";
import type { Member, RiskModel } from "./model.ts";
import { SAVED_LEARNERS, type SavedLearner } from "./saved-learners.ts";

/** Averages in log-odds, where attributions add up. */
export function blend(parts: { weight: number; risks: Float64Array }[]): Float64Array {
  const logOdds = new Float64Array(parts[0]!.risks.length);
  for (const { weight, risks } of parts) {
    for (let row = 0; row < risks.length; row++) logOdds[row]! += weight * logit(risks[row]!);
  }
  return logOdds.map(sigmoid);
}

export function learnerOf(member: Member, learners = SAVED_LEARNERS): SavedLearner {
  const learner = learners.find(({ name }) => name === member.learner);
  if (!learner) throw new Error(`The "${member.learner}" learner is not among the saved learners.`);
  return learner;
}

/** The members' blend, calibrated. `features` are those of the checkpoints' bags. */
export function servedRisks(
  { members, calibration }: RiskModel,
  checkpoints: Checkpoint[],
  features: Matrix,
  learners = SAVED_LEARNERS,
): Float64Array {
  const predictions = members.map((member) => {
    const { encode, predict } = learnerOf(member, learners);
    return { weight: member.weight, risks: predict(member.state, encode?.(checkpoints, features) ?? { features }) };
  });
  const adjust = calibrator(calibration);
  const courses = checkpoints.flatMap(({ cohort, bags }) => bags.map(() => cohort.course));
  return blend(predictions).map((risk, row) => adjust(risk, courses[row]!));
}
