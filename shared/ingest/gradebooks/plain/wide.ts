import { Fault } from "../../problems.ts";
import { date } from "../../table/cells.ts";
import { columnNamed, columnsNamed, reportAbsent } from "../choices.ts";
import { listed } from "../findings.ts";
import { cellAt, filledCells, type Grid, type Row } from "../grid.ts";
import { keyOf } from "../headings.ts";
import type { SortedRows } from "../labelled-rows.ts";
import type { Item } from "../layout.ts";
import { type MarkCell, readMark } from "../marks.ts";
import { highestOf } from "../maxima.ts";
import type { GradebookOptions } from "../options.ts";
import { itemHeaded } from "./titles.ts";
import { isProtected, KEYS, type Sense, senseOf } from "./vocabulary.ts";

/** `cells` leaves out the blank ones. `isText` says that there are some, and that none could be a mark. */
type Column = { item: Item; sense: Sense; cells: MarkCell[]; numbers: number[]; isText: boolean };

/** Larger than this, a number under an unknown heading is a year, a date or a code. */
const LARGEST_MARK = 1000;
/** With this many columns of words or attributes, a table describes people, and most of its numbers are not marks. */
const PROFILE_COLUMNS = 8;
/** A total or a mean may be shown to one decimal. */
const ROUNDING = 0.051;

const PROTECTED = new Fault(
  "protected-column",
  "This is a protected attribute, which no risk model may take for a mark.",
);
const PASSED_OVER = new Fault("no-marks", "This is headed like an assessment but holds no marks, so it was not read.");
const NOT_MARKS = new Fault("no-marks", "The option marks names this column, but it holds no marks.");

/** The assessments of a table with a row for each student: those in the options, or else those inferred. */
export function wideItems(grid: Grid, rows: SortedRows, ids: number[], options: GradebookOptions): Item[] {
  if (options.marks) return chosenItems(grid, rows.students, options.marks);

  const taken = [...ids, ...columnsNamed(grid, [options.final, options.section])];
  const columns = [...grid.headings.keys()]
    .filter((column) => !taken.includes(column))
    .map((column) => describe(grid, rows.students, column));
  const candidates = withoutPercentageTwins(markColumnsAmong(columns, rows, grid));
  const total = totalAmong(candidates, rows.students);
  let marks = candidates.filter((column) => column !== total);
  if (marks.length === 0) {
    // A lone `Score` is the mark itself, and not a total.
    marks = columns.filter((column) => KEYS.score.test(keyOf(column.item.title)) && holdsMarks(column)).slice(0, 1);
  }

  const items = marks.map(({ item }) => ({ ...item, maxColumn: maxColumnOf(item, grid) }));
  const read = new Set(items.flatMap(({ column, maxColumn }) => [column, maxColumn]));
  const passedOver = columns.filter(({ item, numbers }) => !read.has(item.column) && numbers.length > 0);
  const headings = (some: Column[]) =>
    listed(some.map(({ item }) => grid.headings[item.column] || "one with no heading"));
  if (marks.length > 0) grid.findings.inferred.add(`Marks are read from ${headings(marks)}.`);
  if (passedOver.length > 0) grid.findings.inferred.add(`Numbers not taken for marks: ${headings(passedOver)}.`);
  return items;
}

function chosenItems(grid: Grid, students: Row[], names: string[]): Item[] {
  for (const name of names) if (columnNamed(grid, name) === undefined) reportAbsent("marks", name, grid);
  const columns = [...new Set(columnsNamed(grid, names))].sort((a, b) => a - b);
  return columns.map((column) => {
    const { item, isText } = describe(grid, students, column);
    const fault = isProtected(item.title) ? PROTECTED : isText ? NOT_MARKS : null;
    if (fault) grid.findings.error(fault, { column: grid.headings[column] });
    return { ...item, maxColumn: maxColumnOf(item, grid) };
  });
}

