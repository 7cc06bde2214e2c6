import { Fault } from "../problems.ts";
import { AMBIGUOUS_NUMBER, NOT_A_NUMBER, readingsOf } from "../table/cells.ts";
import type { Grid, Row } from "./grid.ts";
import { readMark } from "./marks.ts";

const decimalMarks = new WeakMap<Grid, string | null>();

/**
 * Settles a number such as `1,234` by the decimal mark that the rest of the file uses, and by `most`, the largest that
 * it could be. Where those disagree or say nothing, it is refused.
 */
export function settle(text: string, readings: number[], grid: Grid, most = Infinity): number | Fault {
  const [decimal, grouped] = readings as [number, number?];
  if (grouped === undefined) return decimal;
  if (!decimalMarks.has(grid)) decimalMarks.set(grid, decimalMarkOf(grid));
  const mark = decimalMarks.get(grid);

  const fits = Math.abs(grouped) <= most;
  if (mark) return text.includes(mark) ? decimal : fits ? grouped : AMBIGUOUS_NUMBER;
  // Where commas separate cells, a point marks decimals unless a cell shows otherwise.
  return !fits || (text.includes(".") && grid.separator.startsWith(",")) ? decimal : AMBIGUOUS_NUMBER;
}

function decimalMarkOf({ rows }: Grid): string | null {
  const marks = new Set<string>();
  for (const { cells } of rows) {
    for (const cell of cells) {
      const [, number, mark] = /^([-\d.,]{1,20}([.,])(?:\d\d?|\d{4,12})|0([.,])\d{3})\s?%?$/.exec(cell) ?? [];
      if (number !== undefined && readingsOf(number).length === 1) marks.add(mark ?? number[1]!);
    }
  }
  return marks.size === 1 ? [...marks][0]! : null;
}

/** A maximum or a weight, as in `20`, `/20`, `20 pts` or `15%`. Null when blank, or reported as wrong. */
export function amountIn(text: string, grid: Grid, row: Pick<Row, "number">, column: number): number | null {
  const mark = readMark(text.replace(/^(?:\/|out of)\s*/i, ""));
  if (mark.status === "missing") return null;
  const amount = mark.status === "scored" && !mark.worded ? settle(text, mark.readings, grid) : NOT_A_NUMBER;
  if (!(amount instanceof Fault) && amount >= 0) return amount;
  const fault = amount instanceof Fault ? amount : new Fault("out-of-range", "This must not be negative.");
  grid.findings.error(fault, { row: row.number, column: grid.headings[column] });
  return null;
}

/** Drops the noise that binary arithmetic leaves, as in 41.49999999999999. */
export function tidy(value: number): number {
  return Number(value.toPrecision(12));
}
