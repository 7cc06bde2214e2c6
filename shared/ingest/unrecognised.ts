import { Fault, type Problems } from "./problems.ts";
import type { Table } from "./table/rows.ts";

const TABLE_FILE = /\.(?:csv|tsv|tab|xlsx?|ods|parquet)$/i;
const OULAD_FILE =
  /(?:^|\/)(?:courses|assessments|vle|student_?(?:info|registration|assessment|vle))[\W\d_]*(?:\.\w+)?$/i;

const NOT_A_TABLE = new Fault("not-a-table", "This is not a table, so it was not read.");
const FOREIGN_TABLE = new Fault(
  "unknown-table",
  "Its headings are not those of any OULAD table, so it was not read. Correct them, or remove the file.",
);
const UNREADABLE = new Fault(
  "unreadable-table",
  "No header row was found. Save it as CSV with its headings above the rows, or remove it.",
);

/** A file that might hold rows of the other tables refuses everything: without them, students would seem to lack work. */
export function reportUnrecognised({ file, head }: Table, problems: Problems): void {
  const place = { file: file.name };
  const rows = head.filter((cells) => cells.some((cell) => cell.trim() !== ""));
  const hasNumbers = (cells: string[]) => cells.some((cell) => /^\s*-?\d+\s*$/.test(cell));
  const isText = rows.every((cells) => cells.every((cell) => !cell.includes("\0")));
  const isHeaded = isText && rows.length > 0 && !hasNumbers(rows[0]!);
  const isGrid = isText && rows.length > 0 && rows.every((cells) => cells.length > 2 && hasNumbers(cells));

  if (OULAD_FILE.test(file.name) || TABLE_FILE.test(file.name) || isGrid) {
    if (!isHeaded) problems.error(UNREADABLE, place);
    else problems.error(FOREIGN_TABLE, place, OULAD_FILE.test(file.name) ? undefined : []);
  } else problems.warn(NOT_A_TABLE, place);
}