function describe(grid: Grid, students: Row[], column: number): Column {
  const texts = filledCells(students, column).filter((text) => readMark(text).status !== "missing");
  const cells = texts.map(readMark);
  const numbers = cells.flatMap((cell) => (cell.status === "scored" && !cell.worded ? cell.readings.slice(0, 1) : []));
  // A date with no year is what a spreadsheet makes of 7/10. That column is kept, so that the damage is reported.
  const isText =
    cells.length > 0 &&
    cells.every(
      ({ status }, at) => status === "unreadable" || (status === "date" && typeof date(texts[at]!) === "string"),
    );
  const item = itemHeaded(grid, column, highestOf(numbers));
  return { item, sense: senseOf(item.title), cells, numbers, isText };
}

function markColumnsAmong(columns: Column[], rows: SortedRows, grid: Grid): Column[] {
  const describesPeople = (column: Column) =>
    column.sense === "protected" || (column.sense === "unknown" && column.numbers.length === 0 && !holdsMarks(column));
  const isProfile = columns.filter(describesPeople).length >= PROFILE_COLUMNS;

  return columns.filter((column) => {
    const { sense, item, isText } = column;
    // `Absences (%)` has a maximum too, so 100 in a heading proves nothing.
    const hasMaximum = (item.max ?? 100) !== 100 || readMark(cellAt(rows.max, item.column)).status === "scored";
    const isWork = sense === "work" || ((sense === "unknown" || sense === "other") && hasMaximum);
    if (isWork && isText) grid.findings.warn(PASSED_OVER, { column: grid.headings[item.column] });
    return isWork ? !isText : sense === "unknown" && !isProfile && holdsMarks(column);
  });
}

/** Whether a column whose heading says nothing is one of marks, or is waiting for them. */
function holdsMarks({ cells, numbers }: Column): boolean {
  const letters = cells.flatMap((cell) => (cell.status === "scored" && cell.worded === "letter" ? cell.readings : []));
  const statuses = cells.filter(({ status }) => status === "pending" || status === "excused");
  // One or two letters are as likely to be a group or a sex.
  const count = numbers.length + statuses.length + (new Set(letters).size > 2 ? letters.length : 0);
  const [first = 0] = numbers;
  const countsRows = numbers.length > 3 && first <= 1 && numbers.every((number, at) => number === first + at);
  const areLarge = 2 * numbers.filter((number) => number > LARGEST_MARK).length > numbers.length;
  return cells.length === 0 || (2 * count > cells.length && !countsRows && !areLarge);
}

/** `Quiz %` beside `Quiz` is the same work again. */
function withoutPercentageTwins(columns: Column[]): Column[] {
  const inPoints = new Set(columns.filter(({ item }) => item.max !== 100).map(({ item }) => item.title.toLowerCase()));
  return columns.filter(({ item }) => item.max !== 100 || !inPoints.has(item.title.toLowerCase()));
}

/** Such as `Quiz max` beside `Quiz`. */
function maxColumnOf({ column }: Item, { keys }: Grid): number | undefined {
  const stem = keys[column]!.replace(/(?:score|mark)$/, "");
  const found = keys.findIndex((key) => key.startsWith(stem) && KEYS.max.test(key.slice(stem.length)));
  return found < 0 || found === column ? undefined : found;
}

/** A column that is the sum or the mean of all the others is a total, whatever its heading. */
function totalAmong(columns: Column[], students: Row[]): Column | undefined {
  if (columns.every(({ sense }) => sense === "work")) return undefined;
  const rows = students.flatMap(({ cells }) => {
    const marks = columns.map(({ item }) => readMark(cells[item.column]!));
    const values = marks.map((mark) => (mark.status === "scored" ? mark.readings[0]! : null));
    const given = values.filter((value) => value !== null);
    // A row of equal marks would fit any column.
    return new Set(given).size > 2 ? [{ values, others: given.length - 1, sum: given.reduce((a, b) => a + b) }] : [];
  });
  if (rows.length < 3) return undefined;

  return columns.find(({ sense }, at) => {
    const always = (mean: boolean) =>
      rows.every(({ values, others, sum }) => {
        const value = values[at] ?? Number.NaN;
        return Math.abs((sum - value) / (mean ? others : 1) - value) < ROUNDING;
      });
    return sense !== "work" && (always(false) || always(true));
  });
}
