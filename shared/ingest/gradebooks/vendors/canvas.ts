import { cellAt, columnsOf, columnsWhere, type Grid, type Row } from "../grid.ts";
import { keyOf, wordsOf } from "../headings.ts";
import { sortRows } from "../labelled-rows.ts";
import type { Format, Item } from "../layout.ts";
import { readMark } from "../marks.ts";
import { amountIn } from "../numbers.ts";

const ASSIGNMENT = /^(.*?) ?\((\d+)\)$/;
const TOTAL = /(?:current|final|override) (?:points|score|grade|status)(?: ?\(.*\))?$/i;
const POSTING = /^(?:manual posting|muted)\b/i;

export const canvas: Format = {
  name: "Canvas",

  isHeader({ headings, keys }, below) {
    const hasMaxima = below.some((cells) => cells.some(isPointsPossible));
    const hasSis = keys.includes("sisuserid") || keys.includes("sisloginid");
    const hasColumns = headings.some((heading) => /\(\d{3,}\)$/.test(heading) || TOTAL.test(heading));
    const hasAssignments = headings.some((heading) => ASSIGNMENT.test(heading));
    return keys.includes("id") && (hasMaxima ? hasSis || hasColumns : hasSis && (hasColumns || hasAssignments));
  },

  layouts(grid) {
    // Headings are translated, but keep the letters SIS. The user id comes before the login.
    const sis = columnsOf(grid, "sisuserid")[0] ?? translatedSisColumn(grid);
    const [canvasId] = columnsOf(grid, "id");
    const ids = [sis, canvasId, ...columnsOf(grid, "sisloginid")].filter((column) => column !== undefined);

    const first = grid.rows.slice(0, 2).filter((row) => cellAt(row, canvasId) === "");
    const maxima = grid.rows.find((row) => cellAt(row, canvasId) === "" && row.cells.some(isPointsPossible));
    const posting = first.find((row) => row !== maxima && (maxima || row.cells.some((cell) => POSTING.test(cell))));
    const rows = grid.rows.filter((row) => row !== maxima && row !== posting && !isTestStudent(row, sis, grid));
    const { students } = sortRows({ ...grid, rows }, ids);

    const items = grid.headings.flatMap((heading, column): Item[] => {
      const [, title = heading, id] = ASSIGNMENT.exec(heading) ?? [];
      // A total's heading can end in a grading period such as (2026), but it never has a maximum.
      const stated = cellAt(maxima, column);
      const hasMax = readMark(stated).status === "scored";
      if (!hasMax && (id === undefined || stated.startsWith("(") || TOTAL.test(heading))) return [];
      // A teacher's own column may be titled `Notes (2026)`.
      if (!hasMax && students.some(({ cells }) => readMark(cells[column]!).status === "unreadable")) return [];

      const notApplicable = isHidden(cellAt(posting, column), students, column) ? "pending" : "excused";
      const max = maxima ? amountIn(stated, grid, maxima, column) : null;
      return [{ title, id, column, max, statusOf: (text) => (isNotApplicable(text) ? notApplicable : undefined) }];
    });
    return [{ students, ids, items }];
  },
};

function isPointsPossible(cell: string): boolean {
  return /^points\spossible$/i.test(cell.trim());
}

function isNotApplicable(cell: string): boolean {
  return cell === "N/A" || cell === "n/a";
}

function translatedSisColumn(grid: Grid): number | undefined {
  const isSis = (heading: string) => /\bsis\b/.test(wordsOf(heading)) && !ASSIGNMENT.test(heading);
  return columnsWhere(grid, (key, column) => key !== "sisloginid" && isSis(grid.headings[column]!))[0];
}

/** `N/A` is work that was not assigned, unless the posting row says that the column's scores are hidden. */
function isHidden(posting: string, students: Row[], column: number): boolean {
  return posting.includes("(") || (posting !== "" && students.every(({ cells }) => isNotApplicable(cells[column]!)));
}

/** The account behind Student View. It has no SIS id, and its login is a hash. */
function isTestStudent(row: Row, sis: number | undefined, grid: Grid): boolean {
  if (cellAt(row, sis) !== "") return false;
  const name = keyOf(
    columnsOf(grid, "student", "lastname", "firstname").reduce((text, at) => text + row.cells[at], ""),
  );
  return name === "studenttest" || name === "teststudent" || row.cells.some((cell) => /^[\da-f]{40}$/i.test(cell));
}
