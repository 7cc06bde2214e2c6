/**
 * The quick way through a click table, which is a hundred times the size of the others. Its cells are short codes and
 * whole numbers, so they are summed straight from the bytes. It gives up at
 * anything else: the table layer then reads the file more slowly, and can name the row.
 */
import type { Activity, Enrolment } from "../../domain/offering.ts";
import { addClicks } from "../draft.ts";
import { LIMITS } from "../limits.ts";
import { Fault } from "../problems.ts";
import { cellReader } from "../table/records.ts";
import { type Layout, sumFile } from "./click-sums.ts";
import type { Register } from "./register.ts";
import { MOST_CLICKS, type OuladTable, TABLES } from "./tables.ts";

const KEYS = ["code_module", "code_presentation", "id_student"] as const;

/** Adds a table's clicks to its enrolments and returns its row count. If it gives up, adds nothing and returns null. */
export async function addPlainClicks(table: OuladTable, register: Register): Promise<number | null> {
  const layout = layoutOf(table);
  const sums = layout && (await sumFile(table.file.path, layout));
  if (sums === null) return null;

  const readers = KEYS.map((key) => cellReader(TABLES.studentVle[key]));
  const found: [Enrolment, Activity][] = [];
  for (const [cells, activity] of sums.flatMap(({ students }) => [...students])) {
    const keys = cells.split(table.separator).map((cell, at) => readers[at]!(cell.replaceAll('"', "")));
    if (keys.some((key) => key instanceof Fault)) return null;
    const [code_module, code_presentation, studentId] = keys as [string, string, string];
    const enrolment = register.find({ code_module, code_presentation })?.enrolments.get(studentId);
    if (enrolment === undefined) return null;
    found.push([enrolment, activity]);
  }
  for (const [enrolment, activity] of found) {
    if (enrolment.activity === null) enrolment.activity = activity;
    else for (const [at, day] of activity.days.entries()) addClicks(enrolment, day, activity.clicks[at]!);
  }
  return sums.reduce((total, { rows }) => total + rows, 0);
}

function layoutOf({ sheet, headerRow, headings, separator }: OuladTable): Layout | null {
  const firstKey = headings.indexOf(KEYS[0]);
  const isPlain =
    sheet === null &&
    headerRow === 1 &&
    separator.length === 1 &&
    headings.length <= LIMITS.columns &&
    new Set(headings).size === headings.length &&
    KEYS.every((key, at) => headings[firstKey + at] === key);
  const [date, clicks] = [headings.indexOf("date"), headings.indexOf("sum_click")];
  return isPlain
    ? {
        width: headings.length,
        firstKey,
        lastKey: firstKey + KEYS.length - 1,
        date,
        clicks,
        mostClicks: MOST_CLICKS,
        separator: separator.charCodeAt(0),
      }
    : null;
}
