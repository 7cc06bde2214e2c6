import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import Papa from "papaparse";
import { scratch } from "./scratch.ts";

export const parseCsv = (text) => Papa.parse(text, { header: true, skipEmptyLines: true }).data;

export const readCsv = (folder, table) => parseCsv(readFileSync(join(folder, `${table}.csv`), "utf8"));

/** A copy of an export's folder, with each CSV table passed through `change(rows, table)`. */
export function rewritten(folder, change) {
  const copy = scratch();
  for (const name of readdirSync(folder)) {
    const table = name.match(/^(.*)\.csv$/)?.[1];
    const rows = table && readCsv(folder, table);
    const content = table
      ? Papa.unparse({ fields: Object.keys(rows[0]), data: change(rows, table) })
      : readFileSync(join(folder, name));
    writeFileSync(join(copy, name), content);
  }
  return copy;
}
