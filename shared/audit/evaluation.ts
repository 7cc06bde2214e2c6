import type { Cohort } from "../bags/bags.ts";
import { type Accuracy, auditAccuracy } from "./accuracy.ts";
import { auditFairness, type Fairness } from "./fairness.ts";
import type { Predictions } from "./held-out.ts";
import { RESAMPLES } from "./resampling.ts";

/** The part of a model's card that is measured on held-out students. It holds no figure for a single student. */
export type Evaluation = Accuracy & {
  resamples: number;
  /** Held-out offerings with no dates, whose earlier states were guessed from the order of their columns. */
  rewound_by_column: number;
  fairness: Fairness;
};

/** Null when no student was enrolled on any of the days measured. */
export function evaluate(
  predictions: Predictions & { terms: string[] },
  { recipe, history, seed }: { recipe: string; history: Cohort[]; seed: number },
): Evaluation | null {
  if (predictions.labels.length === 0) return null;
  const accuracy = auditAccuracy(predictions, recipe, seed);
  const terms = new Set(predictions.terms);
  return {
    ...accuracy,
    resamples: RESAMPLES,
    rewound_by_column: history.filter((cohort) => terms.has(cohort.term.name) && isRewoundByColumn(cohort)).length,
    fairness: auditFairness(predictions, recipe, reviewDayOf(accuracy).day, seed),
  };
}

/** About a quarter of the way through: there are marks to go on, and still time to help. */
export function reviewDayOf({ by_day }: Accuracy): Accuracy["by_day"][number] {
  return by_day[Math.floor((by_day.length - 1) / 2)]!;
}

function isRewoundByColumn({ orderedBy, assessments, bags }: Cohort): boolean {
  const isUndated = ({ assessment, submittedDay }: Cohort["bags"][number]["instances"][number]) =>
    submittedDay === null && assessments[assessment]!.dueDay === null;
  return orderedBy !== "exports" && bags.some((bag) => bag.instances.some(isUndated));
}
