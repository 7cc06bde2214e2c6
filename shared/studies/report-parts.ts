/** What the studies' reports have in common. */
import type { Content } from "../reports/html.ts";
import { type Column, caution, list, paragraph } from "../reports/page.ts";

/** Past this many courses or offerings, a report gives tables alone for the rest, so that it stays quick to open. */
export const MOST_DRAWN = 24;

export function numberColumn<Row>(heading: string, cell: (row: Row) => Content): Column<Row> {
  return { heading, cell, numeric: true };
}

export function leftOutNote(reasons: string[]): Content {
  return reasons.length > 0 && caution(["Left out:", list(reasons)]);
}

export function notDrawnNote(count: number): Content {
  return (
    count > MOST_DRAWN &&
    paragraph(`Only the first ${MOST_DRAWN} of ${count} are drawn. Choose others with --courses or --terms.`)
  );
}

export function credit(title: string): Content {
  return paragraph(`The method is that of the paper “${title}”.`);
}
