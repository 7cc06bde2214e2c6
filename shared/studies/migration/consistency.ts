/** Whether students whose coursework marks vary more do worse in tests. */
import { buildBags } from "../../bags/bags.ts";
import type { Offering } from "../../domain/offering.ts";
import { pearson } from "../../stats/significance.ts";
import { Tally } from "../../stats/summary.ts";
import { marksheetOf, rounded } from "../marksheet.ts";

export type Consistency = {
  course: string;
  term: string;
  test: string;
  /** Those who sat the test and have a mark above 0 in all the coursework that led up to it. */
  students: number;
  r: number | null;
  /** Coefficient of variation, test mark, and how many students are there once both are rounded. */
  points: [variation: number, mark: number, students: number][];
};

const LEAST_STUDENTS = 5;

/** Tests are the offering's exams. One is set against the coursework since the test before it, if there is enough. */
export function consistencyOf(offering: Offering): Consistency[] {
  const { course, term, assessments, enrolments } = offering;
  const sheet = marksheetOf(buildBags(offering));
  const places = sheet.assessments.map(({ id }) => assessments.findIndex((each) => each.id === id));
  const exams = [...assessments.keys()].filter((at) => assessments[at]!.kind === "exam");
  const between = (from: number, to: number) =>
    [...places.keys()].filter((column) => from < places[column]! && places[column]! < to);
  const tests = exams.map((at, which) => {
    const since = between(exams[which - 1] ?? -1, at);
    return {
      test: assessments[at]!.name,
      columns: since.length > 1 ? since : between(-1, at),
      marks: enrolments.map(({ marks }) => marks.find(({ assessment }) => assessment === at)?.score ?? null),
    };
  });
  tests.push({ test: "Final mark", columns: [...places.keys()], marks: enrolments.map(({ finalMark }) => finalMark) });

  return tests.flatMap(({ test, columns, marks }) => {
    const pairs = marks.flatMap((mark, student) => {
      const work = columns.map((column) => sheet.rows[student]![column]!);
      return mark !== null && work.every((share) => share > 0) ? { mark, variation: variationOf(work) } : [];
    });
    if (columns.length < 2 || pairs.length < LEAST_STUDENTS) return [];
    const { r } = pearson(
      pairs.map(({ variation }) => variation),
      pairs.map(({ mark }) => mark),
    );
    const alike = Map.groupBy(pairs, ({ variation, mark }) => `${variation.toFixed(2)} ${mark.toPrecision(2)}`);
    const points = [...alike.values()].map((all): [number, number, number] => [
      all[0]!.variation,
      all[0]!.mark,
      all.length,
    ]);
    return { course, term: term.name, test, students: pairs.length, r, points };
  });
}

function variationOf(marks: number[]): number {
  const tally = new Tally();
  for (const mark of marks) tally.add(mark);
  return rounded(tally.spread / tally.mean, 4);
}
