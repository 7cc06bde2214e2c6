import { cellAt, columnsWhere } from "../grid.ts";
import { idRank, isEmailKey, isNameKey, isPersonKey, isTotal } from "../headings.ts";
import { described, labelOf, sortRows } from "../labelled-rows.ts";
import type { Format } from "../layout.ts";
import { readMark } from "../marks.ts";

export const classroom: Format = {
  name: "Google Classroom",

  isHeader({ keys }, below) {
    if (!keys.some(isEmailKey) || keys.filter(isNameKey).length < 2 || keys.some((key) => idRank(key) >= 0))
      return false;
    const labels = below.flatMap((cells) => cells.map((cell) => labelOf(cell.trim())));
    return labels.includes("due") && labels.includes("max");
  },

  layouts(grid) {
    const ids = columnsWhere(grid, isEmailKey);
    const rows = sortRows(grid, ids);
    const isItem = (key: string, column: number) => {
      const { status } = readMark(cellAt(rows.max, column));
      if (key === "" || isPersonKey(key) || key === "overallgrade") return false;
      return status === "scored" || (status === "missing" && !isTotal(grid.headings[column]!));
    };
    const items = columnsWhere(grid, isItem).map((column) => ({ title: grid.headings[column]!, column }));
    grid.findings.inferred.add("The row of dates is read as due dates.");
    return [{ students: rows.students, ids, items: described(items, rows, grid) }];
  },
};
