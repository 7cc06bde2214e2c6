import type { Bag, Cohort } from "../bags/bags.ts";
import { isAtRisk } from "../domain/offering.ts";
import { createRandom, shuffled } from "../stats/random.ts";
import { FEWEST_OF_EACH_OUTCOME, historyShortfall } from "./history.ts";
import type { RiskModel } from "./model.ts";
import { isRewoundByColumn, isUndatedLeaver } from "./rewind.ts";
import { type Rows, rowsWhere, studentNumbers } from "./rows.ts";

export type Validation = NonNullable<RiskModel["validation"]>;

/** Training rows to fit on, and the validation rows that such a fit may be judged on. */
export type Split = { fitOn: number[]; judgeOn: number[] };

/**
 * What each recipe predicted for students that it was not fitted on. Every list has one entry a row, which is an
 * enrolment on one day. It holds students' data, so it is never stored.
 */
export type HeldOut = Rows & {
  /** By `Candidate.recipe`. They include courses' shifts, and the winner's are calibrated, as they would be served. */
  risks: Map<string, Float64Array>;
};

const FOLDS = 4;

function countBags(cohorts: Cohort[], isCounted: (bag: Bag) => boolean): number {
  let count = 0;
  for (const { bags } of cohorts) for (const bag of bags) if (isCounted(bag)) count++;
  return count;
}

export function countOutcomes(cohorts: Cohort[]): { passed: number; atRisk: number } {
  return {
    passed: countBags(cohorts, ({ outcome }) => outcome !== null && !isAtRisk(outcome)),
    atRisk: countBags(cohorts, ({ outcome }) => outcome !== null && isAtRisk(outcome)),
  };
}

/** `history` is in order of time. */
export function trainedOn(history: Cohort[]): RiskModel["trainedOn"] {
  const terms = [...new Set(history.map((cohort) => cohort.term.name))];
  return { terms, enrolments: countBags(history, ({ outcome }) => outcome !== null) };
}

/** Withdrawing can be told from failing only with enough of each, and when most leavers have a leaving day. */
export function supportsWithdrawal(cohorts: Cohort[]): boolean {
  const undated = countBags(cohorts, isUndatedLeaver);
  const dated = countBags(cohorts, ({ outcome, leftDay }) => outcome === "withdrawn" && (leftDay ?? 0) > 0);
  const failed = countBags(cohorts, ({ outcome }) => outcome === "fail");
  return dated > undated && Math.min(dated, failed) >= FEWEST_OF_EACH_OUTCOME;
}

/** The latest term, if it and the terms before it each have enough outcomes. `history` is in order of time. */
export function chooseValidation(history: Cohort[]): { validation: Validation; judged: Cohort[] } {
  const term = history.at(-1)!.term.name;
  const sides = [true, false].map((isLatest) => history.filter((cohort) => (cohort.term.name === term) === isLatest));
  const isThin = sides.some((side) => historyShortfall(countOutcomes(side)) !== null);
  const judged = isThin ? history : sides[0]!;
  const rewoundByColumn = judged.some(isRewoundByColumn);
  return { validation: { method: isThin ? "folds" : "latest-term", term, rewoundByColumn }, judged };
}

export function splitsOf({ method, term }: Validation, training: Rows, validation: Rows, seed: number): Split[] {
  const where = (rows: Rows, isWanted: (row: number) => boolean): number[] => rowsWhere(rows.labels.length, isWanted);
  if (method === "latest-term") {
    return [{ fitOn: where(training, (row) => training.terms[row] !== term), judgeOn: where(validation, () => true) }];
  }
  const [ofTraining, ofValidation] = studentNumbers([training, validation]);
  const labelOf = new Map<number, number>();
  for (const [row, student] of ofTraining!.entries()) labelOf.set(student, training.labels[row]!);
  for (const [row, student] of ofValidation!.entries()) labelOf.set(student, validation.labels[row]!);
  // Folds with unequal shares at risk would each be judged by a model that leans the other way.
  const students = shuffled(labelOf.keys(), createRandom(seed)).sort((a, b) => labelOf.get(a)! - labelOf.get(b)!);
  const foldOf = new Map(students.map((student, place) => [student, place % FOLDS]));
  return Array.from({ length: FOLDS }, (_, fold) => ({
    fitOn: where(training, (row) => foldOf.get(ofTraining![row]!) !== fold),
    judgeOn: where(validation, (row) => foldOf.get(ofValidation![row]!) === fold),
  }));
}
