import { Fault } from "../../problems.ts";
import { columnNamed, columnsNamed, reportAbsent } from "../choices.ts";
import { listed } from "../findings.ts";
import { cellAt, filledCells, type Grid, type Row } from "../grid.ts";
import type { SortedRows } from "../labelled-rows.ts";
import type { Item } from "../layout.ts";
import { type MarkCell, readMark } from "../marks.ts";
import { amountIn } from "../numbers.ts";
import type { GradebookOptions } from "../options.ts";
import { highestOf } from "../scores.ts";
import { KEYS, type Sense, senseOf } from "./vocabulary.ts";

type Column = { item: Item; sense: Sense; cells: MarkCell[]; numbers: number[] };

const NUMBER = "(\\d[\\d.,]*)";
const UNIT = "(?:pts?|points?|marks?|punkte)\\.?";
const MAXIMUM = `(?:(?:/|out of|max(?:imum)?[.:]?) ?${NUMBER}(?: ?${UNIT})?|${NUMBER} ?${UNIT})`;
const STATED_MAXIMUM = new RegExp(
  `^(.*?\\p{L}.*?)[ ,_-]*(?:[([] ?${MAXIMUM} ?[)\\]]|(?:(?<=[ _])|(?=/))${MAXIMUM})$`,
  "iu",
);
const BRACKETED = /^(.+?) ?[([] ?(\d[\d.,]*)? ?(%)? ?[)\]]$|^(.+?) ?(%)$/;

/** Larger than this, a number under an unknown heading is a year, a date or a code. */
const LARGEST_MARK = 1000;
/** With this many columns of words or attributes, a table describes people, and most of its numbers are not marks. */
const PROFILE_COLUMNS = 8;

const PROTECTED = new Fault(
  "protected-column",
  "This is a protected attribute, which no risk model may take for a mark.",
);
const NO_MARKS_IN = new Fault("no-marks", "This is headed like an assessment but holds no marks, so it was not read.");
const NOT_MARKS = new Fault("no-marks", "The option marks names this column, but it holds no marks.");

/** The assessments of a table with a row for each student: those in the options, or else those inferred. */
export function wideItems(grid: Grid, rows: SortedRows, ids: number[], options: GradebookOptions): Item[] {
  if (options.marks) return chosenItems(grid, rows.students, options.marks);

  const taken = [...ids, ...columnsNamed(grid, [options.final, options.section])];
  const columns = [...grid.headings.keys()]
    .filter((column) => !taken.includes(column))
    .map((column) => describe(grid, rows.students, column));
  const hasMaximum = ({ item }: Column) =>
    item.max != null || readMark(cellAt(rows.max, item.column)).status === "scored";
  const isWords = ({ cells }: Column) => cells.some((cell) => cell.status === "unreadable" || "worded" in cell);
  const isProfile =
    columns.filter(
      (column) =>
        column.sense === "protected" || (column.sense === "unknown" && isWords(column) && !holdsMarks(column)),
    ).length >= PROFILE_COLUMNS;

  let marks = columns.filter((column) => {
    const { sense, cells, item } = column;
    if (sense === "work" || ((sense === "unknown" || sense === "other") && hasMaximum(column))) {
      const readable = cells.length === 0 || cells.some(({ status }) => status !== "unreadable");
      if (!readable) grid.findings.warn(NO_MARKS_IN, { column: grid.headings[item.column] });
      return readable;
    }
    return sense === "unknown" && !isProfile && holdsMarks(column);
  });
  const total = totalAmong(marks, rows.students);
  marks = marks.filter((column) => column !== total);
  // A lone `Score` is the mark itself, and not a total.
  if (marks.length === 0)
    marks = columns.filter((column) => KEYS.score.test(grid.keys[column.item.column]!) && holdsMarks(column));

  const titles = (some: Column[]) => listed(some.map(({ item }) => item.title || `column ${item.column + 1}`));
  const passedOver = columns.filter((column) => !marks.includes(column) && column.numbers.length > 0);
  if (marks.length > 0) grid.findings.inferred.add(`Marks are read from ${titles(marks)}.`);
  if (passedOver.length > 0) grid.findings.inferred.add(`Numbers that are not taken for marks: ${titles(passedOver)}.`);
  return marks.map(({ item }) => item);
}

