import type { Cohort } from "../bags/bags.ts";

/** Stands in where an export gives neither a length nor any date. */
const USUAL_LENGTH_DAYS = 105;
/** Between the first column and the last, a difference in completion smaller than this leaves the file's order. */
const COMPLETION_NOISE = 0.03;

export function lengthOf({ lengthDays, assessments }: Cohort): number {
  return lengthDays || Math.max(0, ...assessments.map((item) => item.dueDay ?? 0)) || USUAL_LENGTH_DAYS;
}

/**
 * The indices of the assessments, earliest first. An LMS groups its columns by kind, but classes thin out as a course
 * goes on, so where only the columns give an order, the work that more students have comes first.
 */
export function orderOfTime({ assessments, orderedBy }: Cohort, handedIn: number[]): number[] {
  const indices = [...assessments.keys()];
  if (orderedBy !== "columns") return indices;
  const begun = indices.filter((index) => handedIn[index]! > 0);
  const lateness = indices.map(() => 1);
  for (const [place, index] of begun.entries()) {
    lateness[index] = (COMPLETION_NOISE * place) / begun.length - handedIn[index]!;
  }
  return indices.sort((a, b) => lateness[a]! - lateness[b]!);
}
