/** Zeros that a spreadsheet or an LMS puts in work that the class has not reached. */
import { listed } from "../ingest/gradebooks/findings.ts";
import type { Snapshot } from "../ingest/parts.ts";
import { type Evidence, type Finding, finding } from "./evidence.ts";

/** Leaves room for a keen student or two. */
const NEARLY_ALL = 0.9;
const FEWEST = 3;

/** The columns in which nearly the whole class has zero. */
function zeroedColumns({ assessments, students }: Snapshot): Set<number> {
  const zeros = assessments.map(() => 0);
  for (const { marks } of students) for (const { assessment, score } of marks) if (score === 0) zeros[assessment]!++;
  const least = Math.max(FEWEST, NEARLY_ALL * students.length);
  return new Set(zeros.keys().filter((column) => zeros[column]! >= least));
}

/** Taken as marks, such zeros would put everyone at risk. The finding is in the list if there were any. */
export function withoutPlaceholders(file: Evidence<Snapshot>): { file: Evidence<Snapshot>; findings: Finding[] } {
  const zeroed = zeroedColumns(file);
  if (zeroed.size === 0) return { file, findings: [] };
  const students = file.students.map((student) => ({
    ...student,
    marks: student.marks.flatMap((mark) => {
      if (mark.score !== 0 || !zeroed.has(mark.assessment)) return mark;
      return mark.submittedDate === null ? [] : { ...mark, status: "pending" as const, score: null };
    }),
  }));
  const names = [...zeroed].map((column) => file.assessments[column]!.name);
  const message = `Nearly the whole class has 0 for ${listed(names)}, so those zeros are read as no mark yet.`;
  return { file: { ...file, students }, findings: [finding("zeroed-column", message, [file])] };
}
