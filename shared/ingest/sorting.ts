/** Tells an export's files apart by their headings. */
import { isRosterTable } from "./gradebooks/oneroster/tables.ts";
import { vendorOf } from "./gradebooks/read.ts";
import type { Namer } from "./naming.ts";
import { type Likeness, recognise, reportColumns } from "./oulad/tables.ts";
import { Fault, Problems } from "./problems.ts";
import { recogniseSide, type SideTable } from "./side/tables.ts";
import { openTables } from "./table/open.ts";
import type { Table } from "./table/rows.ts";
import { type PlainFile, withoutCopies } from "./unpack.ts";
import { hasOuladName, isDocument, NOT_A_TABLE, reportUnrecognised } from "./unrecognised.ts";

export type Sorted = {
  oulad: Likeness[];
  rosters: Table[];
  sides: SideTable[];
  /** Tables that are gradebooks, or nothing that is known. */
  others: Table[];
  /** Files that could not be opened. */
  damaged: PlainFile[];
};

const LOST_ROWS = new Fault("unreadable-table", "Without this file's rows, students would seem to lack work.");

export async function sortFiles(files: PlainFile[], namer: Namer, problems: Problems): Promise<Sorted> {
  const sorted: Sorted = { oulad: [], rosters: [], sides: [], others: [], damaged: [] };
  const likenesses = new Map<Table, Likeness | null>();
  for (const file of files) {
    if (isDocument(file)) {
      problems.warn(NOT_A_TABLE, { file: file.name });
      continue;
    }
    const own = new Problems();
    const tables = await openTables(file, own);
    problems.include(own);
    if (tables.length === 0) sorted.damaged.push(file);
    for (const table of tables) likenesses.set(table, recognise(table));
  }

  // A teacher's table may borrow a heading of OULAD's. It is a damaged OULAD table only among others, or by its name.
  const amongOulad = likenesses.values().some((like) => like?.lacks.length === 0);
  for (const { name } of amongOulad ? sorted.damaged.filter(hasOuladName) : [])
    problems.error(LOST_ROWS, { file: name });
  for (const [table, like] of likenesses) {
    const { options } = namer.of(table.file.name);
    const isOulad = like && (like.lacks.length === 0 || amongOulad || hasOuladName(table.file));
    if (isOulad && options.kind === undefined) sorted.oulad.push(like);
    else if (isRosterTable(table)) sorted.rosters.push(table);
    else if (amongOulad && hasOuladName(table.file)) reportUnrecognised(table, problems);
    else {
      const side = vendorOf(table) === null ? recogniseSide(table, options) : null;
      if (side === null) sorted.others.push(table);
      else if ("kind" in side) sorted.sides.push(side);
      else {
        const message = `A file of this kind needs a column for: ${side.lacks.join(" or ")}.`;
        problems.error(new Fault("missing-column", message), { file: table.file.name }, []);
      }
    }
  }

  const originals = new Set(
    await withoutCopies([...new Set(sorted.oulad.map(({ file }) => file as PlainFile))], problems),
  );
  sorted.oulad = sorted.oulad.filter(({ file }) => originals.has(file as PlainFile));
  for (const table of sorted.oulad) reportColumns(table, problems);
  return sorted;
}
