import { type Accuracy, auditAccuracy } from "./accuracy.ts";
import { reviewDayOf } from "./card.ts";
import { auditFairness, type Fairness } from "./fairness.ts";
import type { Predictions } from "./held-out.ts";
import { RESAMPLES } from "./resampling.ts";

/** The part of a model's card that is measured on held-out students. It holds no figure for a single student. */
export type Evaluation = Accuracy & {
  resamples: number;
  /** Whether any of the students went on to withdraw. */
  has_withdrawals: boolean;
  fairness: Fairness;
};

/** Null when no student was enrolled on any of the days measured. */
export function evaluate(predictions: Predictions, recipe: string, seed: number): Evaluation | null {
  if (predictions.labels.length === 0) return null;
  const accuracy = auditAccuracy(predictions, recipe, seed);
  const fairness = auditFairness(predictions, recipe, reviewDayOf(accuracy).day, seed);
  const hasWithdrawals = predictions.bags.some(({ outcome }) => outcome === "withdrawn");
  return { ...accuracy, resamples: RESAMPLES, has_withdrawals: hasWithdrawals, fairness };
}
