import { Fault } from "../problems.ts";
import { date } from "../table/cells.ts";
import { dateReader } from "../table/dates.ts";

const EXTENSION = /(?:\.(?:csv|tsv|tab|txt|xls[xm]?|gz|zip))+$/i;
/** What a browser, a file manager or a person adds to a second copy. */
const COPY = /(?:\s?\(\d{1,3}\)|[ _-]+(?:copy(?: \d{1,3})?|v\d\d?|updated|corrected|revised))+$|^copy of /gi;
/** As in `2026-11-02T1148`, `20261102_1148` and `2026-11-02-11-48-00`. */
const STAMP =
  /(?<!\d)(20\d\d)([-_.]?)([01]\d)\2([0-3]\d)(?:[T _-]([0-2]\d)[-_.:]?([0-5]\d)(?:[-_.:]?([0-5]\d))?)?(?!\d)/i;
/** Canvas once stamped files with no year, as in `18_Dec_11_48_Grades-`. */
const YEARLESS_STAMP = /^\d\d_[a-z]{3}_\d\d_\d\d(?=_)/i;
const MONTH =
  "(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)";
const DAY = "[0-3]?\\d(?:st|nd|rd|th)?";
/** As in `12.10.2026`, `10-05-2026`, `Oct 12 2026` and `5 Oct`. */
const TYPED_DATE = [
  `${DAY}([-_.])${DAY}\\1(?:20\\d\\d)`,
  `${MONTH}[ _-]?${DAY}(?:,?[ _-]20\\d\\d)?`,
  `${DAY}[ _-]?${MONTH}(?:[ _-]?20\\d\\d)?`,
].map((pattern) => new RegExp(`(?<![\\p{L}\\d])${pattern}(?![\\p{L}\\d])`, "iu"));
const WEEK = /(?<![a-z\d])(?:week|wk)[ _-]?\d\d?(?![a-z\d])/i;
const WORDING =
  /(?<![\p{L}\d])(?:grades?[ _-]?export|(?:final[ _-])?(?:gradebook|grades|marks)|bewertungen|fullgc|(?:comma|tab|semicolon|colon)_separated|export)(?![\p{L}\d])|^gc_/giu;

/**
 * What a gradebook's file name says: its course, which stays the same from one week's export to the next, and its time
 * stamp. A stamp has no zone, so it is taken as UTC.
 */
export function nameOfFile(path: string): { course: string; exportedAt: string | null } {
  const base = path.split("/").at(-1)!.normalize().slice(-255).replace(EXTENSION, "").replace(COPY, "");
  const bare = base.replace(YEARLESS_STAMP, "\0").replace(WEEK, "\0");
  const stamp = stampIn(bare) ?? typedDateIn(bare);
  const unstamped = stamp ? bare.replace(stamp.text, "\0") : bare;
  return {
    course: joined(unstamped.replace(WORDING, "\0")) || joined(unstamped) || "gradebook",
    exportedAt: stamp?.at ?? null,
  };
}

type Stamp = { text: string; at: string | null };

function stampIn(name: string): Stamp | null {
  const [text, year, , month, day, hour = "00", minute = "00", second = "00"] = STAMP.exec(name) ?? [];
  const isoDate = date(`${year}-${month}-${day}`);
  if (isoDate instanceof Fault || Number(hour) > 23) return null;
  return { text: text!, at: `${isoDate}T${hour}:${minute}:${second}.000Z` };
}

/** In one series, `10-13-2026` is plain and `10-06-2026` is not, so neither dates its file: they would be misordered. */
function typedDateIn(name: string): Stamp | null {
  const [text] = TYPED_DATE.flatMap((pattern) => pattern.exec(name)?.[0] ?? []);
  if (text === undefined) return null;
  const isoDate = /^[\d_-]+$/.test(text) ? null : dateReader([])(text.replaceAll("_", " "));
  return { text, at: typeof isoDate === "string" ? `${isoDate}T00:00:00.000Z` : null };
}

/** Closes the gaps where parts were taken out, and the punctuation that stood around them. */
function joined(name: string): string {
  const parts = name.replace(/[([]\0[)\]]/g, "\0").split("\0");
  return parts
    .map((part) => part.replace(/^[\s_.-]+|[\s_.-]+$/g, ""))
    .filter((part) => part !== "")
    .join(" ");
}
