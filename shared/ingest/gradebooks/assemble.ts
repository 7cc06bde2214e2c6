import { isDeepStrictEqual } from "node:util";
import { LIMITS } from "../limits.ts";
import { Fault } from "../problems.ts";
import { name as nameCell } from "../table/cells.ts";
import { assessmentsOf } from "./assessments.ts";
import { columnNamed, givenMaxima, itemNamed, reportAbsent } from "./choices.ts";
import { listed } from "./findings.ts";
import type { Gradebook, GradebookStudent } from "./gradebook.ts";
import { cellAt, columnsWhere, type Grid, type Row } from "./grid.ts";
import { cleanHeading, isSectionKey } from "./headings.ts";
import { readIds } from "./ids.ts";
import type { Item, Layout } from "./layout.ts";
import { readMark } from "./marks.ts";
import { settle } from "./numbers.ts";
import type { GradebookOptions } from "./options.ts";
import { readScores } from "./scores.ts";

export const NO_STUDENTS = new Fault("no-students", "There are no students below the header.");
export const TOO_BIG_A_CLASS = new Fault(
  "limit",
  `A class may have at most ${LIMITS.studentsInOffering} students and ${LIMITS.assessmentsInOffering} assessments.`,
);
export const REPEATED_ROW = new Fault("repeated-row", "This row repeats an earlier one, so it counts once.");

const MARKS_PASSED_OVER = new Fault(
  "marks-option",
  "The option marks names a column that this file lacks, so all of its assessments were read.",
);

export function isTooBig(students: number, assessments: number): boolean {
  return students > LIMITS.studentsInOffering || assessments > LIMITS.assessmentsInOffering;
}

export function conflictWith(row: number): Fault {
  return new Fault(
    "repeated-id",
    `Row ${row} has the same student with different marks. Correct or remove one of them.`,
  );
}

/** Reads the class that a layout points to, and says which columns it drew on. Null if it cannot be read. */
export function assemble(
  found: Layout,
  grid: Grid,
  options: GradebookOptions,
): { gradebook: Gradebook; columns: (number | undefined)[] } | null {
  const { layout, final } = withOptions(found, grid, options);
  const { items, students: rows } = layout;
  if (rows.length === 0) grid.findings.error(NO_STUDENTS);
  if (isTooBig(rows.length, items.length)) grid.findings.error(TOO_BIG_A_CLASS);
  if (grid.findings.refused) return null;

  const { column: idColumn, ids } = readIds(layout, grid);
  if (layout.typed && idColumn !== undefined && options.id === undefined) {
    grid.findings.inferred.add(`Student ids are read from ${grid.headings[idColumn] || `column ${idColumn + 1}`}.`);
  }
  const given = givenMaxima(items, grid, options, layout.typed ?? false);
  const scores = items.map((item, at) => readScores(item, at, given[at]!, layout, grid));
  const assessments = assessmentsOf(
    items.map((item, at) => ({ weight: null, dueDate: null, ...item, max: scores[at]!.max })),
  );
  const inferred = assessments.filter((_, at) => scores[at]!.maxInferred).map(({ name, max }) => `${name} ${max}`);
  if (inferred.length > 0) grid.findings.inferred.add(`Maxima were inferred from the marks: ${listed(inferred)}.`);

  const section = sectionColumnOf(grid, options);
  const students = rows.map((row, at) => ({
    id: ids[at] ?? "",
    section: cleanHeading(cellAt(row, section)) || null,
    inactive: layout.isInactive?.(row) ?? false,
    joinedDate: null,
    leftDate: null,
    final: final ? finalOf(final.rowOf ? final.rowOf(row) : row, final.column, grid) : null,
    marks: scores.map(({ marks }) => marks[at]!).filter((mark) => mark !== null),
  }));

  const gradebook = {
    course: layout.course ?? null,
    term: layout.term ?? null,
    exportedAt: layout.exportedAt ?? null,
    idColumn: idColumn === undefined ? null : grid.headings[idColumn]!,
    recordsSubmissions: layout.recordsSubmissions ?? false,
    assessments,
    students: eachOnce(students, rows, grid, idColumn),
  };
  const read = items.flatMap((item) => [item.column, item.maxColumn, item.submittedColumn, ...(item.alsoReads ?? [])]);
  return { gradebook, columns: [idColumn, final?.column, ...read] };
}

/** A typed table's layout already follows `marks`. One upload may mix both kinds, so an LMS's follows it only if it fits. */
function withOptions(
  layout: Layout,
  grid: Grid,
  { id, marks, final: finalName }: GradebookOptions,
): { layout: Layout; final?: Pick<Item, "column" | "rowOf"> | undefined } {
  const idColumn = id === undefined ? undefined : columnNamed(grid, id);
  if (id !== undefined && idColumn === undefined) reportAbsent("id", id, grid);
  const chosen = new Set(marks?.map((name) => itemNamed(layout.items, grid, name)));
  if (!layout.typed && chosen.has(undefined)) grid.findings.warn(MARKS_PASSED_OVER);
  const items =
    marks && !layout.typed && !chosen.has(undefined) ? layout.items.filter((item) => chosen.has(item)) : layout.items;
  const ids = idColumn === undefined ? layout.ids : [idColumn];
  if (finalName === undefined) return { layout: { ...layout, ids, items } };

  const finalItem = itemNamed(layout.items, grid, finalName);
  const column = finalItem?.column ?? columnNamed(grid, finalName);
  if (column === undefined) reportAbsent("final", finalName, grid);
  return {
    layout: { ...layout, ids, items: items.filter((item) => item !== finalItem) },
    final: column === undefined ? undefined : (finalItem ?? { column }),
  };
}

function sectionColumnOf(grid: Grid, { section }: GradebookOptions): number | undefined {
  if (section === undefined) return columnsWhere(grid, isSectionKey)[0];
  const column = columnNamed(grid, section);
  if (column === undefined) reportAbsent("section", section, grid);
  return column;
}

function finalOf(row: Row | undefined, column: number, grid: Grid): GradebookStudent["final"] {
  const text = cellAt(row, column);
  const mark = readMark(text);
  if (mark.status === "missing" && !/^(?:abs|dns|ns)/i.test(text)) return null;
  const final = mark.status === "scored" && !mark.worded ? settle(text, mark.readings, grid) : nameCell(text);
  if (!(final instanceof Fault)) return final;
  grid.findings.error(final, { row: row!.number, column: grid.headings[column] });
  return null;
}

function eachOnce(students: GradebookStudent[], rows: Row[], grid: Grid, idColumn = -1): GradebookStudent[] {
  const firsts = new Map<string, number>();
  return students.filter(({ id, marks, final }, at) => {
    const first = firsts.get(id);
    if (first === undefined || id === "") {
      firsts.set(id, at);
      return true;
    }
    const place = { row: rows[at]!.number, column: grid.headings[idColumn] };
    const same = isDeepStrictEqual([marks, final], [students[first]!.marks, students[first]!.final]);
    if (same) grid.findings.warn(REPEATED_ROW, place);
    else grid.findings.error(conflictWith(rows[first]!.number), place);
    return false;
  });
}
