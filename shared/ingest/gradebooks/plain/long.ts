import { Fault } from "../../problems.ts";
import { MOST_CELLS, TOO_MANY_CELLS } from "../../table/size.ts";
import { conflictWith, isTooBig, REPEATED_ROW, TOO_BIG_A_CLASS } from "../assemble.ts";
import { columnNamed, columnsNamed, reportAbsent } from "../choices.ts";
import { datesIn } from "../dates.ts";
import { cellAt, columnsWhere, filledCells, type Grid, type Row } from "../grid.ts";
import { cleanHeading, isNameKey, isPersonKey, isTotal } from "../headings.ts";
import { idIn } from "../ids.ts";
import type { Item, Layout } from "../layout.ts";
import { readMark } from "../marks.ts";
import { amountIn } from "../numbers.ts";
import type { GradebookOptions } from "../options.ts";
import { itemHeaded } from "./titles.ts";
import { isProtected, KEYS, senseOf } from "./vocabulary.ts";

/** The columns of a table with a row for each mark. `who` tells students apart: their id, or else their names. */
export type LongColumns = { who: number[]; item: number; score: number };

const NO_TITLE = new Fault("missing-value", "This row names no assessment. Fill it in, or remove the row.");

function columnFor(grid: Grid, role: keyof typeof KEYS): number | undefined {
  return columnsWhere(grid, (key) => KEYS[role].test(key))[0];
}

/** Null unless one column names assessments and another holds their marks. */
export function longColumnsOf(grid: Grid, rows: Row[], ids: number[], { marks }: GradebookOptions): LongColumns | null {
  const who = ids.length > 0 ? ids.slice(0, 1) : columnsWhere(grid, isNameKey);
  const scores = columnsWhere(grid, (key) => KEYS.score.test(key.replace(/(?:outof|max)?\d\d+$/, "")));
  const chosen = marks?.length === 1 ? columnNamed(grid, marks[0]!) : undefined;
  // Beside a score, `Grade` is a letter or a year group, and `Note` is a remark.
  const score = chosen ?? scores.find((column) => !/^(?:grade|note)$/.test(grid.keys[column]!)) ?? scores[0];
  if (who.length === 0 || score === undefined) return null;

  const seat = [...who, ...columnsWhere(grid, (key) => KEYS.course.test(key) || KEYS.term.test(key))];
  const distinct = (columns: number[]) => new Set(rows.map((row) => studentOn(row, columns))).size;
  const repeats = distinct(seat) <= 0.75 * rows.length;
  const headed = [KEYS.item, KEYS.itemId]
    .flatMap((pattern) => columnsWhere(grid, (key, column) => column !== score && pattern.test(key)))
    .find((column) => {
      // In a wide table, a column headed `Quiz` holds marks, and one headed `Title` holds Mr and Ms.
      const titles = filledCells(rows, column);
      const areWords = titles.length > 0 && titles.every((title) => readMark(title).status === "unreadable");
      return repeats || (areWords && grid.keys[column] !== "title");
    });
  if (headed !== undefined || !repeats) return headed === undefined ? null : { who, item: headed, score };

  // Under any other heading, it is the column whose few values tell a student's rows apart.
  const [item] = columnsWhere(grid, (key, column) => {
    if (column === score || seat.includes(column) || isPersonKey(key) || senseOf(grid.headings[column]!) === "work")
      return false;
    return 2 * distinct([column]) <= rows.length && distinct([...seat, column]) === rows.length;
  });
  return item === undefined ? null : { who, item, score };
}

function studentOn(row: Row, who: number[]): string {
  return who
    .map((column) => {
      const id = idIn(row.cells[column]!);
      return id instanceof Fault ? row.cells[column] : id;
    })
    .join("\0");
}

