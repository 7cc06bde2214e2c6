import { Fault } from "../problems.ts";
import { dateReader } from "../table/dates.ts";
import { cellAt, type Grid, type Row } from "./grid.ts";
import { readMark } from "./marks.ts";

/** The dates in cells that were written alike. A date only adds to a mark, so a doubtful one is reported and left out. */
export function datesIn(cells: { row: Row | undefined; column: number }[], grid: Grid): (string | null)[] {
  const texts = cells.map(({ row, column }) => cellAt(row, column));
  const read = dateReader(texts);
  return cells.map(({ row, column }, at) => {
    if (texts[at] === "") return null;
    const date = read(texts[at]!);
    if (!(date instanceof Fault)) return date;
    const said = readMark(texts[at]!);
    // A column headed `Submitted` may hold yes and no.
    if (said.status !== "missing" && !("worded" in said)) {
      const leftOut = new Fault(date.rule, `${date.message} It was left out.`);
      grid.findings.warn(leftOut, { row: row!.number, column: grid.headings[column] });
    }
    return null;
  });
}
