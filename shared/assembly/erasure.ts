import type { Bundle } from "../ingest/bundles.ts";
import { rosterWithout } from "../ingest/gradebooks/oneroster/roster.ts";
import type { Part } from "../ingest/parts.ts";

/** The part with nothing of these students in it. Row numbers are nobody's id, so a numbered gradebook stays whole. */
export function withoutStudents<Of extends Part | Bundle>(part: Of, isErased: (studentId: string) => boolean): Of {
  const others = <Row extends { id: string }>(rows: Row[]): Row[] => rows.filter(({ id }) => !isErased(id));
  switch (part.kind) {
    case "gradebook":
      return part.idColumn === null ? part : { ...part, students: others(part.students) };
    case "activity":
      return { ...part, students: others(part.students) };
    case "outcomes":
    case "roster":
      return { ...part, people: others(part.people) };
    case "bundle": {
      const { users, enrollments, results } = part.roster.tables;
      const ids = new Set([
        ...(users?.records.map((record) => record.sourcedid) ?? []),
        ...(enrollments?.records.flatMap((record) => record.usersourcedid ?? []) ?? []),
        ...(results?.records.flatMap((record) => record.studentsourcedid ?? []) ?? []),
      ]);
      return { ...part, roster: [...ids].filter(isErased).reduce(rosterWithout, part.roster) };
    }
    default:
      return part;
  }
}