function chosenItems(grid: Grid, students: Row[], names: string[]): Item[] {
  const columns = names.flatMap((name) => {
    const column = columnNamed(grid, name);
    if (column === undefined) reportAbsent("marks", name, grid);
    return column ?? [];
  });
  return [...new Set(columns)]
    .sort((a, b) => a - b)
    .map((column) => {
      const { item, cells } = describe(grid, students, column);
      const place = { column: grid.headings[column] };
      if (/^(?:age|sex|gender|disability|deprivation|imd|imdband|region)$/.test(grid.keys[column]!))
        grid.findings.error(PROTECTED, place);
      if (cells.length > 0 && cells.every(({ status }) => status === "unreadable"))
        grid.findings.error(NOT_MARKS, place);
      return item;
    });
}

function describe(grid: Grid, students: Row[], column: number): Column {
  const cells = filledCells(students, column)
    .map(readMark)
    .filter(({ status }) => status !== "missing");
  const numbers = cells.flatMap((cell) => (cell.status === "scored" && !cell.worded ? cell.readings.slice(0, 1) : []));
  const item = itemHeaded(grid, column, highestOf(numbers));
  return { item, sense: senseOf(item.title), cells, numbers };
}

/** Takes from a heading what it says beside the title: `Quiz /20`, `Quiz (20 pts)`, `Quiz (%)` or the weight `Quiz (15%)`. */
function itemHeaded(grid: Grid, column: number, highest: number): Item {
  const heading = grid.headings[column]!;
  const amount = (text: string) => amountIn(text, grid, { number: grid.row }, column);
  // A heading such as `Quiz 9/14` gives a date, which the marks will not fit.
  const fits = (max: number) =>
    max > 0 && max <= LARGEST_MARK && highest <= 1.2 * max && (highest === 0 || highest >= max / 4);

  const [, title, ...maxima] = STATED_MAXIMUM.exec(heading) ?? [];
  const stated = maxima.find((text) => text !== undefined);
  if (title !== undefined && stated !== undefined) {
    const mayBeDate = /\d\/\d+$/.test(heading) && !(Number(stated) % 5 === 0 && fits(Number(stated)));
    return mayBeDate ? { title: heading, column } : { title, column, max: amount(stated) };
  }

  const [, before, number, percent, beforeSign, sign] = BRACKETED.exec(heading) ?? [];
  if (number !== undefined && percent) return { title: before!, column, weight: amount(number) };
  if (percent || (sign && !/\d$/.test(beforeSign!))) return { title: before ?? beforeSign!, column, max: 100 };
  const max = Number(number?.replace(",", "."));
  return fits(max) ? { title: before!, column, max } : { title: heading, column };
}

/** Whether a column whose heading says nothing is one of marks, or is waiting for them. */
function holdsMarks({ cells, numbers }: Column): boolean {
  const letters = cells.flatMap((cell) => (cell.status === "scored" && cell.worded === "letter" ? cell.readings : []));
  const statuses = cells.filter(({ status }) => status === "pending" || status === "excused");
  // One or two letters are as likely to be a group or a sex.
  const count = numbers.length + statuses.length + (new Set(letters).size > 2 ? letters.length : 0);
  const countsRows =
    numbers.length > 3 && numbers[0]! <= 1 && numbers.every((number, at) => number === numbers[0]! + at);
  const areLarge = 2 * numbers.filter((number) => number > LARGEST_MARK).length > numbers.length;
  return cells.length === 0 || (2 * count > cells.length && !countsRows && !areLarge);
}

/** A column that is the sum or the mean of all the others is a total, whatever its heading. */
function totalAmong(columns: Column[], students: Row[]): Column | undefined {
  const rows = students
    .map(({ cells }) => columns.map(({ item }) => readMark(cells[item.column]!)))
    .map((marks) => marks.map((mark) => (mark.status === "scored" ? mark.readings[0]! : null)))
    .map((marks) => {
      const given = marks.filter((mark) => mark !== null);
      return {
        marks,
        count: given.length,
        sum: given.reduce((sum, mark) => sum + mark, 0),
        varied: new Set(given).size > 2,
      };
    })
    .filter(({ varied }) => varied);
  if (rows.length < 3) return undefined;

  return columns.find(({ sense }, at) => {
    const always = (expected: (rest: number, count: number) => number) =>
      rows.every(
        ({ marks, sum, count }) =>
          marks[at] !== null && Math.abs(expected(sum - marks[at]!, count - 1) - marks[at]!) < 0.051,
      );
    return sense !== "work" && (always((rest) => rest) || always((rest, count) => rest / count));
  });
}
