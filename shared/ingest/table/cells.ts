import { LIMITS } from "../limits.ts";
import { Fault } from "../problems.ts";
import { dateReader } from "./dates.ts";
import { folded } from "./rows.ts";

/** Reads a cell that is trimmed and not blank. */
export type Cell<T> = (text: string) => T | Fault;

const LONGEST_NUMBER = 40;

const LOST_DIGITS = new Fault(
  "lost-digits",
  "A spreadsheet has rounded this id into scientific notation, so its digits are lost. Export the column as text.",
);
const ONLY_DOTS = new Fault("bad-id", "An id cannot be only dots.");
const LONG_NAME = new Fault("limit", `An id or name may be at most ${LIMITS.nameBytes} bytes long.`);
const UNPRINTABLE = new Fault(
  "unprintable",
  "This holds a control character or bytes that are not text. Save the file as CSV in UTF-8.",
);
export const NOT_A_NUMBER = new Fault("not-a-number", "This must be a number.");
export const AMBIGUOUS_NUMBER = new Fault(
  "ambiguous-number",
  "The comma or point could mark decimals or thousands. Write the number without a thousands separator or three decimals.",
);
const CALENDAR_DATE = new Fault(
  "calendar-date",
  "This is a calendar date. It must be a number of days from the start of the term.",
);

export const name: Cell<string> = (text) => {
  if (Buffer.byteLength(text) > LIMITS.nameBytes) return LONG_NAME;
  return /[\p{Cc}\uFFFD]/u.test(text) ? UNPRINTABLE : text.normalize();
};

/** Text, so `0429` stays `0429`. It sheds what spreadsheets add: `="0429"`, `'0429` and `429.0`. */
export const id: Cell<string> = (cell) => {
  const text = withPlainWidths(cell);
  if (/^\d(?:[.,]\d+e\+?|e\+)\d+$/i.test(text)) return LOST_DIGITS;
  const wrapped = /^(?:="(.+)"|'(\d+)|(\d+)[.,]00?)$/.exec(text);
  const bare = wrapped?.[1] ?? wrapped?.[2] ?? wrapped?.[3] ?? text;
  // No URL can name these, so the student could be neither shown nor erased.
  return /^\.\.?$/.test(bare) ? ONLY_DOTS : name(bare);
};

/** A number with either decimal mark. Where `1,234` could be read two ways, the range decides, or else nobody does. */
export function number(min: number, max: number, { whole = false } = {}): Cell<number> {
  const outside = new Fault("out-of-range", `This must be a ${whole ? "whole " : ""}number from ${min} to ${max}.`);
  return (text) => {
    const readings = readingsOf(text);
    if (readings.length === 0) return NOT_A_NUMBER;
    const possible = readings.filter((value) => value >= min && value <= max && (!whole || Number.isInteger(value)));
    return possible.length > 1 ? AMBIGUOUS_NUMBER : (possible[0] ?? outside);
  };
}

/** The numbers that a text could mean: none, one, or for `1,234` the decimal reading and then the grouped one. */
export function readingsOf(cell: string): number[] {
  if (cell.length > LONGEST_NUMBER) return [];
  const text = withPlainWidths(cell).replace(/^'/, "").replace("−", "-");
  const readings = [];
  if (/^[+-]?(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:e[+-]?\d+)?$/i.test(text)) readings.push(text.replace(",", "."));
  const grouped = /^([+-]?[1-9]\d{0,2}([.,'’\s])\d{3}(?:\2\d{3})*)(?:(?!\2)[.,](\d+))?$/.exec(text);
  if (grouped) readings.push(`${grouped[1]!.replaceAll(grouped[2]!, "")}.${grouped[3] ?? 0}`);
  // Adding zero turns -0 into 0.
  return readings.map((reading) => Number(reading) + 0).filter(Number.isFinite);
}

/** East Asian keyboards type digits and brackets in full width. */
export function withPlainWidths(text: string): string {
  return text.replace(/[\uFF01-\uFF5E]/g, (character) => character.normalize("NFKC"));
}

const outOfHundred = number(0, 100);
export const percentage: Cell<number> = (text) => outOfHundred(text.replace(/\s?%$/, ""));

const dayCount = number(-LIMITS.days, LIMITS.days, { whole: true });
export const day: Cell<number> = (text) => (/^\d+([-/.])\w+\1\d+/.test(text) ? CALENDAR_DATE : dayCount(text));

/** An ISO date, from a cell that is clear on its own. `dateReader` also reads `01/02/2024` where its column is clear. */
export const date: Cell<string> = dateReader([]);

export function oneOf<T>(meanings: Record<string, T>): Cell<T> {
  const known = new Map(Object.entries(meanings).map(([word, meaning]) => [folded(word), meaning]));
  const unknown = new Fault("unknown-value", `This must be one of: ${Object.keys(meanings).join(", ")}.`);
  return (text) => known.get(folded(text)) ?? unknown;
}

const yesOrNo = oneOf({ 0: false, 1: true, false: false, true: true, no: false, yes: true, N: false, Y: true });
export const flag: Cell<boolean> = (text) => yesOrNo(text.replace(/^([01])[.,]0+$/, "$1"));
