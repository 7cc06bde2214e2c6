/** What the name of a folder, file or sheet says of its course, term and date. */
import { spanFromName } from "../domain/term.ts";

/** Names that say what a file or folder holds, and not for which course or term. */
const GENERIC =
  /^(?:(?:all|weekly|current|lms|canvas|moodle|blackboard|brightspace|gradescope|classroom|oneroster|grade ?books?|grades|marks|exports?|uploads?|downloads?|data|files|courses|(?:week|wk|section) ?\d+|\d{1,2}) ?)*$/i;
const DATED = /^\d{4}-\d\d-\d\d(?=$|[ _T])/;
const COURSE_CODE = /^[A-Z]{2,5}[ _-]?\d{3,4}[A-Z]?$/;

const GAP = "[ _-]?";
const SEASON = "(?:fall|autumn|spring|summer|winter)";
const YEARS = "20\\d\\d[-–_](?:20)?\\d\\d";
const PART = `(?:(?:s|sem|semester|t|term|q|quarter)${GAP}\\d|${SEASON})`;
/** The surest first. A year by itself, or with one letter, may be a course's number, as in `MATH 2010B`. */
const TERMS_WITHIN = [
  `${YEARS}${GAP}${PART}|${PART}${GAP}${YEARS}`,
  `${SEASON}${GAP}(?:20\\d\\d|'?[1-3]\\d)`,
  `(?<!^\\p{L}{2,4}[ _-])20\\d\\d${GAP}(?:${SEASON}|fa|sp|su|wi)`,
  `(?<!^\\p{L}{2,4}[ _-])${YEARS}(?![-_]\\d)`,
].map((pattern) => new RegExp(`[([]?(?<![\\p{L}\\d])(${pattern})(?![\\p{L}\\d])[)\\]]?`, "iu"));

const UNIT = "(?:term|semester|sem|trimester|quarter|year)";
/** Such as `Term A`, `Michaelmas 2024`, `202410`, `AY24-25` and `last year`. */
const UNCLEAR_TERM = new RegExp(
  [
    `\\b(?:term|semester|sem|trimester)(?: ?\\d| [a-d]| one| two| three)\\b`,
    `\\b(?:last|previous|prior) ${UNIT}|^past\\b`,
    "\\b(?:michaelmas|hilary|trinity|lent|easter|epiphany|candlemas|martinmas)\\b",
    "^20\\d{4}$|^(?:ay|sy|ws|ss|wise|sose|fa|sp|su|wi) ?(?:20)?\\d\\d\\b|^2\\d 2\\d$",
    "^(?:[stq]\\d 20\\d\\d|20\\d\\d [stq]?\\d)$",
  ].join("|"),
  "i",
);

export function isGeneric(name: string): boolean {
  return GENERIC.test(spaced(name));
}

/** The date that starts a folder's name. */
export function dateStarting(name: string): string | undefined {
  return DATED.exec(name)?.[0];
}

/** The term in `BIO101 Fall 2025` or `Fall 2025 final grades`, and the rest of the name. */
export function termWithin(name: string): { term: string; rest: string } | undefined {
  for (const pattern of TERMS_WITHIN) {
    const [found, term] = pattern.exec(name) ?? [];
    if (term === undefined || spanFromName(term) === null) continue;
    const sides = name.split(found!).map((side) => side.replace(/^[\s_.,-]+|[\s_.,-]+$/g, ""));
    return { term, rest: sides.join(" ").trim() };
  }
  return undefined;
}

/** The term that two folders name together, as `2025/Fall` and `2025-26/Term 1` do. */
export function termAcross(path: string[]): string | undefined {
  const pairs = path.slice(1).map((inner, at) => `${path[at]} ${inner}`);
  return pairs.find((pair) => termWithin(pair)?.rest === "");
}

/** Whether it is a term's name, though it may not say when the term was. */
export function soundsLikeTerm(name: string): boolean {
  return spanFromName(name) !== null || termWithin(name) !== undefined || UNCLEAR_TERM.test(spaced(name));
}

export function isCourseCode(name: string): boolean {
  return COURSE_CODE.test(name) && !soundsLikeTerm(name) && !isGeneric(name);
}

/** An export's one folder is often called anything at all, so its name is kept only if it is a term, a date or a course. */
export function tellingName(folder: string): string {
  return soundsLikeTerm(folder) || dateStarting(folder) || isCourseCode(folder) ? folder : "";
}

function spaced(name: string): string {
  return name.replace(/[\s_-]+/g, " ");
}
