import { Fault } from "../../problems.ts";
import { date } from "../../table/cells.ts";
import { cellAt, columnsWhere } from "../grid.ts";
import { idRank, isEmailKey, isPersonKey } from "../headings.ts";
import { described, labelOf, sortRows } from "../labelled-rows.ts";
import type { Format } from "../layout.ts";
import { readMark } from "../marks.ts";
import { senseOf } from "../plain/vocabulary.ts";

export const classroom: Format = {
  name: "Google Classroom",

  /** Every label is translated, so it is known by its shape: a row of dates and one of points, neither with an email. */
  isHeader(header, [dates = [], points = [], student = []]) {
    const email = emailColumnOf(header.keys, student);
    if (email < 0 || header.keys.some((key) => idRank(key) >= 0)) return false;
    if (dates[email]?.trim() !== "" || points[email]?.trim() !== "") return false;
    return isRowOfDates(dates.map((cell) => cell.trim())) && isRowOfPoints(points.map((cell) => cell.trim()));
  },

  layouts(grid) {
    const [due, max, ...rows] = grid.rows;
    const email = emailColumnOf(grid.keys, rows[0]?.cells ?? []);
    const { students, weight } = sortRows({ ...grid, rows }, [email]);

    const isItem = (key: string, column: number) => {
      const { status } = readMark(cellAt(max, column));
      if (key === "" || column === email || isPersonKey(key) || key === "overallgrade") return false;
      // Work with no maximum is ungraded, so its cells are blank.
      const isBlank = () => students.every((row) => readMark(cellAt(row, column)).status === "missing");
      const sense = senseOf(grid.headings[column]!);
      return status === "scored" || (status === "missing" && (sense === "work" || (sense !== "total" && isBlank())));
    };
    const items = columnsWhere(grid, isItem).map((column) => ({ title: grid.headings[column]!, column }));
    grid.findings.inferred.add("The row of dates is read as due dates.");
    return [{ students, ids: [email], items: described(items, { students, max, due, weight }, grid) }];
  },
};

function isRowOfDates(cells: string[]): boolean {
  const isDate = (cell: string) => readMark(cell).status === "date" || !(date(cell) instanceof Fault);
  const hasMarks = cells.some((cell) => readMark(cell).status === "scored" && !isDate(cell));
  return !hasMarks && cells.some((cell) => labelOf(cell) === "due" || isDate(cell));
}

function isRowOfPoints(cells: string[]): boolean {
  const label = cells.map(labelOf).find(Boolean);
  return label === undefined ? cells.some((cell) => readMark(cell).status === "scored") : label === "max";
}

function emailColumnOf(keys: string[], student: string[]): number {
  const headed = keys.findIndex(isEmailKey);
  return headed >= 0 ? headed : student.findIndex((cell, column) => column < keys.length && cell.includes("@"));
}
