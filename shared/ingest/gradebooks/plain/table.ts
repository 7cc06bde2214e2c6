import { startFromName } from "../../../domain/term.ts";
import { Fault } from "../../problems.ts";
import { name as nameCell } from "../../table/cells.ts";
import { NO_STUDENTS } from "../assemble.ts";
import { cellAt, columnsWhere, filledCells, type Grid, type Row } from "../grid.ts";
import { cleanHeading } from "../headings.ts";
import { described, sortRows } from "../labelled-rows.ts";
import type { Format, Layout } from "../layout.ts";
import type { GradebookOptions } from "../options.ts";
import { idColumnsOf } from "./id-columns.ts";
import { longColumnsOf, longLayout } from "./long.ts";
import { KEYS, namesWork } from "./vocabulary.ts";
import { wideItems } from "./wide.ts";

type Class = Pick<Layout, "course" | "term"> & { rows: Row[] };

const NO_MARK_COLUMNS = new Fault(
  "no-marks",
  "No column looks like marks. Name them with --marks, or marks in earlymark.json.",
);
const NO_CLASS = new Fault("missing-value", "This must name the row's course or term, as the other rows do.");

const SIDEWAYS = new Fault(
  "sideways",
  "This has a row for each assessment and a column for each student. Transpose it, so that each student has a row.",
);

const STATUS_KEY = /^(?:(?:enroll?ment|student|registration)?status|enroll?ment)$/;
const HAS_LEFT = /^(?:withdrawn|withdrew|wd?|dropped(?: out)?|left|transferred(?: out)?|unenrolled|deregistered)$/i;

/** A teacher's own table. It is tried last, and `plainHeaderOf` finds its header. */
export const plainTable: Pick<Format, "name" | "layouts"> = {
  name: "Plain table",

  layouts(grid, options) {
    const ids = idColumnsOf(grid, options);
    const sorted = sortRows(grid, ids);
    const { students } = sorted;
    if (students.length === 0) grid.findings.error(NO_STUDENTS);
    if (grid.findings.refused) return [];

    const isInactive = leaversIn(grid);
    const long = longColumnsOf(grid, students, ids, options);
    if (long) {
      return classesIn(grid, students).map(({ rows, ...names }) => ({
        ...names,
        ...longLayout(grid, rows, long, options),
        ids,
        isInactive,
        typed: true,
      }));
    }

    if (isSideways(grid, students, options)) {
      grid.findings.error(SIDEWAYS, { row: grid.row });
      return [];
    }
    const items = described(wideItems(grid, sorted, ids, options), sorted, grid);
    if (items.length === 0 && !grid.findings.refused) grid.findings.error(NO_MARK_COLUMNS, { row: grid.row });
    // `Course` may be a student's degree, so it divides a wide table only where students come more than once.
    const idCells = ids.length > 0 ? filledCells(students, ids[0]!) : [];
    const classes = new Set(idCells).size < idCells.length ? classesIn(grid, students) : [];
    if (classes.length < 2) return [{ students, ids, items, isInactive, typed: true }];
    return classes.map(({ rows, ...names }) => ({ ...names, students: rows, ids, items, isInactive, typed: true }));
  },
};

/** Leavers are often kept in the table, where their blanks would put them first on every list. */
function leaversIn(grid: Grid): (row: Row) => boolean {
  const columns = columnsWhere(grid, (key) => STATUS_KEY.test(key));
  return ({ cells }) => columns.some((column) => HAS_LEFT.test(cells[column]!));
}

/** Whether the first column names kinds of work, and no heading beside it does. */
function isSideways(grid: Grid, rows: Row[], { id, marks }: GradebookOptions): boolean {
  if (id !== undefined || marks !== undefined || grid.headings.slice(1).some(namesWork)) return false;
  const titles = filledCells(rows, 0).filter(namesWork);
  return titles.length > 1 && 2 * titles.length > rows.length;
}

/** The rows of each course in each term, where columns name them. A lone term is kept only if it has a place in time. */
function classesIn(grid: Grid, rows: Row[]): Class[] {
  const [course, term] = [KEYS.course, KEYS.term].map((pattern) =>
    columnsWhere(grid, (key, column) => pattern.test(key) && filledCells(rows, column).length > 0).at(0),
  );
  const nameOn = (row: Row, column: number | undefined) => {
    if (column === undefined) return null;
    const name = row.cells[column] === "" ? NO_CLASS : nameCell(cleanHeading(row.cells[column]!));
    if (!(name instanceof Fault)) return name;
    grid.findings.error(name, { row: row.number, column: grid.headings[column] });
    return null;
  };
  const groups = Map.groupBy(rows, (row) => `${cellAt(row, course)}\0${cellAt(row, term)}`.toLowerCase());
  const severalTerms = new Set(rows.map((row) => cellAt(row, term).toLowerCase())).size > 1;
  return [...groups.values()].map((alike) => {
    const name = nameOn(alike[0]!, term);
    const isTerm = name !== null && (severalTerms || startFromName(name) !== null);
    return { course: nameOn(alike[0]!, course), term: isTerm ? { name, start: null, end: null } : null, rows: alike };
  });
}
