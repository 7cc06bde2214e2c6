/** One export may hold files of several kinds, finished and running, so a column named for all need only be in some. */
import { columnNamed } from "./gradebooks/choices.ts";
import { headerOf } from "./gradebooks/grid.ts";
import { vendorOf } from "./gradebooks/read.ts";
import type { ExportOptions, FileOptions } from "./options.ts";
import type { Table } from "./table/rows.ts";

/** Takes from a gradebook's options those that are meant for other files. One that fits no file stays, to be reported. */
export function optionsWhereTheyFit(
  gradebooks: Table[],
  sides: Table[],
  given: ExportOptions,
): (table: Table, own: FileOptions) => FileOptions {
  const shared = (["final", "section", "id"] as const).filter((option) => {
    const heading = given[option];
    return heading !== undefined && [...gradebooks, ...sides].some((table) => has(table, heading));
  });
  return (table, own) => {
    const absent = shared
      .filter((option) => own[option] === given[option] && !has(table, own[option]!))
      // An LMS's file has ids of its own, where a plain table's would be a guess.
      .filter((option) => option !== "id" || vendorOf(table) !== null);
    return { ...own, ...Object.fromEntries(absent.map((option) => [option, undefined])) };
  };
}

function has({ head }: Table, heading: string): boolean {
  return head.some((cells, at) => columnNamed(headerOf(cells, at + 1), heading) !== undefined);
}
