import { Fault } from "../problems.ts";
import { date } from "../table/cells.ts";

const EXTENSION = /(?:\.(?:csv|tsv|tab|txt|xls[xm]?|gz|zip))+$/i;
/** What a browser or file manager adds to a second copy. */
const COPY = /(?:\s?\(\d{1,3}\)|[ _-]+copy(?: \d{1,3})?)+$|^copy of /gi;
/** As in `2026-11-02T1148`, `20261102_1148` and `2026-11-02-11-48-00`. */
const STAMP =
  /(?<!\d)(20\d\d)([-_.]?)([01]\d)\2([0-3]\d)(?:[T _-]([0-2]\d)[-_.:]?([0-5]\d)(?:[-_.:]?([0-5]\d))?)?(?!\d)/i;
/** Canvas once stamped files with no year, as in `18_Dec_11_48_Grades-`. */
const YEARLESS_STAMP = /^\d\d_[a-z]{3}_\d\d_\d\d(?=_)/i;
const WEEK = /(?<![a-z\d])(?:week|wk)[ _-]?\d\d?(?![a-z\d])/i;
const WORDING =
  /(?<![\p{L}\d])(?:grades?[ _-]?export|gradebook|grades|marks|bewertungen|fullgc|(?:comma|tab|semicolon|colon)_separated|export)(?![\p{L}\d])|^gc_/giu;

/**
 * What a gradebook's file name says: its course, which stays the same from one week's export to the next, and its time
 * stamp. A stamp has no zone, so it is taken as UTC.
 */
export function nameOfFile(path: string): { course: string; exportedAt: string | null } {
  const base = path.split("/").at(-1)!.normalize().slice(-255).replace(EXTENSION, "").replace(COPY, "");
  const [stamp, year, , month, day, hour = "00", minute = "00", second = "00"] = STAMP.exec(base) ?? [];
  const isoDate = date(`${year}-${month}-${day}`);
  const stamped = !(isoDate instanceof Fault) && Number(hour) < 24;

  const unstamped = (stamped ? base.replace(stamp!, "\0") : base).replace(YEARLESS_STAMP, "\0").replace(WEEK, "\0");
  return {
    course: joined(unstamped.replace(WORDING, "\0")) || joined(unstamped) || "gradebook",
    exportedAt: stamped ? `${isoDate}T${hour}:${minute}:${second}.000Z` : null,
  };
}

/** Closes the gaps where parts were taken out, and the punctuation that stood around them. */
function joined(name: string): string {
  const parts = name.replace(/[([]\0[)\]]/g, "\0").split("\0");
  return parts
    .map((part) => part.replace(/^[\s_.-]+|[\s_.-]+$/g, ""))
    .filter((part) => part !== "")
    .join(" ");
}
