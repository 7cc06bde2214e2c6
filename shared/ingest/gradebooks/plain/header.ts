import { columnNamed } from "../choices.ts";
import { type Header, headerOf } from "../grid.ts";
import { isPersonKey } from "../headings.ts";
import { readMark } from "../marks.ts";
import type { GradebookOptions } from "../options.ts";
import { senseOf } from "./vocabulary.ts";

/**
 * The header of a typed table: the first row that is about as full as any and names a student's column, a column in the
 * options, or else a kind of work. Titles, notes and the names of groups of columns lie above it.
 */
export function plainHeaderOf(head: string[][], { id, marks = [] }: GradebookOptions): Header | null {
  const counts = head.map((cells) => cells.filter((cell) => cell.trim() !== "").length);
  const fullest = Math.max(0, ...counts);
  const named = [...(id === undefined ? [] : [id]), ...marks];

  let fallback: Header | null = null;
  for (const [at, cells] of head.entries()) {
    if (counts[at] === 0) continue;
    const header = withLowerHalf(headerOf(cells, at + 1), head[at + 1] ?? []);
    const headings = header.headings.filter((heading) => heading !== "");
    const numbers = headings.filter(isNumber).length;
    const isFull = 2 * headings.length > fullest;
    // As in `Name:, Biology`.
    const isCaption = headings.length <= 2 && fullest > 2 && /:$|^#/.test(headings[0] ?? "");

    if (isFull && !isCaption) {
      if (header.keys.some(isPersonKey) || named.some((name) => columnNamed(header, name) !== undefined)) return header;
      if (numbers === 0 && (named.length > 0 || headings.some((heading) => senseOf(heading) === "work"))) {
        if (fallback === null || headings.length > fallback.headings.filter(Boolean).length) fallback = header;
      }
    }
    // The marks have begun.
    if (fallback !== null && numbers > 0) break;
  }
  return fallback;
}

function isNumber(cell: string): boolean {
  const mark = readMark(cell);
  return mark.status === "scored" && !mark.worded;
}

/** A header of merged cells has `ID` and `Quizzes` on one row, and below them a blank, `Quiz 1` and `Quiz 2`. */
function withLowerHalf(upper: Header, cells: string[]): Header {
  if (!upper.keys.some(isPersonKey) || !upper.headings.includes("")) return upper;
  const { headings: lower } = headerOf(cells, upper.row + 1);
  const isTitle = (heading: string) => readMark(heading).status === "unreadable";
  const continues =
    upper.keys.every((key, column) => !isPersonKey(key) || !lower[column]) &&
    upper.headings.some((heading, column) => heading === "" && isTitle(lower[column] ?? ""));
  if (!continues) return upper;
  const merged = upper.headings.map((heading, column) => (isTitle(lower[column] ?? "") ? lower[column]! : heading));
  return headerOf(merged, upper.row + 1);
}
