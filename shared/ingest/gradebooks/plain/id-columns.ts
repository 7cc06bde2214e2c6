import { columnNamed, columnsNamed, reportAbsent } from "../choices.ts";
import { columnsWhere, filledCells, type Grid } from "../grid.ts";
import { idRank, isEmailKey, isNameKey } from "../headings.ts";
import { idColumns } from "../ids.ts";
import { readMark } from "../marks.ts";
import type { GradebookOptions } from "../options.ts";
import { senseOf } from "./vocabulary.ts";

/** Such as `s1024` or `A-0429`, or a number too long to be a mark. A name has spaces, or no digit. */
const CODE = /^(?:(?=.*\d)(?=.*\p{L})[\p{L}\d/_-]{2,30}|\d{5,}|0\d{2,}|\d[.,]\d+e\+\d\d)$/iu;
const EMAIL = /^[^\s@]{1,64}@[^\s@]{1,255}$/;
/** Leaves room for a row of averages or maxima, whose label stands in the id's place. */
const MOSTLY = 0.6;

/** The columns that could hold student ids, the best first. A name is never one, and an email comes last. */
export function idColumnsOf(grid: Grid, { id, marks = [], final, section }: GradebookOptions): number[] {
  if (id !== undefined) {
    const column = columnNamed(grid, id);
    if (column === undefined) reportAbsent("id", id, grid);
    return column === undefined ? [] : [column];
  }
  const taken = new Set(columnsNamed(grid, [...marks, final, section]));
  const usable = (column: number) => !taken.has(column) && grid.rows.some(({ cells }) => cells[column] !== "");
  const where = (test: (key: string, cells: string[], column: number) => boolean) =>
    columnsWhere(grid, (key, column) => usable(column) && test(key, filledCells(grid.rows, column), column));
  const mostly = (cells: string[], pattern: RegExp) =>
    cells.filter((cell) => cell.length < 320 && pattern.test(cell)).length >= MOSTLY * cells.length;

  const headed = idColumns(grid).filter((column) => idRank(grid.keys[column]!) >= 0 && usable(column));
  // A column headed `Student` holds names or ids.
  const numbered = where((key, cells) => isNameKey(key) && !/name/.test(key) && mostly(cells, /^\S*\d\S*$/));
  const emails = where((key, cells) => (isEmailKey(key) || isNameKey(key)) && mostly(cells, EMAIL));
  const known = [...new Set([...headed, ...numbered, ...emails])];
  if (headed.length + numbered.length > 0) return known;

  const coded = where((_, cells, column) => {
    const heading = grid.headings[column]!;
    const mayBeId = senseOf(heading) === "unknown" || /^(?:code|number|no\.?|nr\.?|#|)$/i.test(heading);
    if (!mayBeId || readMark(cells[0]!).status === "date") return false;
    return mostly(cells, CODE) && new Set(cells).size >= 0.9 * grid.rows.length - 1;
  });
  return [...coded.slice(0, 1), ...emails];
}