/** Turns one class's rows into students and assessments, each in the order of first appearance. */
export function longLayout(
  grid: Grid,
  rows: Row[],
  columns: LongColumns,
  options: GradebookOptions,
): Pick<Layout, "students" | "items" | "markRows"> {
  const { item: titleColumn, score } = columns;
  const { findings, headings } = grid;
  const [maxColumn, weight, due, submittedColumn, status, itemId] = (
    ["max", "weight", "due", "submitted", "status", "itemId"] as const
  ).map((role) => columnFor(grid, role));

  const { students, groups } = pivot(grid, rows, columns, options);
  if (isTooBig(students.length, groups.length)) findings.error(TOO_BIG_A_CLASS);
  else if (students.length * groups.length > MOST_CELLS) findings.error(TOO_MANY_CELLS);
  if (findings.refused) return { students: students, items: [] };

  const { max: headedMax = null } = itemHeaded(grid, score, 0);
  const firstWith = (marks: Map<Row, Row>, column?: number) => marks.values().find((row) => cellAt(row, column) !== "");
  const dueDates =
    due === undefined
      ? []
      : datesIn(
          groups.map((marks) => ({ row: firstWith(marks, due), column: due })),
          grid,
        );
  const all = groups.map((marks, at): Item => {
    const weighted = firstWith(marks, weight);
    return {
      title: cleanHeading(cellAt(firstWith(marks, titleColumn), titleColumn)),
      id: cleanHeading(cellAt(firstWith(marks, itemId), itemId)) || undefined,
      column: score,
      max: headedMax,
      maxColumn,
      submittedColumn,
      weight: weighted ? amountIn(weighted.cells[weight!]!, grid, weighted, weight!) : null,
      dueDate: dueDates[at] ?? null,
      alsoReads: [titleColumn, weight, due, status, itemId].filter((column) => column !== undefined),
      rowOf: (student) => marks.get(student),
      statusOf(text, row) {
        const { status: said } = readMark(cellAt(row, status));
        return said === "excused" || (said === "pending" && text === "") ? said : undefined;
      },
    };
  });
  findings.inferred.add(`Each row is one mark: ${headings[score]} for the assessment in ${headings[titleColumn]}.`);
  return { students: students, items: chosenAmong(all, grid, score, options), markRows: rows };
}

/** Each student's first row, and for each assessment a map from that row to the one with the student's mark. */
function pivot(
  grid: Grid,
  rows: Row[],
  { who, item, score }: LongColumns,
  options: GradebookOptions,
): { students: Row[]; groups: Map<Row, Row>[] } {
  const { findings, headings } = grid;
  const itemId = columnFor(grid, "itemId");
  const compared = [score, columnFor(grid, "max"), columnFor(grid, "status")];
  const [final] = columnsNamed(grid, [options.final]);

  const students = new Map<string, Row>();
  const byTitle = new Map<string, Map<Row, Row>>();
  for (const row of rows) {
    // Rows with no id stay apart, so that each is reported.
    const key = studentOn(row, who) || `\0${row.number}`;
    const student = students.get(key) ?? row;
    students.set(key, student);
    // A final result may stand on any one of a student's rows.
    if (final !== undefined && final !== score) student.cells[final] ||= row.cells[final]!;

    const title = (cellAt(row, itemId) || cleanHeading(row.cells[item]!)).toLowerCase();
    if (title === "") {
      if (row.cells[score] !== "") findings.error(NO_TITLE, { row: row.number, column: headings[item] });
      continue;
    }
    const marks = byTitle.get(title) ?? new Map<Row, Row>();
    byTitle.set(title, marks);
    const earlier = marks.get(student);
    const place = { row: row.number, column: headings[who[0]!] };
    if (earlier === undefined) marks.set(student, row);
    else if (compared.every((at) => cellAt(earlier, at) === cellAt(row, at))) findings.warn(REPEATED_ROW, place);
    else findings.error(conflictWith(earlier.number), place);
  }
  return { students: [...students.values()], groups: [...byTitle.values()] };
}

/** Here `marks` and `final` may name assessments, as they name columns elsewhere. */
function chosenAmong(items: Item[], grid: Grid, score: number, { marks = [], final }: GradebookOptions): Item[] {
  const isNamed = ({ title }: Item, name = "") => title.toLowerCase() === cleanHeading(name).toLowerCase();
  const names = marks.filter((name) => columnNamed(grid, name) !== score);
  for (const name of names) if (!items.some((item) => isNamed(item, name))) reportAbsent("marks", name, grid);
  return items.filter((item) => {
    if (final !== undefined && isNamed(item, final)) return true;
    const isMark = !isProtected(item.title) && (names.length > 0 || !isTotal(item.title));
    if (!isMark) grid.findings.inferred.add(`The rows for ${item.title} are not taken for marks.`);
    return isMark && (names.length === 0 || names.some((name) => isNamed(item, name)));
  });
}
