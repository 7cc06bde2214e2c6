/** A class on one day on which it was exported. */
import { nameKey } from "../domain/term.ts";
import type { GradebookAssessment } from "../ingest/gradebooks/gradebook.ts";
import type { Snapshot, SnapshotStudent } from "../ingest/parts.ts";
import type { Evidence } from "./evidence.ts";

/** A student's marks are indexed by the columns of the file that listed them. */
export type Listing = { student: SnapshotStudent; columns: GradebookAssessment[] };

export type Week = {
  /** The files that make it up, the latest last. */
  files: Evidence<Snapshot>[];
  columns: GradebookAssessment[];
  listings: Map<string, Listing>;
};

export function lastOf({ files }: Week): Evidence<Snapshot> {
  return files.at(-1)!;
}

/** Row numbers hold for one file only. */
export function sharesIds(a: Snapshot, b: Snapshot): boolean {
  return a.idColumn !== null && b.idColumn !== null && nameKey(a.idColumn) === nameKey(b.idColumn);
}

/** Canvas joins a student's sections into one phrase. */
export function sectionsOf({ section }: SnapshotStudent): Set<string> {
  return new Set(section?.split(/,? and |, /).map(nameKey));
}
