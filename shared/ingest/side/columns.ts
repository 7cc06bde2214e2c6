/** How the cells of side files are read. */
import { deprivationBand, group } from "../attributes.ts";
import { gradeReader } from "../grades.ts";
import type { Naming } from "../naming.ts";
import type { Result } from "../parts.ts";
import { Fault } from "../problems.ts";
import { type Cell, id, name, number, percentage } from "../table/cells.ts";
import { dateReader } from "../table/dates.ts";
import { type Column, optional, type RecordOf } from "../table/records.ts";
import { batchesOf } from "../table/rows.ts";
import type { Field, SideTable } from "./tables.ts";

export type SideRow = RecordOf<Awaited<ReturnType<typeof columnsOf>>>;

const DATES: Field[] = ["start", "end", "due", "date", "joined", "left"];

/** A calendar may give one course dates of its own, and leave the cell blank for the rest. */
export function isKey({ kind, ownHeadings }: SideTable, field: Field): boolean {
  return ownHeadings.has(field) && !(kind === "calendar" && field === "course");
}

export async function columnsOf(table: SideTable, { options }: Naming) {
  const key = <T>(field: Field, cell: Cell<T>) => ({ cell, need: isKey(table, field) ? "key" : "optional" }) as const;
  const date = await dateCell(table);
  const readGrade = gradeReader(options);
  const mark = number(-1e6, 1e6);
  const grade: Cell<Result | null> = (text) => {
    const value = mark(text.replace(/\s?%$/, ""));
    return readGrade(value instanceof Fault ? text : value);
  };
  return {
    id: key("id", id),
    course: key("course", name),
    term: key("term", name),
    item: key("item", name),
    start: key("start", date),
    date: key("date", date),
    clicks: key("clicks", number(0, 999_999, { whole: true })),
    end: optional(date),
    due: optional(date),
    joined: optional(date),
    left: optional(date),
    weight: optional(percentage),
    max: optional(number(0, 1e6)),
    grade: optional(grade),
    section: optional(name),
    gender: optional(group),
    age: optional(group),
    disability: optional(group),
    deprivation: optional(deprivationBand),
    region: optional(group),
    attempts: optional(number(0, 100, { whole: true })),
    credits: optional(number(0, 10_000)),
  } satisfies Record<Field, Column>;
}

/** One file writes all its dates one way, so any of them can show whether the day or the month comes first. */
async function dateCell(table: SideTable): Promise<Cell<string>> {
  const columns = DATES.map((field) => table.headings.indexOf(field)).filter((at) => at >= 0);
  const cells = new Set<string>();
  if (columns.length > 0) {
    for await (const { rows } of batchesOf(table)) {
      for (const row of rows) for (const at of columns) cells.add(row[at] ?? "");
    }
  }
  return dateReader(cells);
}
