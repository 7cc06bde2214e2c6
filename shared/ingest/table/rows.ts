import Papa from "papaparse";
import { LIMITS } from "../limits.ts";
import { Fault } from "../problems.ts";
import type { ExportFile } from "../reading.ts";
import { textOf } from "./text.ts";

const SEPARATORS = [",", ";", "\t", "|"];
const HEAD_ROWS = 50;

/** A file of separated text. `head` is its first rows, in which a reader looks for its header. */
export type Table = { file: ExportFile; separator: string; newline: "\n" | "\r"; head: string[][] };

/** Rows in file order, blank ones included. `broken` says why the row after them, and so the rest, cannot be read. */
export type Batch = { rows: string[][]; broken?: Fault };

const BROKEN_QUOTES = new Fault(
  "broken-quotes",
  "A quoted cell is not closed properly. The file may be cut short; export or copy it again.",
);
const LONG_ROW = new Fault(
  "limit",
  `A row may hold at most ${LIMITS.rowCharacters} characters. Look for a quotation mark that is never closed.`,
);

export async function openTable(file: ExportFile): Promise<Table> {
  let start = "";
  for await (start of textOf(file.path)) break;

  // Splitting at LF alone takes CRLF and mixed endings too, because cells are trimmed.
  const newline = start.includes("\n") || !start.includes("\r") ? "\n" : "\r";
  const readings = SEPARATORS.map((separator): Table => {
    const { data } = Papa.parse<string[]>(start, { delimiter: separator, newline, preview: HEAD_ROWS });
    return { file, separator, newline, head: data };
  });
  return readings.reduce((best, table) => (regularity(table.head) > regularity(best.head) ? table : best));
}

/** Separators in rows of one width. Papa Parse's own guess is thrown by a title above the header. */
function regularity(rows: string[][]): number {
  const byWidth = Map.groupBy(rows, (row) => row.length);
  return Math.max(0, ...byWidth.entries().map(([width, alike]) => (width - 1) * alike.length));
}

export async function* batchesOf({ file, separator, newline }: Table): AsyncGenerator<Batch> {
  const parser = new Papa.Parser({ delimiter: separator, newline });
  let rest = "";

  function parse(text: string, more: boolean): Batch {
    const { data, errors, meta }: Papa.ParseResult<string[]> = parser.parse(text, 0, more);
    rest = text.slice(meta.cursor);
    // An error in the unfinished last row may only be the chunk's edge.
    const error = errors.find(({ row }) => row! < data.length);
    if (error !== undefined) return { rows: data.slice(0, error.row), broken: BROKEN_QUOTES };
    return rest.length > LIMITS.rowCharacters ? { rows: data, broken: LONG_ROW } : { rows: data };
  }

  for await (const text of textOf(file.path)) {
    const batch = parse(rest + text, true);
    yield batch;
    if (batch.broken) return;
  }
  yield parse(rest.trimEnd() === "" ? "" : rest.replace(/\r$/, ""), false);
}

/** How a heading or a word from a fixed list is compared: letter case, padding and `_` for a space mean nothing. */
export function folded(text: string): string {
  return text
    .trim()
    .toLowerCase()
    .replace(/[\s_-]+/g, "_");
}
