import { Fault } from "../problems.ts";
import { id as idCell } from "../table/cells.ts";
import { BLANKS } from "../table/records.ts";
import { columnsOf, columnsWhere, type Grid, type Header, type Row } from "./grid.ts";
import { idRank, isEmailKey } from "./headings.ts";
import type { Layout } from "./layout.ts";

const NO_ID = new Fault("missing-id", "This row has no student id. Fill it in, or remove the row.");

/** A format's own id columns, then any other that is headed as one, then emails. */
export function idColumns(header: Header, ...own: string[]): number[] {
  const headed = columnsWhere(header, (key) => idRank(key) >= 0);
  headed.sort((a, b) => idRank(header.keys[a]!) - idRank(header.keys[b]!));
  return [...new Set([...columnsOf(header, ...own), ...headed, ...columnsWhere(header, isEmailKey)])];
}

/** Reads ids as every format does. Blank if the cell is. An email address is the same in any letter case. */
export function idIn(text: string): string | Fault {
  if (BLANKS.has(text) || text === "-") return "";
  return idCell(text.includes("@") ? text.toLowerCase() : text);
}

/**
 * Each student's id, from the best column that most of them have. A student who is blank there keeps a place under
 * another of their ids. Null where there is an error.
 */
export function readIds(
  { students, ids: columns, cleanId = (text) => text }: Layout,
  grid: Grid,
): { column: number | undefined; ids: (string | null)[] } {
  const { findings, headings } = grid;
  const read = (row: Row, column: number) => idIn(cleanId(row.cells[column]!));
  const isCommon = (column: number) => 2 * students.filter((row) => read(row, column) !== "").length >= students.length;
  const column = columns.find(isCommon) ?? columns[0];
  if (column === undefined) {
    findings.inferred.add(
      "There is no id column, so students are numbered from 1. The numbers hold for this file alone.",
    );
    return { column, ids: students.map((_, at) => String(at + 1)) };
  }

  const ids = students.map((row) => {
    const source = [column, ...columns].find((candidate) => read(row, candidate) !== "") ?? column;
    const id = read(row, source) || NO_ID;
    if (id instanceof Fault) {
      findings.error(id, { row: row.number, column: headings[source] });
      return null;
    }
    if (source === column) return id;
    const message = `This is blank, so the student's id was taken from ${headings[source]}.`;
    findings.warn(new Fault("other-id", message), { row: row.number, column: headings[column] });
    // A bare number from another column could be someone else's student number.
    return /^\d+$/.test(id) ? `${grid.keys[source]}-${id}` : id;
  });
  return { column, ids };
}
