import { Fault, type Place } from "../problems.ts";
import { AMBIGUOUS_NUMBER } from "../table/cells.ts";
import { datesIn } from "./dates.ts";
import type { GradebookMark } from "./gradebook.ts";
import { cellAt, type Grid, type Row } from "./grid.ts";
import type { Item, Layout } from "./layout.ts";
import { readMark } from "./marks.ts";
import { commonest, highestOf, inferMaximum, type Scaled } from "./maxima.ts";
import { amountIn, settle, tidy } from "./numbers.ts";

/** One assessment's marks, one for each student. Missing work is null. */
export type Scores = { max: number | null; maxInferred: boolean; marks: (GradebookMark | null)[] };

/** A number in a cell, on its way to being a mark's score. */
type Figure = Scaled & { mark: GradebookMark; row: Row; text: string; readings: number[] };

/** Past this many times its maximum, a mark is no extra credit: one of the two is probably wrong. */
const FAR_ABOVE = 2;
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

const LOWER_IS_BETTER = new Fault(
  "lower-is-better",
  "These look like grades on which 1 is best. Give points or letters instead, or the column's maximum with max if higher is better.",
);

const WORDED = {
  letter:
    "Letters are read as shares of the maximum: A 95%, B 85%, C 75%, D 65%, E 55%, F 40%, and 3% for a plus or minus.",
  verdict: "Words such as pass and complete are read as full marks, and fail and incomplete as none.",
};

/** `given` is the maximum in the options, if any. */
export function readScores(item: Item, assessment: number, given: number | null, layout: Layout, grid: Grid): Scores {
  const { findings } = grid;
  const rows = item.rowOf ? layout.students.map(item.rowOf) : layout.students;
  const rowMaxima = maximaOn(rows, item.maxColumn, grid);
  const { marks, figures } = readCells(item, assessment, rows, rowMaxima, grid);

  const stated = given ?? item.max ?? commonest(rowMaxima);
  settleFigures(figures, stated, item, grid);
  const max = stated ?? inferMaximum(figures, layout.typed ?? false);
  for (const { mark, row, value, outOf } of figures) {
    mark.score = outOf !== null && max && outOf !== max ? tidy((value / outOf) * max) : value;
    if (!max || Math.abs(mark.score) <= FAR_ABOVE * max) continue;
    // An LMS has accepted the mark, and its export cannot be corrected by hand.
    if (layout.typed) findings.error(ABOVE_MAXIMUM, placeOf(row, item, grid));
    else findings.warn(ABOVE_MAXIMUM, placeOf(row, item, grid));
  }
  if (stated === null && layout.typed && runsDownwards(item, figures)) {
    findings.error(LOWER_IS_BETTER, { column: grid.headings[item.column] });
  }
  const stray = stated === null && layout.typed ? strayAmong(figures) : undefined;
  if (stray) findings.error(STRAY_MARK, placeOf(stray.row, item, grid));
  return { max, maxInferred: stated === null && max !== null, marks };
}

/** Each student's mark, with its status and date. The numbers come apart, as they cannot yet be scored. */
function readCells(
  item: Item,
  assessment: number,
  rows: (Row | undefined)[],
  rowMaxima: (number | null)[],
  grid: Grid,
): { marks: Scores["marks"]; figures: Figure[] } {
  const { findings } = grid;
  const { submittedColumn: column } = item;
  const submissions = column === undefined ? [] : rows.map((row) => ({ row, column }));
  const dates = datesIn(submissions, grid);

  const figures: Figure[] = [];
  const marks = rows.map((row, at): GradebookMark | null => {
    if (row === undefined) return null;
    const text = row.cells[item.column]!;
    const known = item.statusOf?.(text, row);
    const cell = known ? { status: known } : readMark(text);
    const mark: GradebookMark = { assessment, status: "pending", score: null, submittedDate: dates[at] ?? null };

    if (cell.status === "missing") {
      // The word is one of the few that `readMark` knows, so it is no student's data.
      if (text.length > 1) findings.inferred.add(`"${text.toLowerCase()}" is read as no mark.`);
      return text === "" && isSubmission(cellAt(row, column)) ? mark : null;
    }
    if (cell.status === "date") findings.error(DATE_FOR_MARK, placeOf(row, item, grid));
    else if (cell.status === "unreadable") findings.warn(UNREADABLE, placeOf(row, item, grid));
    else mark.status = cell.status;
    if (cell.status === "scored") {
      const { readings, worded } = cell;
      const outOf = cell.outOf ?? item.outOf ?? (rowMaxima[at] || null);
      figures.push({ mark, row, text, readings, value: readings[0]!, outOf });
      if (worded) findings.inferred.add(WORDED[worded]);
    }
    return mark;
  });
  return { marks, figures };
}

/** Chooses the value of each figure that could be read two ways, or reports it. */
function settleFigures(figures: Figure[], max: number | null, item: Item, grid: Grid): void {
  const twofold = figures.filter(({ readings }) => readings.length > 1);
  if (twofold.length === 0) return;
  const highest = highestOf(figures.filter(({ readings }) => readings.length === 1).map(({ value }) => value));
  for (const figure of twofold) {
    const bound = figure.outOf ?? max;
    const value = settle(figure.text, figure.readings, grid, bound ? FAR_ABOVE * bound : Infinity);
    // With no maximum to go by, a thousand among small marks is as doubtful as ever.
    const isDoubtful = !bound && value === figure.readings[1] && value > STRAY * highest;
    if (value instanceof Fault || isDoubtful) grid.findings.error(AMBIGUOUS_NUMBER, placeOf(figure.row, item, grid));
    else figure.value = value;
  }
}

/** A time of submission, or a plain yes. */
function isSubmission(text: string): boolean {
  const cell = readMark(text);
  return cell.status === "scored" ? cell.readings[0]! > 0 : cell.status !== "missing";
}

function maximaOn(rows: (Row | undefined)[], column: number | undefined, grid: Grid): (number | null)[] {
  return column === undefined ? [] : rows.map((row) => (row ? amountIn(row.cells[column]!, grid, row, column) : null));
}

/** The German scale goes from 1.0, the best, by 1.3 and 1.7 to 5 or 6. Grade points have those steps too, but stop at 4.3. */
function runsDownwards({ title }: Item, figures: Figure[]): boolean {
  const values = figures.map(({ value }) => value);
  const isOnScale = values.every((value) => /^(?:[1-3]\.[37]|[1-6])$/.test(String(value)));
  const isGerman = /klausur|arbeit|aufgabe|prüfung|\bnote/i.test(title) || values.some((value) => value >= 5);
  return isOnScale && isGerman && !values.every(Number.isInteger);
}

function strayAmong(figures: Figure[]): Figure | undefined {
  const sizeOf = ({ mark }: Figure) => Math.abs(mark.score!);
  const sizes = [...new Set(figures.map(sizeOf))].sort((a, b) => b - a);
  const isStray = sizes.length > STRAY && sizes[0]! > STRAY * sizes[1]!;
  return isStray ? figures.find((figure) => sizeOf(figure) === sizes[0]) : undefined;
}

function placeOf({ number }: Row, { column }: Item, { headings }: Grid): Place {
  return { row: number, column: headings[column] };
}
