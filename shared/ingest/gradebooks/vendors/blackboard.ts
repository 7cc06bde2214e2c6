import { cellAt, columnsOf, filledCells, type Row } from "../grid.ts";
import { idColumns } from "../ids.ts";
import { sortRows } from "../labelled-rows.ts";
import type { Format, Item } from "../layout.ts";
import { readMark } from "../marks.ts";
import { amountIn } from "../numbers.ts";

/** Anchored on the right, since a title can hold brackets and bars. */
const COLUMN = /^(.*?) ?\[total pts: ?(up to )?(\d(?:[\d.,]| \d)*)? ?([^[\]]*)\] ?(?:\| ?(\w+))?$/i;
const BUILT_IN_TOTAL = /^(?:(?:weighted|running) total|total|overall grade)$/i;
/** A number in brackets is an earlier attempt's mark. */
const UNMARKED = /^(?:needs\s(?:grading|marking)|in\sprogress)\b/i;

export const blackboard: Format = {
  name: "Blackboard",

  isHeader: ({ headings }) => headings.some((heading) => /\[total pts:/i.test(heading) && COLUMN.test(heading)),

  layouts(grid) {
    const ids = idColumns(grid);
    const [[username], [availability]] = [columnsOf(grid, "username"), columnsOf(grid, "availability")];
    const rows = grid.rows.filter((row) => !/_previewuser$/i.test(cellAt(row, username)));
    const { students } = sortRows({ ...grid, rows }, ids);

    const items = grid.headings.flatMap((heading, column): Item[] => {
      const [, title, calculated, points = "", display = "", id] = COLUMN.exec(heading) ?? [];
      if (title === undefined || calculated || BUILT_IN_TOTAL.test(title)) return [];
      const hasScores = () => filledCells(students, column).some((cell) => readMark(cell).status === "scored");
      if (/^text$/i.test(display) && !hasScores()) return [];

      const max = amountIn(points, grid, { number: grid.row }, column);
      const outOf = /^percent/i.test(display) ? 100 : undefined;
      if (outOf) grid.findings.inferred.add("Numbers in a column displayed as Percentage are read as percentages.");
      return [{ title, id, column, max, outOf, statusOf: (text) => (UNMARKED.test(text) ? "pending" : undefined) }];
    });
    const isInactive = (row: Row) => /^no$/i.test(cellAt(row, availability));
    return [{ students, ids, items, isInactive, recordsSubmissions: true }];
  },
};
