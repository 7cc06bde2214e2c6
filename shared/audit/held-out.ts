/** What an audit is given, and the ways in which its parts slice it. */
import type { Enrolment, OfferingOutline } from "../domain/offering.ts";
import { type Ranking, rankingOf } from "../stats/ranking.ts";

/** Predictions for students that the recipes were not fitted on. Each list has an entry for an enrolment on a day. */
export type Predictions = {
  bags: Pick<Enrolment, "studentId" | "attributes" | "outcome">[];
  courses: string[];
  days: number[];
  /** 1 for at risk. */
  labels: Uint8Array;
  /** By recipe. */
  risks: Map<string, Float64Array>;
};

/** No figure is published for a group or a course of fewer students than this. */
export const SMALLEST_GROUP = 10;

/** An audit knows students by their ids, and row 1 of one table is not row 1 of another. */
export function withRowNumbersApart(
  heldOut: Predictions & { terms: string[] },
  history: OfferingOutline[],
): Predictions {
  const nameOf = (course: string, term: string): string => `${course}\0${term}`;
  const numbered = new Set(
    history.flatMap(({ course, term, numbered }) => (numbered ? nameOf(course, term.name) : [])),
  );
  if (numbered.size === 0) return heldOut;
  const bags = heldOut.bags.map((bag, row) => {
    const offering = nameOf(heldOut.courses[row]!, heldOut.terms[row]!);
    return numbered.has(offering) ? { ...bag, studentId: `${offering}\0${bag.studentId}` } : bag;
  });
  return { ...heldOut, bags };
}

/** Splits a ranking into `count` without sorting again. A row whose part is negative is left out. */
export function splitRanking(ranking: Ranking, count: number, partOf: (row: number) => number): Ranking[] {
  const places = Array.from({ length: count }, (): number[] => []);
  for (let place = 0; place < ranking.rows.length; place++) places[partOf(ranking.rows[place]!)]?.push(place);
  return places.map((own) => {
    const part = rankingOf(own, ranking.labels, ranking.scores);
    for (let place = 0; place < own.length; place++) part.rows[place] = ranking.rows[own[place]!]!;
    return part;
  });
}

export function countStudents(bags: Predictions["bags"], rows: Iterable<number>): number {
  const students = new Set<string>();
  for (const row of rows) students.add(bags[row]!.studentId);
  return students.size;
}
