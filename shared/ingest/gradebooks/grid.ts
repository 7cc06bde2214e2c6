import { LIMITS } from "../limits.ts";
import { Fault } from "../problems.ts";
import { TOO_MANY_COLUMNS, TRUNCATED, WIDE_ROW } from "../table/records.ts";
import { batchesOf, isBlank, type Table } from "../table/rows.ts";
import { MOST_CELLS, TOO_MANY_CELLS } from "../table/size.ts";
import type { Findings } from "./findings.ts";
import { cleanHeading, keyOf } from "./headings.ts";

/** `number` counts from 1, as a spreadsheet shows it. Cells are trimmed, and there is one for each heading. */
export type Row = { number: number; cells: string[] };

/** `row` is the header's last row, counted from 1. `keys` are the headings as `keyOf` spells them. */
export type Header = { row: number; headings: string[]; keys: string[] };

/** A gradebook's table, in memory: its header and the rows below it that hold anything. */
export type Grid = Header & { rows: Row[]; separator: string; findings: Findings };

const SHORT_ROW = new Fault(
  "short-row",
  "This row has fewer cells than the header, so its last ones were read as blank. Check that none is missing before them.",
);

export function headerOf(cells: string[], row: number): Header {
  const headings = cells.slice(0, LIMITS.columns + 1).map(cleanHeading);
  return { row, headings, keys: headings.map(keyOf) };
}

/** The first column with each of these keys, in the order asked for, less those that are absent. */
export function columnsOf({ keys }: Header, ...wanted: string[]): number[] {
  return wanted.map((key) => keys.indexOf(key)).filter((column) => column >= 0);
}

export function columnsWhere({ keys }: Header, test: (key: string, column: number) => boolean): number[] {
  return keys.flatMap((key, column) => (test(key, column) ? [column] : []));
}

/** Blank where the file has no such row or column. */
export function cellAt(row: Row | undefined, column: number | undefined): string {
  return row?.cells[column ?? -1] ?? "";
}

export function filledCells(rows: Row[], column: number): string[] {
  return rows.map(({ cells }) => cells[column]!).filter((cell) => cell !== "");
}

/** Reads the rows below a header. If any cannot be trusted to line up with it, `findings` is refused. */
export async function readGrid(table: Table, header: Header, findings: Findings): Promise<Grid> {
  const { headings } = header;
  const grid: Grid = { ...header, rows: [], separator: table.separator, findings };
  if (headings.length > LIMITS.columns) {
    findings.error(TOO_MANY_COLUMNS, { row: header.row });
    return grid;
  }
  const named = headings.findLastIndex((heading) => heading !== "") + 1;
  const first = headings.findIndex((heading) => heading !== "");
  const isHeaderAgain = (cells: string[]) =>
    cells[first] === headings[first] && headings.every((heading, at) => cleanHeading(cells[at] ?? "") === heading);

  let number = 0;
  let anyShort = false;
  for await (const { rows, broken, unended } of batchesOf(table)) {
    for (const raw of rows) {
      if (++number <= header.row || isBlank(raw)) continue;
      if (grid.rows.length * headings.length > MOST_CELLS) {
        findings.error(TOO_MANY_CELLS, { row: number });
        return grid;
      }
      const cells = headings.map((_, at) => raw[at]?.trim() ?? "");
      if (raw.length > headings.length && !isBlank(raw.slice(named))) findings.error(WIDE_ROW, { row: number });
      // A lone cell is a note, or a student with no marks yet.
      else if (raw.length < named && raw.length > 1) {
        if (unended && !anyShort) findings.error(TRUNCATED, { row: number });
        else findings.warn(SHORT_ROW, { row: number });
        anyShort = true;
      }
      if (!isHeaderAgain(cells)) grid.rows.push({ number, cells });
    }
    if (broken) findings.error(broken, { row: number + 1 });
  }
  return grid;
}
