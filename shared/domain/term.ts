const DAY_MS = 86_400_000;

/** The term of a gradebook that names none. It has no place in the calendar, and follows all others. */
export const CURRENT_TERM = "current";

/** A term's extent. From `closingDay` on, an export may well be its final one. */
export type Span = { start: string; closingDay: number; lengthDays: number };

type Shape = Omit<Span, "start"> & { month: number };

const MONTHS = "january february march april may june july august september october november december".split(" ");

/** The northern academic year. Where a name is used otherwise, a calendar says so. */
const WINTER = { month: 1, closingDay: 68, lengthDays: 120 };
const SPRING = { month: 2, closingDay: 83, lengthDays: 150 };
const SUMMER = { month: 6, closingDay: 54, lengthDays: 92 };
const AUTUMN = { month: 9, closingDay: 91, lengthDays: 122 };
const AFTER_EASTER = { month: 4, closingDay: 61, lengthDays: 122 };
const ACADEMIC_YEAR = { month: 9, closingDay: 242, lengthDays: 334 };
const CALENDAR_YEAR = { month: 1, closingDay: 304, lengthDays: 365 };
/** A course that is named for its first month, as OULAD's are, may last nine. */
const FROM_A_MONTH = { closingDay: 210, lengthDays: 270 };

const SEASONS = { winter: WINTER, spring: SPRING, summer: SUMMER, autumn: AUTUMN, fall: AUTUMN };
const PARTS = {
  semester: [{ ...AUTUMN, lengthDays: 153 }, SPRING],
  term: [AUTUMN, WINTER, AFTER_EASTER],
  quarter: [AUTUMN, WINTER, AFTER_EASTER, SUMMER],
};
const FIRST_MONTH_OF_ACADEMIC_YEAR = 8;

/** What a clear name, such as `2014J`, `Fall 2025` or `2025-26 S1`, usually means; otherwise null. */
export function spanFromName(name: string): Span | null {
  const inFull = name.toLowerCase().replace(/^(fall|autumn|spring|summer|winter)[ _-]?'?([1-3]\d)$/, "$1 20$2");
  const parts = /^(.*?)((?:19|20)\d\d)(?:\s*[-/–_]\s*((?:19|20)?\d\d))?(?!\d)(.*)$/.exec(inFull);
  if (parts === null) return null;
  const [, before, first, second, after] = parts;
  const year = Number(first);
  const words = `${before} ${after}`.replace(/[\s,_/-]+/g, " ").trim();

  if (second === undefined) {
    if (words === "") return spanOf(year, CALENDAR_YEAR);
    const lettered = before === "" && /^[a-l]$/.test(words);
    const shape = lettered ? { ...FROM_A_MONTH, month: "abcdefghijkl".indexOf(words) + 1 } : shapeNamed(words);
    return shape === undefined ? null : spanOf(year, shape);
  }
  if (Number(second) % 100 !== (year + 1) % 100) return null;
  const shape = words === "" ? ACADEMIC_YEAR : (shapeNamed(words) ?? shapeOfPart(words));
  return shape === undefined ? null : spanOf(shape.month < FIRST_MONTH_OF_ACADEMIC_YEAR ? year + 1 : year, shape);
}

export function startFromName(name: string): string | null {
  return spanFromName(name)?.start ?? null;
}

/** The same for every spelling of one term: `Fall 2025`, `2025 autumn` and `2025FA`. */
export function termKey(name: string): string {
  const span = spanFromName(name);
  return span === null ? nameKey(name) : `${span.start}_${span.lengthDays}`;
}

/** The same for `BIO 101`, `bio-101` and `BIO101`. A gap between two digits counts. */
export function nameKey(name: string): string {
  return name
    .normalize()
    .toLowerCase()
    .replace(/[\s_-]+/g, " ")
    .replace(/(?<!\d) | (?!\d)/g, "");
}

/** Whole days from one ISO date to another. */
export function daysBetween(from: string, to: string): number {
  return (Date.parse(to) - Date.parse(from)) / DAY_MS;
}

export function addDays(date: string, days: number): string {
  return dateOf(new Date(Date.parse(date) + days * DAY_MS).toISOString());
}

export function dateOf(instant: string): string {
  return instant.slice(0, 10);
}

/** Of ISO dates or instants. Empty if there are none. */
export function latestOf(times: string[]): string {
  return times.toSorted().at(-1) ?? "";
}

function shapeNamed(words: string): Shape | undefined {
  const word = words.replace(/ (?:semester|term|quarter)$/, "");
  const month = MONTHS.findIndex((full) => word.length >= 3 && full.startsWith(word));
  if (month >= 0) return { ...FROM_A_MONTH, month: month + 1 };
  return Object.entries(SEASONS).find(([full]) => word.length >= 2 && full.startsWith(word))?.[1];
}

function shapeOfPart(words: string): Shape | undefined {
  const [, unit, number] = /^([a-z]+) ?(\d)$/.exec(words) ?? [];
  const shapes = Object.entries(PARTS).find(([full]) => unit !== undefined && full.startsWith(unit))?.[1];
  return shapes?.[Number(number) - 1];
}

function spanOf(year: number, { month, ...days }: Shape): Span {
  return { start: `${year}-${String(month).padStart(2, "0")}-01`, ...days };
}
