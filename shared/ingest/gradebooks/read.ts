import { Problems } from "../problems.ts";
import { isBlank, type Table } from "../table/rows.ts";
import { assemble } from "./assemble.ts";
import { columnsNamed } from "./choices.ts";
import { Findings } from "./findings.ts";
import type { GradebookReading } from "./gradebook.ts";
import { type Grid, type Header, headerOf, readGrid } from "./grid.ts";
import type { Format, Layout } from "./layout.ts";
import type { GradebookOptions } from "./options.ts";
import { plainHeaderOf } from "./plain/header.ts";
import { plainTable } from "./plain/table.ts";
import { blackboard } from "./vendors/blackboard.ts";
import { brightspace } from "./vendors/brightspace.ts";
import { canvas } from "./vendors/canvas.ts";
import { classroom } from "./vendors/classroom.ts";
import { gradescope } from "./vendors/gradescope.ts";
import { moodle } from "./vendors/moodle.ts";

const VENDORS: Format[] = [blackboard, brightspace, gradescope, canvas, moodle, classroom];

/** How far below its header a format's own rows may lie, blank ones aside. */
const ROWS_BELOW = 3;

/** The rules that a sheet breaks by not being a gradebook at all. */
const LACKS_MARKS = ["no-marks", "no-students", "missing-column"];

const recognised = new WeakMap<Table, { format: Format; header: Header } | null>();

/** The name of the product that exported this table, if its header shows one. */
export function vendorOf(table: Table): string | null {
  return recognise(table)?.format.name ?? null;
}

/** Reads an LMS's gradebook or a teacher's own table. Null if this is neither. Bad data never throws. */
export async function readGradebook(
  table: Table,
  options: GradebookOptions,
  problems: Problems,
): Promise<GradebookReading | null> {
  const { format, header } = recognise(table) ?? { format: plainTable, header: plainHeaderOf(table.head, options) };
  if (header === null) return null;

  const sheet = table.sheet !== null && table.oneOfSeveral ? table.sheet : null;
  if (sheet !== null && format === plainTable && !(await holdsMarks(table, header, options))) return null;

  const findings = new Findings(problems, table.file.name, sheet);
  const grid = await readGrid(table, header, findings);
  const layouts = findings.refused ? [] : format.layouts(grid, options);

  const classes = layouts.map((layout) => assemble(layout, grid, options)).filter((found) => found !== null);
  const columns = new Set(classes.flatMap((found) => found.columns));
  const read = !findings.refused;
  return {
    format: format.name,
    rows: grid.rows.length,
    gradebooks: read ? classes.map(({ gradebook }) => gradebook) : [],
    inferred: findings.sentences(),
    ignoredColumns: read ? ignoredColumns(grid, columns) : [],
    ignoredRows: read ? ignoredRows(table, grid, layouts) : [],
  };
}

/** A workbook's other sheets are class lists, keys and summaries, which are no fault. A trial reading tells them apart. */
async function holdsMarks(table: Table, header: Header, options: GradebookOptions): Promise<boolean> {
  const trial = new Problems();
  plainTable.layouts(await readGrid(table, header, new Findings(trial, table.file.name)), options);
  const lacking = trial.list().filter(({ severity, rule }) => severity === "error" && LACKS_MARKS.includes(rule));
  return lacking.length === 0 || (options.marks !== undefined && columnsNamed(header, options.marks).length > 0);
}

function recognise(table: Table): { format: Format; header: Header } | null {
  if (!recognised.has(table)) recognised.set(table, vendorHeaderIn(table.head));
  return recognised.get(table)!;
}

function vendorHeaderIn(head: string[][]): { format: Format; header: Header } | null {
  const rows = head.flatMap((cells, at) => (isBlank(cells) ? [] : [{ cells, number: at + 1 }]));
  for (const [at, { cells, number }] of rows.entries()) {
    // No vendor's heading is a bare number, and passing over rows of marks saves most of the work.
    if (cells.length < 2 || cells.filter((cell) => /^[\d.,\s]+$/.test(cell)).length * 3 > cells.length) continue;
    const header = headerOf(cells, number);
    const below = rows.slice(at + 1, at + 1 + ROWS_BELOW).map((row) => row.cells);
    const format = VENDORS.find((vendor) => vendor.isHeader(header, below));
    if (format) return { format, header };
  }
  return null;
}

function ignoredColumns({ headings, rows }: Grid, read: Set<number | undefined>): string[] {
  return headings.flatMap((heading, column) => {
    if (read.has(column)) return [];
    return heading !== "" ? [heading] : rows.some(({ cells }) => cells[column] !== "") ? [`column ${column + 1}`] : [];
  });
}

function ignoredRows({ head }: Table, grid: Grid, layouts: Layout[]): number[] {
  const read = new Set(layouts.flatMap(({ students, markRows }) => markRows ?? students));
  const above = head.slice(0, grid.row - 1).flatMap((cells, at) => (isBlank(cells) ? [] : [at + 1]));
  return [...above, ...grid.rows.filter((row) => !read.has(row)).map(({ number }) => number)];
}
