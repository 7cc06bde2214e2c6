import { Fault } from "../problems.ts";
import { datesIn } from "./dates.ts";
import { cellAt, columnsWhere, type Grid, type Row } from "./grid.ts";
import { isPersonKey, keyOf } from "./headings.ts";
import type { Item } from "./layout.ts";
import { readMark } from "./marks.ts";
import { amountIn } from "./numbers.ts";

const LABELS = {
  max: /^(?:(?:max|maximum|possible|available|full)(?:points|pts|marks?|score|possible)*|(?:points|pts|marks)(?:possible|available)?|(?:marked)?outof|total(?:possible|available)|puntos|punkte|maxpunkte)$/,
  weight: /^(?:weights?|weighting|gewicht|peso)$/,
  due: /^(?:date|due|duedate|deadline|fecha|datum)$/,
  summary:
    /^(?:class|course|column|group|grand|overall)?(?:totals?|sum|averages?|avg|mean|median|mode|min|minimum|highest|lowest|count|stdev|stddev|sd|standarddeviation|summe|gesamt|durchschnitt|mittelwert|promedio|moyenne)(?:points|marks?|scores?|grades?)?$/,
};
type Label = keyof typeof LABELS;

/** The rows of a table that are students, and those that describe its columns. */
export type SortedRows = { students: Row[] } & Partial<Record<Label, Row>>;

/** What stands above each block of a table that lists several groups. */
const SUBHEADING = /^(?:group|section|class|set|period|year|block|cohort) \S{1,4}$/i;

const NOT_A_STUDENT = new Fault("not-a-student", "This row names no student, so it was not read.");

export function labelOf(cell: string): Label | undefined {
  // As in `Average (n = 30)`.
  const key = keyOf(/^([^\d(]{2,30})(?:\(.{0,30}\))?$/.exec(cell)?.[1] ?? "");
  return key === "" ? undefined : (Object.keys(LABELS) as Label[]).find((label) => LABELS[label].test(key));
}

/** Sets apart the rows of maxima, weights and dates, and drops class averages and notes, wherever they stand. */
export function sortRows(grid: Grid, ids: number[]): SortedRows {
  const people = [...new Set([...ids, ...columnsWhere(grid, isPersonKey)])];
  const labels = grid.rows.map((row) => labelOfRow(row, people));
  const labelled = labels.filter((label) => label !== undefined).length;
  const hasMaxima = labels.includes("max");
  const hasMinimum = grid.rows.some(
    ({ cells }, at) => labels[at] && cells.some((cell) => /^min(?:imum)?\b/i.test(cell)),
  );

  const isNamed = ({ cells }: Row) => people.length === 0 || people.some((column) => hasText(cells[column]!));
  const isCaption = captionTest(grid.rows, ids[0], people);
  const named = grid.rows.map((row, at) => !labels[at] && isNamed(row) && !isRemark(row) && !isCaption(row));
  const [first, last] = [named.indexOf(true), named.lastIndexOf(true)];

  const sorted: SortedRows = { students: [] };
  grid.rows.forEach((row, at) => {
    const isAmongStudents = first < at && at < last;
    let label = labels[at];
    if (label && ids.length === 0 && (labelled === 1 || isAmongStudents) && mayBeAName(row)) label = undefined;
    // Below the class and beside a minimum, it is the highest mark and not the most there could be.
    if (label === "max" && hasMinimum && at > last) label = "summary";
    // Above the class, round numbers with no label, or labelled as a total, are what the work is out of.
    if (!hasMaxima && at < first && (label ? saysTotal(row) : !isNamed(row)) && isRound(row)) {
      grid.findings.inferred.add(`Row ${row.number} is read as the maxima.`);
      label = "max";
    }

    // A nameless row of numbers is a student who lacks an id, except below the class, where it is their averages.
    const isStudent = isNamed(row)
      ? !isRemark(row) && (isAmongStudents || !isCaption(row))
      : at < last && row.cells.some((cell) => /\d/.test(cell));
    if (label) sorted[label] ??= row;
    else if (isStudent) sorted.students.push(row);
    else grid.findings.warn(NOT_A_STUDENT, { row: row.number });
  });
  return sorted;
}

/** A label stands where a student's name or id would, with nothing else in those columns. */
function labelOfRow({ cells }: Row, people: number[]): Label | undefined {
  const named = (people.length > 0 ? people : [0]).map((column) => cells[column]!).filter((cell) => cell !== "");
  if (named.length === 0) return people.length > 0 ? cells.map(labelOf).find(Boolean) : undefined;
  return named.every(labelOf) ? labelOf(named[0]!) : undefined;
}

/** Words such as `Pass rate` where the other rows have numbered ids, with no name beside them. */
function captionTest(rows: Row[], id: number | undefined, people: number[]): (row: Row) => boolean {
  const numbered = rows.map((row) => cellAt(row, id)).filter((cell) => /\p{N}/u.test(cell));
  if (2 * numbered.length <= rows.length) return () => false;
  // Among usernames, one word with no digit is a username too.
  const areUsernames = numbered.some((cell) => /\p{L}/u.test(cell));
  const isWords = (cell: string) => /^[^\p{N}@]+$/u.test(cell) && (!areUsernames || /\s/.test(cell));
  return (row) => isWords(cellAt(row, id)) && people.every((column) => column === id || row.cells[column] === "");
}

function saysTotal({ cells }: Row): boolean {
  return cells.some((cell) => /^total\b/i.test(cell));
}

/** Max and Min are given names too. */
function mayBeAName(row: Row): boolean {
  return row.cells.some((cell) => /^min$/i.test(cell) || (/^max$/i.test(cell) && !isRound(row)));
}

/** Maxima are round numbers, where a student's marks seldom all are. */
function isRound({ cells }: Row): boolean {
  const marks = cells.map(readMark).flatMap((mark) => (mark.status === "scored" ? mark.readings : []));
  return marks.length > 0 && marks.every((mark) => mark > 0 && mark % 5 === 0);
}

/** A ruled line, or a lone cell that reads as a sentence or a caption. */
function isRemark({ cells }: Row): boolean {
  const [text, more] = cells.filter(hasText);
  return text === undefined || (more === undefined && (/^[#*]\s|: |^(?:\S+ ){5}/.test(text) || SUBHEADING.test(text)));
}

function hasText(cell: string): boolean {
  return /[\p{L}\p{N}]/u.test(cell);
}

/** Gives items what the rows of maxima, weights and dates say of them. */
export function described(items: Item[], { max, weight, due }: SortedRows, grid: Grid): Item[] {
  const amount = (row: Row | undefined, column: number) =>
    row ? amountIn(row.cells[column]!, grid, row, column) : null;
  const dueDates = datesIn(
    items.map(({ column }) => ({ row: due, column })),
    grid,
  );
  return items.map((item, at) => ({
    ...item,
    max: amount(max, item.column) ?? item.max ?? null,
    weight: amount(weight, item.column) ?? item.weight ?? null,
    dueDate: dueDates[at] ?? null,
  }));
}
