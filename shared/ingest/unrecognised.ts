import { Fault, type Problems } from "./problems.ts";
import type { ExportFile } from "./reading.ts";
import type { Table } from "./table/rows.ts";

const TABLE_FILE = /\.(?:csv|tsv|tab|xlsx?|ods|parquet)$/i;
const OULAD_FILE =
  /(?:^|\/)(?:courses|assessments|vle|student_?(?:info|registration|assessment|vle))[\W\d_]*(?:\.\w+)?$/i;

const DOCUMENT =
  /\.(?:md|pdf|docx?|pptx?|rtf|html?|json|xml|png|jpe?g|gif|names)$|(?:^|\/)(?:readme|licen[cs]e)(?:\.txt)?$/i;

export const NOT_A_TABLE = new Fault("not-a-table", "This is not a table, so it was not read.");
const FOREIGN_TABLE = new Fault(
  "unknown-table",
  "Its headings are not those of a gradebook or any other known table, so it was not read. Correct them, or name a gradebook's columns with --id and --marks.",
);
const UNREADABLE = new Fault(
  "unreadable-table",
  "No header row was found. Save it as CSV with its headings above the rows, or remove it.",
);

export function hasOuladName({ name }: ExportFile): boolean {
  return OULAD_FILE.test(name);
}

export function isDocument({ name }: ExportFile): boolean {
  return DOCUMENT.test(name);
}

/**
 * Returns whether it is an error. A file that might hold rows of OULAD's tables refuses all of those: without its rows,
 * students would seem to lack work.
 */
export function reportUnrecognised({ file, head }: Table, problems: Problems): boolean {
  const place = { file: file.name };
  const rows = head.filter((cells) => cells.some((cell) => cell.trim() !== ""));
  const hasNumbers = (cells: string[]) => cells.some((cell) => /^\s*-?\d+\s*$/.test(cell));
  const isText = rows.every((cells) => cells.every((cell) => !cell.includes("\0")));
  const isHeaded = isText && rows.length > 0 && !hasNumbers(rows[0]!);
  const isGrid = isText && rows.length > 0 && rows.every((cells) => cells.length > 2 && hasNumbers(cells));

  const isTable = hasOuladName(file) || TABLE_FILE.test(file.name) || isGrid;
  if (!isTable) problems.warn(NOT_A_TABLE, place);
  else if (!isHeaded) problems.error(UNREADABLE, place);
  else problems.error(FOREIGN_TABLE, place, hasOuladName(file) ? undefined : []);
  return isTable;
}
