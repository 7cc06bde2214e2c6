import { readingsOf } from "../table/cells.ts";
import { monthNamed } from "../table/dates.ts";

export type Unscored = "missing" | "pending" | "excused";

/**
 * What a mark's cell says. `readings` has two numbers where the text could be read two ways. `outOf` is the scale that
 * the cell itself gives: 100 for `83 %`, 10 for `7/10`. `worded` marks stand for a share out of 100.
 */
export type MarkCell =
  | { status: "scored"; readings: number[]; outOf: number | null; worded?: "letter" | "verdict" }
  | { status: Unscored }
  | { status: "date" | "unreadable" };

const LONGEST_MARK = 60;
/** Keeps every sum and product of marks finite. */
const LARGEST_MARK = 1e15;

/** What teachers write beside a mark, as in `62*`, `58 (late)` and `85 (B)`. */
const ASIDE = /(?<=[\d%])(?: ?\*{1,2}| ?\([a-z][a-z +-]*\)| late)$/;

/** The middle of each band of the usual American scale. Only their order is sure to hold elsewhere. */
const LETTERS = { a: 95, b: 85, c: 75, d: 65, e: 55, f: 40 };
const STEPS = { "": 0, "+": 3, "*": 3, "-": -3, "−": -3, "–": -3 };

const UNSCORED: Record<Unscored, string> = {
  missing:
    "|-|--|–|—|.|?|na|n/a|#n/a|null|nan|none|\\n|missing|absent|abs|ns|dns|not submitted|no submission|nhi|not handed in|not turned in|not done",
  pending: "pending|submitted|needs grading|needs marking|in progress|ungraded|unmarked|not graded|not marked|tbd",
  excused: "ex|exc|excused|exempt|exempted|waived",
};
const VERDICTS = {
  100: "pass|passed|complete|completed|done|yes|y|true|✓|✔",
  0: "fail|failed|incomplete|no|n|false|✗",
};

const WORDS = new Map<string, MarkCell>();
for (const [status, words] of Object.entries(UNSCORED)) {
  for (const word of words.split("|")) WORDS.set(word, { status: status as Unscored });
}
for (const [share, words] of Object.entries(VERDICTS)) {
  for (const word of words.split("|")) WORDS.set(word, worded(Number(share), "verdict"));
}
for (const [letter, share] of Object.entries(LETTERS)) {
  for (const [sign, step] of Object.entries(STEPS)) WORDS.set(letter + sign, worded(share + step, "letter"));
}

function worded(share: number, kind: "letter" | "verdict"): MarkCell {
  return { status: "scored", readings: [share], outOf: 100, worded: kind };
}

export function readMark(text: string): MarkCell {
  if (text.length > LONGEST_MARK) return { status: "unreadable" };
  // Nearly every cell is blank or a short number, so it is spared the patterns below.
  if (text === "") return { status: "missing" };
  if (/^\d{1,9}(?:\.\d\d?)?$/.test(text)) return { status: "scored", readings: [Number(text)], outOf: null };
  const lower = text.toLowerCase().replace(/\s+/g, " ");
  const word = WORDS.get(lower);
  if (word !== undefined) return word;

  const [, amount, percent, scale] = /^(.*?) ?(?:([%％])|(?:\/|out of) ?([^/]+)|pts?|points?|marks?)?$/.exec(
    lower.replace(ASIDE, ""),
  )!;
  const readings = readingsOf(amount!).filter((value) => Math.abs(value) < LARGEST_MARK);
  const scales = scale === undefined ? [percent ? 100 : null] : readingsOf(scale).filter((value) => value >= 1);
  if (readings.length > 0 && scales.length === 1) return { status: "scored", readings, outOf: scales[0]! };
  return { status: isDate(lower) ? "date" : "unreadable" };
}

/** What a spreadsheet makes of `7/10` or `7.10`. */
function isDate(text: string): boolean {
  const [, after, before] = /^\d\d?[-. ]+(\p{L}{3,4})\b|^(\p{L}{3})[- ]\d\d?$/u.exec(text) ?? [];
  return monthNamed(after ?? before ?? "") > 0 || /^\d{1,4}([-/.])\d\d?\1\d{1,4}\b/.test(text);
}
