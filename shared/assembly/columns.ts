/** An offering's assessments, in the order of time as far as schedules and weekly exports show it. */
import { compareText, type OfferingOutline } from "../domain/offering.ts";
import { nameKey } from "../domain/term.ts";
import type { GradebookAssessment } from "../ingest/gradebooks/gradebook.ts";
import type { ScheduleItem, SchedulePart } from "../ingest/parts.ts";
import { type Evidence, type Finding, finding } from "./evidence.ts";
import type { Week } from "./week.ts";

/** The share of a class with a mark at which a column counts as begun. A few keen students do not begin it. */
const BEGUN = 1 / 4;
/** As text, this follows every date. */
const NOT_BEGUN = "later";

export type Column = GradebookAssessment & { column: number; filling?: boolean };

export type Columns = Pick<OfferingOutline, "orderedBy"> & { columns: Column[]; findings: Finding[] };

export function columnsOf(weeks: Week[], dates: string[], schedules: Evidence<SchedulePart>[]): Columns {
  const marked = weeks.map(markedIn);
  const planned = new Map<string, ScheduleItem[]>(
    Map.groupBy(
      schedules.flatMap(({ items }) => items),
      ({ name }) => nameKey(name),
    ),
  );

  const columns = weeks.at(-1)!.columns.map((own, column): Column => {
    const items = planned.get(nameKey(own.name)) ?? planned.get(nameKey(own.id)) ?? [];
    const given = <Field extends "dueDate" | "weight" | "max">(field: Field): ScheduleItem[Field] =>
      (items.findLast((item) => item[field] !== null) ?? own)[field];
    const filling = weeks.length > 1 ? { filling: isFilling(own.id, weeks.at(-2)!, marked) } : {};
    return { ...own, dueDate: given("dueDate"), weight: given("weight"), max: given("max"), column, ...filling };
  });

  const begunOn = ({ id }: Column): string | undefined =>
    dates[marked.findIndex((students, at) => (students.get(id)?.size ?? 0) >= BEGUN * weeks[at]!.listings.size)];
  const when = new Map(columns.map((column) => [column, column.dueDate ?? begunOn(column) ?? NOT_BEGUN]));
  columns.sort((a, b) => compareText(when.get(a)!, when.get(b)!));

  const findings = unscheduled(columns, schedules.at(-1));
  if (columns.every(({ dueDate }) => dueDate !== null)) return { columns, findings };
  return { columns, findings, orderedBy: weeks.length > 1 ? "exports" : "columns" };
}

/** The students with a score in each column, by its id. */
function markedIn({ listings }: Week): Map<string, Set<string>> {
  const marked = new Map<string, Set<string>>();
  for (const { student, columns } of listings.values()) {
    for (const { assessment, status } of student.marks) {
      if (status !== "scored") continue;
      const { id } = columns[assessment]!;
      marked.set(id, (marked.get(id) ?? new Set<string>()).add(student.id));
    }
  }
  return marked;
}

/** A newcomer's marks are no sign that marking goes on. */
function isFilling(column: string, before: Week, marked: Map<string, Set<string>>[]): boolean {
  const [then, now = []] = marked.slice(-2).map((students) => students.get(column));
  return [...now].some((id) => before.listings.has(id) && !then?.has(id));
}

function unscheduled(columns: Column[], schedule: Evidence<SchedulePart> | undefined): Finding[] {
  if (schedule === undefined || schedule.course === null) return [];
  const known = new Set(columns.flatMap(({ id, name }) => [nameKey(id), nameKey(name)]));
  const unknown = schedule.items.filter(({ name }) => !known.has(nameKey(name)));
  if (unknown.length === 0) return [];
  const message = `The gradebook of ${schedule.course} has no column for ${unknown.length} of these items, such as "${unknown[0]!.name}".`;
  return [finding("unmatched-schedule", message, [schedule])];
}
