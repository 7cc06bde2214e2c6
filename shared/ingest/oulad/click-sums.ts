/** Sums a click table's rows straight from its bytes. */
import { once } from "node:events";
import { open } from "node:fs/promises";
import { availableParallelism } from "node:os";
import { extname } from "node:path";
import { Worker } from "node:worker_threads";
import type { Activity } from "../../domain/offering.ts";
import { addDay } from "../draft.ts";
import { LIMITS } from "../limits.ts";

/** A smaller table is summed before a thread would have started. */
export const SPLIT_ABOVE_BYTES = 32 * 2 ** 20;
const CHUNK_BYTES = 2 ** 20;
const LF = 0x0a;
const CR = 0x0d;
const QUOTE = 0x22;
const MINUS = 0x2d;
const POINT = 0x2e;
const ZERO = 0x30;
const DELETE = 0x7f;

/** `students` is keyed by the three key cells as the file spells them, with their quotation marks and separators. */
export type Sums = { rows: number; students: Map<string, Activity> };

/** Positions of columns, the separator's byte, and the largest count that is ordinary. */
export type Layout = {
  width: number;
  firstKey: number;
  lastKey: number;
  mostClicks: number;
  date: number;
  clicks: number;
  separator: number;
};

/** Whole lines of a file, from one byte up to another. */
export type Stretch = { path: string; layout: Layout; from: number; to: number };

/** The sums of the whole file or, if it is large, of each half. Null if anything in it is out of the ordinary. */
export async function sumFile(path: string, layout: Layout): Promise<Sums[] | null> {
  await using file = await open(path);
  const { size } = await file.stat();
  const isSplit = size > SPLIT_ABOVE_BYTES && availableParallelism() > 1;
  const middle = Math.floor(size / 2);
  const lineEnd = isSplit ? (await file.read({ position: middle })).buffer.indexOf(LF) : -1;
  const to = lineEnd < 0 ? size : middle + lineEnd + 1;
  const halves = await Promise.all([
    ...(to < size ? [sumBeside({ path, layout, from: to, to: size })] : []),
    sumStretch({ path, layout, from: 0, to }),
  ]);
  return halves.includes(null) ? null : (halves.reverse() as Sums[]);
}

async function sumBeside(workerData: Stretch): Promise<Sums | null> {
  const worker = new Worker(new URL(`./clicks-thread${extname(import.meta.url)}`, import.meta.url), { workerData });
  return (await once(worker, "message"))[0];
}

export async function sumStretch({ path, layout, from, to }: Stretch): Promise<Sums | null> {
  await using file = await open(path);
  const sums: Sums = { rows: 0, students: new Map() };
  const bytes = Buffer.alloc(CHUNK_BYTES + 1);
  for (let position = from; ; ) {
    let { bytesRead } = await file.read(bytes, 0, Math.min(CHUNK_BYTES, to - position), position);
    const isLast = bytesRead < CHUNK_BYTES;
    if (isLast) bytes[bytesRead++] = LF;
    const start = position === 0 ? bytes.indexOf(LF) + 1 : 0;
    const end = bytes.lastIndexOf(LF, bytesRead - 1) + 1;
    // What looks like the header would hold rows too, if their lines ended in CR alone.
    if (bytes.subarray(0, Math.max(0, start - 2)).includes(CR)) return null;
    if (end === 0 || !sumRows(bytes, start, end, layout, sums)) return null;
    if (isLast) return sums;
    position += end;
  }
}

/** The rows from `start` to `end`, which follows a line feed. False at the first byte that is out of the ordinary. */
function sumRows(bytes: Buffer, start: number, end: number, layout: Layout, sums: Sums): boolean {
  const { width, firstKey, lastKey, date, clicks, mostClicks, separator } = layout;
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
        if (at === from || value > (column === date ? LIMITS.days : mostClicks)) return false;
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
