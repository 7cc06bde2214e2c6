import { Fault } from "../problems.ts";

const NOT_A_DATE = new Fault("not-a-date", "This must be a date with its year, such as 2026-10-31.");
const AMBIGUOUS_DATE = new Fault(
  "ambiguous-date",
  "The day and the month could be either way round. Write the date as year-month-day, such as 2026-10-31.",
);

const LONGEST_DATE = 60;
const DAY_MS = 86_400_000;
/** Spreadsheets count days from here. */
const SERIAL_EPOCH = Date.UTC(1899, 11, 30);

/** How each month begins in English, Spanish, French and German. */
const MONTHS = [
  /^(?:jan|ene)/,
  /^f[eé][bv]/,
  /^m[aä]r/,
  /^a[pbv]r/,
  /^ma[yi]/,
  /^ju(?:n|in)/,
  /^ju(?:l|il)/,
  /^a(?:ug|go|o[uû])/,
  /^sep/,
  /^o[ck]t/,
  /^nov/,
  /^d[eéi][cz]/,
];
const YEAR_FIRST = /^(\d{4})([-/.])(\d\d?)\2(\d\d?)(?!\d)/;
const YEAR_LAST = /^(\d\d?)([-/.])(\d\d?)\2(\d{4}|\d\d)(?!\d)/;
const DAY_THEN_NAME =
  /^(?:\p{L}+,? )?(\d\d?)(?:st|nd|rd|th)?[-. ]+(?:de )?(\p{L}+)[-., ]+(?:de )?(\d{4}|\d\d)(?![\d:])/u;
const NAME_THEN_DAY = /^(?:\p{L}+,? )?(\p{L}+)[-. ]+(\d\d?)(?:st|nd|rd|th)?[-, ]+(\d{4}|\d\d)(?![\d:])/u;

/** Reads the cells of a column as ISO dates, less any time. One clear date settles the order of day and month for all. */
export function dateReader(column: Iterable<string>): (text: string) => string | Fault {
  const orders = new Set<"day" | "month">();
  for (const text of column) {
    const [, first, , second] = YEAR_LAST.exec(text.trim()) ?? [];
    if (Number(first) > 12) orders.add("day");
    if (Number(second) > 12) orders.add("month");
  }
  const [order] = orders.size === 1 ? orders : [];
  return (text) => (text.length > LONGEST_DATE ? NOT_A_DATE : dateIn(text.toLowerCase().replace(/\s+/g, " "), order));
}

function dateIn(text: string, order: "day" | "month" | undefined): string | Fault {
  let parts = YEAR_FIRST.exec(text);
  if (parts) return isoDate(parts[1]!, Number(parts[3]), Number(parts[4]));

  parts = YEAR_LAST.exec(text);
  if (parts) {
    const [first, second] = [Number(parts[1]), Number(parts[3])];
    const clear = first > 12 || first === second || parts[2] === "." ? "day" : second > 12 ? "month" : order;
    if (clear === undefined) return AMBIGUOUS_DATE;
    return clear === "day" ? isoDate(parts[4]!, second, first) : isoDate(parts[4]!, first, second);
  }

  parts = DAY_THEN_NAME.exec(text);
  if (parts) return isoDate(parts[3]!, monthNamed(parts[2]!), Number(parts[1]));
  parts = NAME_THEN_DAY.exec(text);
  if (parts) return isoDate(parts[3]!, monthNamed(parts[1]!), Number(parts[2]));

  // From 1982 to 2064: a date whose cell has lost its format.
  const serial = /^([3-5]\d{4})(?:[.,]\d+)?$/.exec(text)?.[1];
  return serial ? new Date(SERIAL_EPOCH + Number(serial) * DAY_MS).toISOString().slice(0, 10) : NOT_A_DATE;
}

/** From 1, or 0 if it names none. */
export function monthNamed(word: string): number {
  return MONTHS.findIndex((month) => month.test(word)) + 1;
}

function isoDate(year: string, month: number, day: number): string | Fault {
  const date = new Date(Date.UTC(Number(year.padStart(4, "20")), month - 1, day));
  return date.getUTCMonth() === month - 1 && date.getUTCDate() === day ? date.toISOString().slice(0, 10) : NOT_A_DATE;
}
