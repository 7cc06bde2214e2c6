/**
 * The quick way through a click table, which is a hundred times the size of the others. Its cells are short codes and
 * whole numbers, so they are summed straight from the bytes. It gives up at
 * anything else: the table layer then reads the file more slowly, and can name the row.
 */
import { open } from "node:fs/promises";
import type { Activity, Enrolment } from "../../domain/offering.ts";
import { addClicks, addDay } from "../draft.ts";
import { LIMITS } from "../limits.ts";
import { Fault } from "../problems.ts";
import { cellReader } from "../table/records.ts";
import type { Register } from "./register.ts";
import { MOST_CLICKS, type OuladTable, TABLES } from "./tables.ts";

const CHUNK_BYTES = 2 ** 20;
const LF = 0x0a;
const CR = 0x0d;
const QUOTE = 0x22;
const MINUS = 0x2d;
const POINT = 0x2e;
const ZERO = 0x30;
const DELETE = 0x7f;

const KEYS = ["code_module", "code_presentation", "id_student"] as const;

/** `students` is keyed by the three key cells as the file spells them, with their quotation marks and separators. */
type Sums = { rows: number; students: Map<string, Activity> };

/** Positions of columns, and the separator's byte. */
type Layout = { width: number; firstKey: number; date: number; clicks: number; separator: number };

/** Adds a table's clicks to its enrolments and returns its row count. If it gives up, adds nothing and returns null. */
export async function addPlainClicks(table: OuladTable, register: Register): Promise<number | null> {
  const layout = layoutOf(table);
  const sums = layout && (await sumFile(table.file.path, layout));
  if (sums === null) return null;

  const readers = KEYS.map((key) => cellReader(TABLES.studentVle[key]));
  const found: [Enrolment, Activity][] = [];
  for (const [cells, activity] of sums.students) {
    const keys = cells.split(table.separator).map((cell, at) => readers[at]!(cell.replaceAll('"', "")));
    if (keys.some((key) => key instanceof Fault)) return null;
    const [code_module, code_presentation, studentId] = keys as [string, string, string];
    const enrolment = register.find({ code_module, code_presentation })?.enrolments.get(studentId);
    if (enrolment === undefined) return null;
    found.push([enrolment, activity]);
  }
  for (const [enrolment, activity] of found) {
    if (enrolment.activity === null) enrolment.activity = activity;
    else for (const [at, day] of activity.days.entries()) addClicks(enrolment, day, activity.clicks[at]!);
  }
  return sums.rows;
}

function layoutOf({ sheet, headerRow, headings, separator }: OuladTable): Layout | null {
  const firstKey = headings.indexOf(KEYS[0]);
  const isPlain =
    sheet === null &&
    headerRow === 1 &&
    separator.length === 1 &&
    headings.length <= LIMITS.columns &&
    new Set(headings).size === headings.length &&
    KEYS.every((key, at) => headings[firstKey + at] === key);
  const [date, clicks] = [headings.indexOf("date"), headings.indexOf("sum_click")];
  return isPlain ? { width: headings.length, firstKey, date, clicks, separator: separator.charCodeAt(0) } : null;
}

async function sumFile(path: string, layout: Layout): Promise<Sums | null> {
  await using file = await open(path);
  const sums: Sums = { rows: 0, students: new Map() };
  // The next chunk is read, on another core, while this one is summed.
  const buffers = [Buffer.alloc(CHUNK_BYTES + 1), Buffer.alloc(CHUNK_BYTES + 1)];
  const readAt = (position: number) => file.read(buffers.reverse()[0]!, 0, CHUNK_BYTES, position);
  for (let position = 0, next = readAt(0); ; ) {
    let { buffer: bytes, bytesRead } = await next;
    const isLast = bytesRead < CHUNK_BYTES;
    if (isLast) bytes[bytesRead++] = LF;
    const start = position === 0 ? bytes.indexOf(LF) + 1 : 0;
    const end = bytes.lastIndexOf(LF, bytesRead - 1) + 1;
    position += end;
    if (!isLast) next = readAt(position);
    // What looks like the header would hold rows too, if their lines ended in CR alone.
    const isPlain = end > 0 && !bytes.subarray(0, Math.max(0, start - 2)).includes(CR);
    if (!isPlain || !sumRows(bytes, start, end, layout, sums)) return next.then(() => null);
    if (isLast) return sums;
  }
}

/** The rows from `start` to `end`, which follows a line feed. False at the first byte that is out of the ordinary. */
function sumRows(bytes: Buffer, start: number, end: number, layout: Layout, sums: Sums): boolean {
  const { width, firstKey, date, clicks, separator } = layout;
  const lastKey = firstKey + KEYS.length - 1;
  let activity: Activity | undefined;
  let knownFrom = 0;
  let knownTo = 0;

  for (let at = start; at < end; ) {
    if (bytes[at] === LF || bytes[at] === CR) {
      at++;
      continue;
    }
    let keyFrom = 0;
    let keyTo = 0;
    let day = 0;
    let count = 0;
    for (let column = 0; column < width; column++) {
      if (column === firstKey) keyFrom = at;
      const isQuoted = bytes[at] === QUOTE;
      if (isQuoted) at++;
      if (column === date || column === clicks) {
        const isNegative = column === date && bytes[at] === MINUS;
        if (isNegative) at++;
        const from = at;
        let value = 0;
        for (let digit = bytes[at]! - ZERO; digit >= 0 && digit <= 9; digit = bytes[++at]! - ZERO)
          value = value * 10 + digit;
        if (at === from || value > (column === date ? LIMITS.days : MOST_CLICKS)) return false;
        // pandas writes whole numbers as 4.0.
        if (bytes[at] === POINT && bytes[at + 1] === ZERO) at += 2;
        if (column === clicks) count = value;
        else day = isNegative ? 0 - value : value;
      } else {
        for (let byte = bytes[at]!; byte > QUOTE && byte < DELETE && byte !== separator; ) byte = bytes[++at]!;
      }
      if (isQuoted && bytes[at++] !== QUOTE) return false;
      if (column === lastKey) keyTo = at;
      if (column === width - 1 && bytes[at] === CR) at++;
      if (bytes[at++] !== (column === width - 1 ? LF : separator)) return false;
    }

    // A student's rows mostly come in runs, and comparing bytes is far cheaper than making a string.
    let same = keyTo - keyFrom === knownTo - knownFrom ? keyTo - keyFrom : -1;
    while (same > 0 && bytes[keyFrom + same - 1] === bytes[knownFrom + same - 1]) same--;
    if (same !== 0) {
      const key = bytes.toString("latin1", keyFrom, keyTo);
      activity = sums.students.get(key);
      if (activity === undefined) {
        activity = { days: [], clicks: [] };
        sums.students.set(key, activity);
      }
      knownFrom = keyFrom;
      knownTo = keyTo;
    }
    addDay(activity!, day, count);
    sums.rows++;
  }
  return true;
}
