import type { Cohort } from "../bags/bags.ts";
import { compareText, isAtRisk } from "../domain/offering.ts";
import { meanOfDefined } from "../stats/metrics.ts";
import { createRandom, shuffled } from "../stats/random.ts";
import { historyShortfall } from "./history.ts";
import type { Candidate, RiskModel } from "./model.ts";
import { measureByDay, type Rows, rowsWhere } from "./rows.ts";

export type Validation = NonNullable<RiskModel["validation"]>;

/** Training rows to fit on, and the validation rows that such a fit may be judged on. */
export type Split = { fitOn: number[]; judgeOn: number[] };

/**
 * What each recipe predicted for students that it was not fitted on. Every list has one entry a row, which is an
 * enrolment on one day. It holds students' data, so it is never stored.
 */
export type HeldOut = Rows & {
  /** By `Candidate.recipe`. */
  risks: Map<string, Float64Array>;
};

const FOLDS = 4;

export function countOutcomes(cohorts: Cohort[]): { passed: number; atRisk: number } {
  const counts = { passed: 0, atRisk: 0 };
  for (const { bags } of cohorts) {
    for (const { outcome } of bags) if (outcome !== null) counts[isAtRisk(outcome) ? "atRisk" : "passed"]++;
  }
  return counts;
}

/** The latest term, if it and the terms before it each have enough outcomes. `history` is in order of time. */
export function chooseValidation(history: Cohort[]): Validation {
  const term = history.at(-1)!.term.name;
  const sides = [true, false].map((isLatest) => history.filter((cohort) => (cohort.term.name === term) === isLatest));
  const isThin = sides.some((side) => historyShortfall(countOutcomes(side)) !== null);
  return { method: isThin ? "folds" : "latest-term", term };
}

export function splitsOf({ method, term }: Validation, training: Rows, validation: Rows, seed: number): Split[] {
  const where = (rows: Rows, isWanted: (row: number) => boolean) => rowsWhere(rows.labels.length, isWanted);
  if (method === "latest-term") {
    return [{ fitOn: where(training, (row) => training.terms[row] !== term), judgeOn: where(validation, () => true) }];
  }
  const students = [...new Set([...training.bags, ...validation.bags].map((bag) => bag.studentId))].sort(compareText);
  const foldOf = new Map(shuffled(students, createRandom(seed)).map((student, index) => [student, index % FOLDS]));
  return Array.from({ length: FOLDS }, (_, fold) => ({
    fitOn: where(training, (row) => foldOf.get(training.bags[row]!.studentId) !== fold),
    judgeOn: where(validation, (row) => foldOf.get(validation.bags[row]!.studentId) === fold),
  }));
}

export function judge(
  recipe: string,
  validation: Rows,
  days: number[],
  risks: Float64Array,
): Omit<Candidate, "verdict"> {
  const byDay = measureByDay(validation, days, risks);
  const over = (metric: "auc" | "brier" | "ece") => meanOfDefined(byDay.map((day) => day[metric]));
  return { recipe, auc: over("auc"), brier: over("brier"), ece: over("ece"), byDay };
}

/** Why a recipe won or lost, for the model card. */
export function verdictOf(own: Omit<Candidate, "verdict">, winner: Omit<Candidate, "verdict">): string {
  if (own.auc === null || winner.auc === null) return "Could not be compared: the held-out students had one outcome.";
  const auc = own.auc.toFixed(3);
  if (own === winner) return `Won: its mean AUC on held-out students, ${auc}, was the highest.`;
  return `Lost: its mean AUC on held-out students was ${auc}, against ${winner.auc.toFixed(3)} for ${winner.recipe}.`;
}
