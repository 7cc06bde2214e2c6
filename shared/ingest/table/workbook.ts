import { text } from "node:stream/consumers";
import { zipSync } from "fflate";
import readExcelFile from "read-excel-file/node";
import { openPromise } from "yauzl";
import { LIMITS } from "../limits.ts";
import { Fault } from "../problems.ts";
import { TOO_MANY_COLUMNS } from "./records.ts";
import { MOST_CELLS, TOO_MANY_CELLS } from "./size.ts";

export type Sheet = { sheet: string; rows: string[][] };

/** A workbook is read in memory, so it is held to far less than a text file. */
const MOST_MEGABYTES = 100;
/** Excel keeps this many digits of a number. */
const DIGITS = 15;

const TOO_LARGE = new Fault("limit", `A workbook may be at most ${MOST_MEGABYTES} MB, unpacked. Save it as CSV.`);
const DAMAGED = new Fault(
  "unreadable-workbook",
  "This is not an .xlsx workbook, or it is damaged. Save it again as .xlsx or as CSV.",
);
const EMPTY = new Fault("unreadable-workbook", "Every sheet of this workbook is empty.");

const BUILT_IN_FORMATS: [string, string][] = [
  ["9", "0%"],
  ["10", "0.00%"],
];
/** The `r` of a row or a cell, and the end of its tag if that shows it to be empty. */
const ADDRESS = /\sr\s*=\s*["']([A-Z]*)([^"'<]*)["']([^<>]{0,200}\/>)?/g;
const ATTRIBUTES = Object.fromEntries(
  ["r", "s", "t", "numFmtId", "formatCode"].map((name) => [name, new RegExp(`\\s${name}\\s*=\\s*(["'])(.*?)\\1`)]),
);
const CELL_WITH_VALUE =
  /<((?:\w+:)?c)(\s[^<>]*)>(?:<(?:\w+:)?f\b[^<>]*>(?:[^<]*<\/(?:\w+:)?f>)?)?(<(?:\w+:)?v>)([^<]*)/g;

/** The sheets that hold anything, with each cell as the text that a person would see in it. */
export async function sheetsOf(path: string): Promise<Sheet[] | Fault> {
  try {
    const parts = await partsOf(path);
    if (parts instanceof Fault) return parts;
    const tooLarge = checkExtent(parts.values());
    if (tooLarge) return tooLarge;

    const formats = formatsIn(parts.get("xl/styles.xml") ?? "");
    const shown = [...parts].map(([name, xml]) => [name, Buffer.from(withShownValues(xml, formats))]);
    const sheets = await readExcelFile(Buffer.from(zipSync(Object.fromEntries(shown), { level: 0 })));
    // A sheet that is only a chart comes with no data at all.
    const filled = sheets.filter(({ data }) => data?.length > 0);
    if (filled.length === 0) return EMPTY;
    return filled.map(({ sheet, data }) => ({ sheet, rows: data.map((cells) => cells.map(textOfValue)) }));
  } catch (error) {
    // A vanished file is no fault of the data. The libraries' own messages may quote a cell.
    if (error instanceof Error && "syscall" in error) throw error;
    return DAMAGED;
  }
}

/** read-excel-file sets no limit of its own. yauzl holds each part to its stated size, so a bomb is never unpacked. */
async function partsOf(path: string): Promise<Map<string, string> | Fault> {
  const zip = await openPromise(path, { autoClose: false });
  try {
    if (zip.entryCount > LIMITS.files) return TOO_LARGE;
    const entries = (await Array.fromAsync(zip.eachEntry())).filter(({ fileName }) => /\.(?:xml|rels)$/.test(fileName));
    if (entries.reduce((sum, entry) => sum + entry.uncompressedSize, 0) > MOST_MEGABYTES * 2 ** 20) return TOO_LARGE;
    const parts = new Map<string, string>();
    for (const entry of entries) parts.set(entry.fileName, await text(await zip.openReadStreamPromise(entry)));
    return parts;
  } finally {
    zip.close();
  }
}

/** read-excel-file fills the whole rectangle out to the farthest value, so one stray cell could take all the memory. */
function checkExtent(parts: Iterable<string>): Fault | undefined {
  let cells = 0;
  for (const xml of parts) {
    let [height, width, lastRow] = [0, 0, 0];
    for (const [, letters = "", digits, empty] of xml.includes("sheetData") ? xml.matchAll(ADDRESS) : []) {
      lastRow = Math.max(lastRow, Number(digits));
      if (letters === "" || empty) continue;
      const column = [...letters].reduce((number, letter) => number * 26 + letter.charCodeAt(0) - 64, 0);
      [height, width] = [lastRow, Math.max(width, column)];
    }
    if (width > LIMITS.columns) return TOO_MANY_COLUMNS;
    cells += Math.max(height * width, lastRow);
  }
  return cells <= MOST_CELLS ? undefined : TOO_MANY_CELLS;
}

/** Each cell style's number format. */
function formatsIn(styles: string): string[] {
  const tags = (xml: string, name: string) => xml.match(new RegExp(`<(?:\\w+:)?${name}\\s[^<>]*>`, "g")) ?? [];
  const codes = new Map<string | undefined, string | undefined>(BUILT_IN_FORMATS);
  for (const tag of tags(styles, "numFmt")) codes.set(attribute(tag, "numFmtId"), attribute(tag, "formatCode"));
  return tags(styles.split("cellXfs")[1] ?? "", "xf").map((tag) => codes.get(attribute(tag, "numFmtId")) ?? "");
}

/** read-excel-file gives 0.83 for `83%`, 429 for `0429` and nothing for `#REF!`, so such cells are made text first. */
function withShownValues(xml: string, formats: string[]): string {
  if (!xml.includes("sheetData")) return xml;
  return xml.replace(CELL_WITH_VALUE, (cell, tag: string, attributes: string, opening: string, value: string) => {
    const type = attribute(attributes, "t") ?? "n";
    const format = type === "n" && value !== "" ? (formats[Number(attribute(attributes, "s") ?? 0)] ?? "") : "";
    let shown = type === "e" ? value : undefined;
    if (/[0#]\\? ?%/.test(format)) shown = `${textOfValue(Number(value) * 100)}%`;
    else if (/^00+$/.test(format) && /^\d{1,15}$/.test(value)) shown = value.padStart(format.length, "0");
    return shown === undefined ? cell : `<${tag} r="${attribute(attributes, "r")}" t="str">${opening}${shown}`;
  });
}

function attribute(tag: string, name: string): string | undefined {
  return ATTRIBUTES[name]!.exec(tag)?.[2];
}

function textOfValue(value: unknown): string {
  if (value instanceof Date) return Number.isNaN(value.getTime()) ? "#VALUE!" : textOfDate(value);
  if (typeof value !== "number") return String(value ?? "");
  // The exponent lets an id that has lost digits be refused.
  if (Math.abs(value) >= 10 ** DIGITS) return value.toExponential();
  // A fourth decimal keeps 1.125 from being read as a thousand and more.
  return String(Number(value.toPrecision(DIGITS))).replace(/^-?\d{1,3}\.\d{3}$/, "$&0");
}

function textOfDate(date: Date): string {
  const toTheSecond = new Date(Math.round(date.getTime() / 1000) * 1000);
  return toTheSecond.toISOString().slice(0, 19).replace("T", " ").replace(" 00:00:00", "");
}
