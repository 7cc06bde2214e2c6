const DAY_MS = 86_400_000;

const MONTHS = "january february march april may june july august september october november december".split(" ");

/** The northern academic year. Where a name is used otherwise, `termStarts` says so. */
const MONTH_OF_SEASON = new Map([
  ["winter", 1],
  ["spring", 2],
  ["summer", 6],
  ["autumn", 9],
  ["fall", 9],
]);
const MONTHS_OF_PARTS = { semester: [9, 2], term: [9, 1, 4], quarter: [9, 1, 4, 6] };
const FIRST_MONTH_OF_ACADEMIC_YEAR = 8;

/** The first of the month that a clear name points to, such as `2014J`, `Fall 2025` or `2025-26 S1`; otherwise null. */
export function startFromName(name: string): string | null {
  const parts = /^(.*?)((?:19|20)\d\d)(?:\s*[-/–_]\s*((?:19|20)?\d\d))?(?!\d)(.*)$/.exec(name.toLowerCase());
  if (parts === null) return null;
  const [, before, first, second, after] = parts;
  const year = Number(first);
  const words = `${before} ${after}`.replace(/[\s,_/-]+/g, " ").trim();

  if (second === undefined) {
    const month = before === "" && /^[a-l]$/.test(words) ? "abcdefghijkl".indexOf(words) + 1 : monthNamed(words);
    return month === undefined ? null : firstOf(year, month);
  }
  if (Number(second) % 100 !== (year + 1) % 100) return null;
  const month = monthNamed(words) ?? monthOfPart(words);
  return month === undefined ? null : firstOf(month < FIRST_MONTH_OF_ACADEMIC_YEAR ? year + 1 : year, month);
}

/** Whole days from one ISO date to another. */
export function daysBetween(from: string, to: string): number {
  return (Date.parse(to) - Date.parse(from)) / DAY_MS;
}

function monthNamed(words: string): number | undefined {
  const word = words.replace(/ (?:semester|term|quarter)$/, "");
  const month = MONTHS.findIndex((full) => word.length >= 3 && full.startsWith(word));
  return month >= 0 ? month + 1 : MONTH_OF_SEASON.get(word);
}

function monthOfPart(words: string): number | undefined {
  const [, unit, number] = /^([a-z]+) ?(\d)$/.exec(words) ?? [];
  const months = Object.entries(MONTHS_OF_PARTS).find(([full]) => unit !== undefined && full.startsWith(unit))?.[1];
  return months?.[Number(number) - 1];
}

function firstOf(year: number, month: number): string {
  return `${year}-${String(month).padStart(2, "0")}-01`;
}
