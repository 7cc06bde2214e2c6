/** Each student's running mean and standard deviation, after each assessment. */
import { type Bag, type Cohort, cohortNow } from "../../bags/bags.ts";
import { Tally } from "../../stats/summary.ts";
import { commonScale, type Marksheet, marksheetOf, rounded } from "../marksheet.ts";
import type { MigrationOptions } from "./options.ts";

export type Trajectories = {
  course: string;
  term: string;
  isOver: boolean;
  outOf: number;
  assessments: string[];
  numbered: boolean;
  studentIds: string[];
  programmeBy: string;
  programmes: (string | null)[];
  /** For each assessment, a mean and a deviation for each student. NaN for one who has left or has no mark yet. */
  positions: Float64Array[];
};

const EDUCATION = ["No qualification", "Below A level", "A level", "Higher education", "Postgraduate"];

export function trajectoriesOf(
  whole: Cohort,
  { by, keepLeavers }: Pick<MigrationOptions, "by" | "keepLeavers">,
): Trajectories {
  const isOver = whole.state !== "running";
  const cohort = isOver ? whole : cohortNow(whole);
  const { bags } = cohort;
  const sheet = marksheetOf(cohort);
  const outOf = commonScale(sheet.assessments);
  const positions = sheet.assessments.map(() => new Float64Array(2 * bags.length).fill(Number.NaN));
  const tally = new Tally();
  bags.forEach((bag, student) => {
    const steps = keepLeavers ? positions.length : stepsAttended(bag, sheet, student);
    tally.clear();
    for (let step = 0; step < steps; step++) {
      tally.add(sheet.rows[student]![step]! * outOf);
      positions[step]![2 * student] = rounded(tally.mean, 4);
      positions[step]![2 * student + 1] = rounded(tally.spread, 4);
    }
  });
  const programmeBy = by ?? (bags.some(({ section }) => section) ? "section" : "education");
  return {
    course: cohort.course,
    term: cohort.term.name,
    isOver,
    outOf,
    assessments: sheet.assessments.map(({ name }) => name),
    numbered: cohort.numbered ?? false,
    studentIds: bags.map(({ studentId }) => studentId),
    programmeBy,
    programmes: bags.map((bag) => programmeOf(bag, programmeBy)),
    positions,
  };
}

/** Work that fell due after a student left was not missed. Without dates, a leaver is gone after their last mark. */
function stepsAttended({ leftDay, outcome }: Bag, { assessments, lastRecorded }: Marksheet, student: number): number {
  if (leftDay === null && outcome !== "withdrawn") return assessments.length;
  const gone = assessments.findIndex(({ dueDay }, step) =>
    leftDay === null || dueDay === null ? step > lastRecorded[student]! : leftDay <= dueDay,
  );
  return gone < 0 ? assessments.length : gone;
}

function programmeOf(bag: Bag, by: NonNullable<MigrationOptions["by"]>): string | null {
  if (by === "section") return bag.section ?? null;
  if (by === "education") return EDUCATION[bag.education ?? -1] ?? null;
  return bag.previousAttempts === null ? null : `Attempt ${bag.previousAttempts + 1}`;
}
