import { Fault } from "../problems.ts";

/** Workbooks and gradebooks are held in memory whole, unlike the tables that are streamed. */
export const MOST_CELLS = 10_000_000;

export const TOO_MANY_CELLS = new Fault(
  "limit",
  `A gradebook or workbook may have at most ${MOST_CELLS} cells, blank ones included. Split it, or clear stray cells.`,
);
