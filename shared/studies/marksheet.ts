/** A class's coursework as a full table of marks, which is what the papers start from. */
import type { Cohort } from "../bags/bags.ts";
import { InputError } from "../domain/errors.ts";
import type { Assessment, Offering } from "../domain/offering.ts";

export type Marksheet = {
  /** The assessments that the class has done, in order, each with a maximum. */
  assessments: (Assessment & { max: number })[];
  /** A row for each bag, as shares of the maximum. Missed work is 0. Pending, excused and unmarked work is NaN. */
  rows: number[][];
  /** For each bag, the last column with any record in it, or −1. */
  lastRecorded: number[];
};

/** With marks for fewer of the class than this, an assessment was optional or was never set. */
const SOME = 0.1;
/** While a course runs, the newest assessment counts once this share is marked: before that it would be mostly zeros. */
const MOST = 0.5;
const USUAL_MAXIMA = [10, 20, 100];

export function marksheetOf({ assessments, bags, state, asOfDay, recordsSubmissions }: Cohort): Marksheet {
  const scored = assessments.map(() => 0);
  const best = assessments.map(() => 0);
  for (const bag of bags) {
    for (const { assessment, score } of bag.instances) {
      if (score === null) continue;
      scored[assessment]!++;
      best[assessment] = Math.max(best[assessment]!, score);
    }
  }
  const isRunning = state === "running";
  const isMarked = (at: number, share: number) =>
    scored[at]! > 0 &&
    scored[at]! >= share * bags.length &&
    !(isRunning && assessments[at]!.dueDay! > (asOfDay ?? Infinity));
  const newest = assessments.findLastIndex((_, at) => isMarked(at, isRunning ? MOST : SOME));
  const kept = [...assessments.keys()].filter((at) => at <= newest && isMarked(at, SOME));

  const maxima = assessments.map(
    ({ max }, at) => max || (USUAL_MAXIMA.find((usual) => usual >= best[at]!) ?? best[at]!),
  );
  const mayBeUnmarked = (at: number) =>
    isRunning && recordsSubmissions === false && (assessments[at]!.filling ?? at === newest);
  const blanks = kept.map((at) => (mayBeUnmarked(at) ? Number.NaN : 0));
  const columns = assessments.map((_, at) => kept.indexOf(at));
  const lastRecorded = bags.map(() => -1);
  const rows = bags.map(({ instances }, student) => {
    const row = blanks.slice();
    for (const { assessment, score } of instances) {
      const column = columns[assessment]!;
      if (column < 0) continue;
      row[column] = score === null ? Number.NaN : score / maxima[assessment]!;
      lastRecorded[student] = column;
    }
    return row;
  });
  return { assessments: kept.map((at) => ({ ...assessments[at]!, max: maxima[at]! })), rows, lastRecorded };
}

/** Marks keep their own scale where all have the same maximum, and are otherwise percentages. */
export function commonScale(assessments: Marksheet["assessments"]): number {
  const maxima = new Set(assessments.map(({ max }) => max));
  return maxima.size === 1 ? assessments[0]!.max : 100;
}

/** So that marks which differ only by binary rounding are one mark. */
export function rounded(value: number, digits = 6): number {
  return Math.round(value * 10 ** digits) / 10 ** digits;
}

export function finishedAmong(offerings: Offering[]): Offering[] {
  const finished = offerings.filter(({ state }) => state === "finished");
  if (finished.length > 0) return finished;
  throw new InputError(
    "This study needs final results, and no offering here has them. For a finished gradebook, name its column of final marks with --final and give --pass-mark, or add an outcomes file.",
  );
}
