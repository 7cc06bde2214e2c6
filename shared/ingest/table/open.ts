import { open } from "node:fs/promises";
import { Fault, type Problems } from "../problems.ts";
import type { ExportFile } from "../reading.ts";
import { HEAD_ROWS, openTable, type Table } from "./rows.ts";

const WORKBOOK_NAME = /\.(?:xls[xm]?|ods|csv|tsv)$/i;
const ZIP_SIGNATURE = "504b0304";
/** The container of Excel 97-2003 files, and of any workbook that has a password. */
const COMPOUND_FILE_SIGNATURE = "d0cf11e0";

const OLD_WORKBOOK = new Fault(
  "unreadable-workbook",
  "This workbook is in Excel's old binary format, or has a password. Save it as .xlsx with no password, or as CSV.",
);

/** A file's tables: itself if it is text, or each sheet that holds anything. A workbook that cannot be read is reported. */
export async function openTables(file: ExportFile, problems: Problems): Promise<Table[]> {
  const signature = WORKBOOK_NAME.test(file.name) ? await signatureOf(file.path) : null;
  if (signature !== ZIP_SIGNATURE && signature !== COMPOUND_FILE_SIGNATURE) return [await openTable(file)];

  const sheets = signature === ZIP_SIGNATURE ? await (await import("./workbook.ts")).sheetsOf(file.path) : OLD_WORKBOOK;
  if (sheets instanceof Fault) {
    problems.error(sheets, { file: file.name }, []);
    return [];
  }
  const oneOfSeveral = sheets.length > 1;
  return sheets.map(({ sheet, rows }) => ({
    file,
    separator: "\t",
    head: rows.slice(0, HEAD_ROWS),
    sheet,
    rows,
    oneOfSeveral,
  }));
}

async function signatureOf(path: string): Promise<string> {
  await using file = await open(path);
  return (await file.read(Buffer.alloc(4), 0, 4, 0)).buffer.toString("hex");
}
