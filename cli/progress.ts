import { writeSync } from "node:fs";
import { isatty } from "node:tty";
import { printable } from "./printable.ts";

const STDERR = 2;
const onTerminal = isatty(STDERR);
/** A terminal rewrites one line; a log keeps them all, so it gets fewer. */
const PAUSE_MS = onTerminal ? 50 : 400;
const CLEAR_LINE = "\r\x1b[K";
const TERMINAL_COLUMNS = 78;

let shownAt = -Infinity;

/** Writes to the descriptor itself, so that it shows from any thread, however busy the main one is. */
export function progress(message: string): void {
  if (performance.now() - shownAt < PAUSE_MS) return;
  shownAt = performance.now();
  const text = printable(message);
  write(onTerminal ? CLEAR_LINE + text.slice(0, TERMINAL_COLUMNS) : `${text}\n`);
}

export function endProgress(): void {
  if (onTerminal) write(CLEAR_LINE);
}

function write(text: string): void {
  try {
    writeSync(STDERR, text);
  } catch {
    // A full or closed pipe must not fail the work that is being reported on.
  }
}
