import { Fault } from "../problems.ts";
import { AMBIGUOUS_NUMBER } from "../table/cells.ts";
import { datesIn } from "./dates.ts";
import type { GradebookMark } from "./gradebook.ts";
import { cellAt, type Grid, type Row } from "./grid.ts";
import type { Item, Layout } from "./layout.ts";
import { readMark } from "./marks.ts";
import { amountIn, settle, tidy } from "./numbers.ts";

/** One assessment's marks, one for each student. Missing work is null. */
export type Scores = { max: number | null; maxInferred: boolean; marks: (GradebookMark | null)[] };

/** A number in a cell, before the column's maximum is known. */
type Figure = { mark: GradebookMark; row: Row; text: string; readings: number[]; outOf: number | null };

/** Extra credit takes a mark a little above its maximum. Past `FAR_ABOVE` times, one of them is probably wrong. */
const EXTRA_CREDIT = 1.1;
const FAR_ABOVE = 2;
const USUAL_MAXIMA = [1, 5, 10, 20, 25, 30, 40, 50, 100];
/** A mark this many times the next highest, among at least this many values, is a slip or a code such as 999. */
const STRAY = 5;

const UNREADABLE = new Fault(
  "unreadable-mark",
  "This is not a number, a letter grade or a known word such as EX, so it was read as work that is not marked yet.",
);
const DATE_FOR_MARK = new Fault(
  "date-for-mark",
  "This is a date. A spreadsheet may have made it from a mark such as 7/10. Type the mark again as a number.",
);
const ABOVE_MAXIMUM = new Fault(
  "above-maximum",
  `This mark is more than ${FAR_ABOVE} times its maximum. Correct the mark, or give the right maximum with max.`,
);
const STRAY_MARK = new Fault(
  "stray-mark",
  "This mark is many times the others in its column. Correct it, or give the column's maximum with max.",
);

const WORDED = {
  letter:
    "Letters are read as shares of the maximum: A 95%, B 85%, C 75%, D 65%, E 55%, F 40%, and 3% for a plus or minus.",
  verdict: "Words such as pass and complete are read as full marks, and fail and incomplete as none.",
};

export function readScores(item: Item, assessment: number, given: number | null, layout: Layout, grid: Grid): Scores {
  const rows = item.rowOf ? layout.students.map(item.rowOf) : layout.students;
  const place = (row: Row) => ({ row: row.number, column: grid.headings[item.column] });
  const rowMaxima = maximaOn(rows, item.maxColumn, grid);
  const { submittedColumn: column } = item;
  const dates =
    column === undefined
      ? []
      : datesIn(
          rows.map((row) => ({ row, column })),
          grid,
        );

  const figures: Figure[] = [];
  const marks = rows.map((row, at): GradebookMark | null => {
    if (row === undefined) return null;
    const text = row.cells[item.column]!;
    const known = item.statusOf?.(text, row);
    const cell = known ? { status: known } : readMark(text);
    const mark: GradebookMark = { assessment, status: "pending", score: null, submittedDate: dates[at] ?? null };

    if (cell.status === "missing") return text === "" && !known && hasSubmission(row, item) ? mark : null;
    if (cell.status === "date") grid.findings.error(DATE_FOR_MARK, place(row));
    else if (cell.status === "unreadable") grid.findings.warn(UNREADABLE, place(row));
    else mark.status = cell.status;
    if (cell.status === "scored") {
      figures.push({
        mark,
        row,
        text,
        readings: cell.readings,
        outOf: cell.outOf ?? item.outOf ?? (rowMaxima[at] || null),
      });
      if (cell.worded) grid.findings.inferred.add(WORDED[cell.worded]);
    }
    return mark;
  });

  const stated = given ?? item.max ?? commonest(rowMaxima);
  const clear = figures.filter(({ readings, outOf }) => outOf === null && readings.length === 1);
  const highest = highestOf(clear.map(({ readings }) => readings[0]!));
  for (const { mark, row, text, readings, outOf } of figures) {
    const bound = outOf ?? stated;
    const score = settle(text, readings, grid, bound ? FAR_ABOVE * bound : Infinity);
    // With no maximum to go by, a thousand among small marks is as doubtful as ever.
    const doubtful = !bound && score === readings[1] && score > STRAY * highest;
    if (score instanceof Fault || doubtful)
      grid.findings.error(doubtful ? AMBIGUOUS_NUMBER : (score as Fault), place(row));
    else mark.score = score;
  }

  const max = stated ?? inferMaximum(figures, layout.typed ?? false);
  for (const { mark, row, outOf } of figures) {
    if (mark.score === null) continue;
    if (outOf !== null && max && outOf !== max) mark.score = tidy((mark.score / outOf) * max);
    if (max && Math.abs(mark.score) > FAR_ABOVE * max)
      grid.findings[layout.typed ? "error" : "warn"](ABOVE_MAXIMUM, place(row));
  }
  const stray = stated === null && layout.typed ? strayAmong(figures) : undefined;
  if (stray) grid.findings.error(STRAY_MARK, place(stray.row));
  return { max, maxInferred: stated === null && max !== null, marks };
}

function hasSubmission(row: Row, { submittedColumn }: Item): boolean {
  return readMark(cellAt(row, submittedColumn)).status !== "missing";
}

function maximaOn(rows: (Row | undefined)[], column: number | undefined, grid: Grid): (number | null)[] {
  return column === undefined ? [] : rows.map((row) => (row ? amountIn(row.cells[column]!, grid, row, column) : null));
}

/** The scale that the cells give, if bare numbers fit it. Failing that, the usual maximum next above the marks. */
function inferMaximum(figures: Figure[], typed: boolean): number | null {
  const points = figures.filter(({ outOf }) => outOf === null).map(({ mark }) => mark.score ?? 0);
  const highest = highestOf(points);
  const scales = figures.map(({ outOf }) => outOf);
  const fraction = commonest(scales.filter((outOf) => outOf !== 100));
  if (fraction !== null && highest <= fraction * EXTRA_CREDIT) return fraction;
  if (highest === 0) return commonest(scales);
  if (!typed && points.length === figures.length) return null;
  const usual = USUAL_MAXIMA.find((max) => highest <= max);
  return usual ?? (highest <= 100 * EXTRA_CREDIT ? 100 : Math.ceil(highest / 50) * 50);
}

function strayAmong(figures: Figure[]): Figure | undefined {
  const values = [...new Set(figures.map(({ mark }) => Math.abs(mark.score ?? 0)))].sort((a, b) => b - a);
  const isStray = values.length > STRAY && values[0]! > STRAY * values[1]!;
  return isStray ? figures.find(({ mark }) => Math.abs(mark.score ?? 0) === values[0]) : undefined;
}

export function highestOf(values: number[]): number {
  return values.reduce((highest, value) => Math.max(highest, value), 0);
}

/** Of two that are as common, the larger, so that the order of rows changes nothing. */
function commonest(values: (number | null)[]): number | null {
  const alike = Map.groupBy(
    values.filter((value) => value !== null),
    (value) => value,
  );
  return [...alike].sort(([a, as], [b, bs]) => bs.length - as.length || b - a)[0]?.[0] ?? null;
}
