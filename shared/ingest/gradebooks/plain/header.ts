import { columnsNamed } from "../choices.ts";
import { type Header, headerOf } from "../grid.ts";
import { isPersonKey } from "../headings.ts";
import { readMark } from "../marks.ts";
import type { GradebookOptions } from "../options.ts";
import { senseOf } from "./vocabulary.ts";

/**
 * The header of a typed table: before the marks begin, the fullest row that names a student's column, a column in the
 * options or a kind of work. Titles, notes and the names of groups of columns lie above it.
 */
export function plainHeaderOf(head: string[][], { id, marks = [] }: GradebookOptions): Header | null {
  const countOf = (cells: string[]) => cells.filter((cell) => cell.trim() !== "").length;
  const fullest = Math.max(0, ...head.map(countOf));
  const named = [id, ...marks];

  let best: { header: Header; sure: boolean; count: number } | undefined;
  for (const [at, cells] of head.entries()) {
    const hasNumbers = cells.some((cell) => isNumber(cell.trim()));
    if (best !== undefined && hasNumbers && countOf(cells) <= best.header.headings.length) break;
    const header = withLowerHalf(headerOf(cells, at + 1), head[at + 1] ?? []);
    const count = countOf(header.headings);
    const sure = header.keys.some(isPersonKey) || columnsNamed(header, named).length > 0;
    const likely = !hasNumbers && (named.some(Boolean) || header.headings.some((text) => senseOf(text) === "work"));
    // The corner above the students is often left blank.
    if (2 * (count + Number(header.headings[0] === "")) <= fullest || !(sure || likely)) continue;
    // A row of words below a sure header is a student's, however full.
    if (best === undefined || (sure === best.sure ? count > best.count : sure)) best = { header, sure, count };
  }
  return best?.header ?? null;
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
