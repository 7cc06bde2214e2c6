/** When a new file is more likely a mistake than news. */
import { nameKey } from "../domain/term.ts";
import type { GradebookAssessment } from "../ingest/gradebooks/gradebook.ts";
import { lastOf, sectionsOf, type Week } from "./week.ts";

const MOST_LOST = 1 / 5;

/** Why the week should be held, in words that follow "this file"; otherwise null. */
export function doubtAbout(week: Week, before: Week): string | null {
  const [now, then] = [lastOf(week).idColumn, lastOf(before).idColumn];
  if (nameKey(now ?? "") !== nameKey(then ?? "")) {
    const named = (column: string | null): string => (column === null ? "row numbers" : `"${column}"`);
    return `takes its ids from ${named(now)}, and the last took them from ${named(then)}`;
  }
  const enrolled = [...before.listings.values()].map(({ student }) => student).filter(({ inactive }) => !inactive);
  const lost = enrolled.filter(({ id }) => !week.listings.has(id));
  // An erasure must not change whether a week is held.
  const size = enrolled.length + erasedIn(before);
  const lacking = lost.length + Math.max(0, erasedIn(before) - erasedIn(week));
  if (lacking > MOST_LOST * size) return `lacks ${lacking} of the ${size} students`;

  if (isOtherWork(week, before)) return "has none of the assessments that were marked in the last";

  const remaining = new Set([...week.listings.values()].flatMap(({ student }) => [...sectionsOf(student)]));
  const stayed = new Set(enrolled.filter(({ id }) => week.listings.has(id)).flatMap((each) => [...sectionsOf(each)]));
  const gone = lost.flatMap((student) => [...sectionsOf(student).difference(remaining).difference(stayed)]);
  // A section of one goes whenever its student does.
  return new Set(gone).size < gone.length ? "lacks a whole section" : null;
}

function erasedIn({ files }: Week): number {
  return files.reduce((sum, { erased = 0 }) => sum + erased, 0);
}

/** The same students take several courses, so their ids do not show that a file is another course's. */
function isOtherWork(week: Week, before: Week): boolean {
  const marked = new Set<GradebookAssessment>();
  for (const { student, columns } of before.listings.values()) {
    for (const { assessment, status } of student.marks) if (status === "scored") marked.add(columns[assessment]!);
  }
  const kept = new Set(week.columns.flatMap(({ id, name }) => [nameKey(id), nameKey(name)]));
  return marked.size > 1 && [...marked].every(({ id, name }) => !kept.has(nameKey(id)) && !kept.has(nameKey(name)));
}
