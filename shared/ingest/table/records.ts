import type { OfferingName } from "../../domain/offering.ts";
import { LIMITS } from "../limits.ts";
import { Fault, type Problems } from "../problems.ts";
import type { Cell } from "./cells.ts";
import { batchesOf, folded, isBlank, type Table } from "./rows.ts";

/**
 * `key`: a row means nothing without it. `filled`: never blank. `present`: the column is needed, but its cells may be
 * blank. `optional`: the column may be absent.
 */
export type Column<T = unknown> = { cell: Cell<T>; need: "key" | "filled" | "present" | "optional" };

export const key = <T>(cell: Cell<T>) => ({ cell, need: "key" }) as const;
export const filled = <T>(cell: Cell<T>) => ({ cell, need: "filled" }) as const;
export const present = <T>(cell: Cell<T>) => ({ cell, need: "present" }) as const;
export const optional = <T>(cell: Cell<T>) => ({ cell, need: "optional" }) as const;

/** By heading, as `folded` spells it. */
export type Columns = Record<string, Column>;

/** A cell that is blank, or has been reported as wrong, is null. */
export type RecordOf<C extends Columns> = {
  [H in keyof C]: Exclude<ReturnType<C[H]["cell"]>, Fault> | (C[H]["need"] extends "key" ? never : null);
};

export type HeadedTable = Table & {
  /** Counted from 1. */
  headerRow: number;
  headings: string[];
};

export type RecordReader<C extends Columns> = {
  /** Takes each row whose keys are sound. The record is overwritten by the next row. */
  take(record: RecordOf<C>, row: number): void;
  /** The offering that a faulty row belongs to, if that can be told. Its keys may be null. */
  offeringOf(record: RecordOf<C>): OfferingName | undefined;
};

export const BLANKS = new Set(["", "?", "NA", "N/A", "n/a", "#N/A", "NULL", "null", "NaN", "nan", "\\N"]);
const REMEMBERED_CELLS = 50_000;

export const MISSING_VALUE = new Fault("missing-value", "This cell must not be blank.");
export const WIDE_ROW = new Fault(
  "ragged-row",
  "This row has more cells than the header. Quote cells that hold the separator.",
);
export const TOO_MANY_COLUMNS = new Fault("limit", `A table may have at most ${LIMITS.columns} columns.`);
const SHORT_ROW = new Fault("ragged-row", "This row has fewer cells than the header.");
export const TRUNCATED = new Fault(
  "truncated",
  "The file stops part-way through its last row. Export or copy it again.",
);

/** Reads a column's raw cells. Columns repeat a few values many times, so each is worked out once. */
export function cellReader<T>({ cell, need }: Column<T>): (raw: string) => T | Fault | null {
  const blank = need === "key" || need === "filled" ? MISSING_VALUE : null;
  const remembered = new Map<string, T | Fault | null>();
  return (raw) => {
    let value = remembered.get(raw);
    if (value === undefined) {
      const text = raw.trim();
      value = BLANKS.has(text) ? blank : cell(text);
      if (remembered.size < REMEMBERED_CELLS) remembered.set(raw, value);
    }
    return value;
  };
}

/** Streams a table's rows to a reader, reporting the cells and rows that break a rule. Returns how many there were. */
export async function readRecords<C extends Columns>(
  table: HeadedTable,
  columns: C,
  problems: Pick<Problems, "error">,
  reader: RecordReader<C>,
): Promise<number> {
  const file = table.file.name;
  const { headings, headerRow } = table;
  if (!isHeaderSound(table, columns, problems)) return 0;

  const fields = Object.entries(columns)
    .map(([heading, column]) => ({ heading, at: headings.indexOf(heading), read: cellReader(column), ...column }))
    .filter(({ at }) => at >= 0);
  const width = headings.findLastIndex((heading) => heading !== "") + 1;
  const record: Record<string, unknown> = Object.fromEntries(Object.keys(columns).map((heading) => [heading, null]));
  let row = 0;
  let count = 0;
  let lastShortRow = 0;

  /** The quick way, for a row with nothing wrong. */
  function fill(cells: string[]): boolean {
    for (const field of fields) {
      const value = field.read(cells[field.at]!);
      if (value instanceof Fault) return false;
      record[field.heading] = value;
    }
    return true;
  }

  function salvage(cells: string[]): void {
    if (isBlank(cells) || fields.every(({ at, heading }) => folded(cells[at] ?? "") === heading)) return;
    count++;
    const faults: [Fault, string | null][] = [];
    let keyed = true;
    for (const { heading, at, read, need } of fields) {
      const value = read(cells[at] ?? "");
      record[heading] = value instanceof Fault ? null : value;
      if (value instanceof Fault) faults.push([value, heading]);
      if (value instanceof Fault && need === "key") keyed = false;
    }
    const ragged = cells.length < width ? SHORT_ROW : isBlank(cells.slice(headings.length)) ? null : WIDE_ROW;
    lastShortRow = ragged === SHORT_ROW ? row : 0;

    const offering = reader.offeringOf(record as RecordOf<C>);
    // A ragged row's cells are out of place, so their own faults would only mislead.
    for (const [fault, column] of ragged ? [[ragged, null] as const] : faults) {
      problems.error(fault, { file, row, column }, offering && [offering]);
    }
    if (keyed) reader.take(record as RecordOf<C>, row);
  }

  for await (const { rows, broken } of batchesOf(table)) {
    for (const cells of rows) {
      if (++row <= headerRow) continue;
      if (cells.length === headings.length && fill(cells)) {
        count++;
        lastShortRow = 0;
        reader.take(record as RecordOf<C>, row);
      } else salvage(cells);
    }
    if (broken) problems.error(broken, { file, row: row + 1 });
  }
  if (lastShortRow === row) problems.error(TRUNCATED, { file, row });
  return count;
}

export function isHeaderSound(
  { file, headings, headerRow }: HeadedTable,
  columns: Columns,
  problems: Pick<Problems, "error">,
): boolean {
  const place = { file: file.name, row: headerRow };
  if (headings.length > LIMITS.columns) {
    problems.error(TOO_MANY_COLUMNS, place);
    return false;
  }
  const column = Object.keys(columns).find((heading) => headings.indexOf(heading) !== headings.lastIndexOf(heading));
  if (column === undefined) return true;
  problems.error(new Fault("repeated-column", "Two columns have this heading. Remove one."), { ...place, column });
  return false;
}
