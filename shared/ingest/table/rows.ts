import Papa from "papaparse";
import { LIMITS } from "../limits.ts";
import { Fault } from "../problems.ts";
import type { ExportFile } from "../reading.ts";
import { textOf } from "./text.ts";

/** With a space after it, a comma is what people type; Papa Parse would not see the quotation mark that follows. */
const SEPARATORS = [",", ";", "\t", "|", ", ", ":"];
export const HEAD_ROWS = 50;

/** A file of separated text, or one sheet of a workbook. `head` is its first rows, where a reader looks for its header. */
export type Table = { file: ExportFile; separator: string; head: string[][] } & (
  | { sheet: null /** All of a small file, which is then read only once. */; text?: string }
  | { sheet: string; rows: string[][]; oneOfSeveral: boolean }
);

/**
 * Rows in file order, blank ones included. `broken` says why the row after them, and so the rest, cannot be read.
 * `unended` says that the file stops with no line end after them.
 */
export type Batch = { rows: string[][]; broken?: Fault; unended?: boolean };

const BROKEN_QUOTES = new Fault(
  "broken-quotes",
  "A quoted cell is not closed properly. The file may be cut short; export or copy it again.",
);
const LONG_ROW = new Fault(
  "limit",
  `A row may hold at most ${LIMITS.rowCharacters} characters. Look for a quotation mark that is never closed.`,
);

/** Opens a file as separated text. `openTables` also opens workbooks. */
export async function openTable(file: ExportFile): Promise<Table> {
  let start = "";
  let whole = true;
  for await (const text of textOf(file.path)) {
    // The header of a very wide table is longer than a chunk.
    const hasHead = start.split("\n", HEAD_ROWS + 1).length > HEAD_ROWS || start.length > 2 * LIMITS.rowCharacters;
    whole = !hasHead || text === "";
    if (!whole) break;
    start = withLineFeeds(start + text);
  }

  const readings = SEPARATORS.filter((separator) => separator === "," || start.includes(separator)).map((separator) => {
    const { data } = Papa.parse<string[]>(start, { delimiter: separator, newline: "\n", preview: HEAD_ROWS });
    return { separator, head: data, regularity: regularity(data, separator) };
  });
  const { separator, head } = readings.reduce((best, other) => (other.regularity > best.regularity ? other : best));
  return { file, separator, head, sheet: null, ...(whole && { text: start }) };
}

/**
 * Separators in rows of one width. Papa Parse's own guess is thrown by a title above the header. Commas are common
 * inside cells, but a cell that holds a semicolon or a tab, or opens a quotation, was probably split in the wrong place.
 */
function regularity(rows: string[][], separator: string): number {
  const badlySplit = separator === ":" ? /[,;\t]/ : /[;\t]|^ "/;
  const byWidth = new Map<number, number>();
  for (const cells of rows) {
    const sound = cells.reduce((count, cell) => count + Number(!badlySplit.test(cell)), 0);
    byWidth.set(cells.length, (byWidth.get(cells.length) ?? 0) + Math.max(0, sound - 1));
  }
  // Times hold colons too, so they count only when the first row agrees, as in Moodle's exports.
  return separator === ":" ? (byWidth.get(rows[0]?.length ?? 0) ?? 0) : Math.max(0, ...byWidth.values());
}

/** Rows are split at LF, which takes CRLF too because cells are trimmed. A last CR may be half of a CRLF. */
function withLineFeeds(text: string): string {
  return text.replace(/\r(?!\r?\n|$)/g, "\n");
}

export async function* batchesOf(table: Table): AsyncGenerator<Batch> {
  if (table.sheet !== null) return yield { rows: table.rows };
  const parser = new Papa.Parser({ delimiter: table.separator, newline: "\n" });
  let rest = "";

  function parse(text: string, more: boolean): Batch {
    const { data, errors, meta }: Papa.ParseResult<string[]> = parser.parse(text, 0, more);
    rest = text.slice(meta.cursor);
    // An error in the unfinished last row may only be the chunk's edge.
    const error = errors.find(({ code, row }) => row! < data.length && !isBackslashedQuote(code, data[row!]!));
    if (error !== undefined) return { rows: data.slice(0, error.row), broken: BROKEN_QUOTES };
    return rest.length > LIMITS.rowCharacters ? { rows: data, broken: LONG_ROW } : { rows: data };
  }

  for await (const text of table.text === undefined ? textOf(table.file.path) : [table.text]) {
    const batch = parse(withLineFeeds(rest + text), true);
    yield batch;
    if (batch.broken) return;
  }
  if (rest.trim() === "") return;
  const unended = !rest.endsWith("\r");
  yield { ...parse(rest.replace(/\r$/, ""), false), unended };
}

/** PHP does not double a quotation mark that follows a backslash. Papa Parse objects, but finds the cell's true end. */
function isBackslashedQuote(code: string, cells: string[]): boolean {
  return code === "InvalidQuotes" && cells.some((cell) => cell.includes('\\"'));
}

export function isBlank(cells: string[]): boolean {
  return cells.every((cell) => cell.trim() === "");
}

/** How a heading or a word from a fixed list is compared: letter case, padding and `_` for a space mean nothing. */
export function folded(text: string): string {
  return text
    .trim()
    .toLowerCase()
    .replace(/[\s_-]+/g, "_");
}
