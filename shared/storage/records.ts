/** What the table holds for an institution. */
import type { OfferingName } from "../domain/offering.ts";
import type { BusEvent, Table } from "../platform/ports.ts";
import { type Collection, collection, type Opener } from "./collection.ts";
import { type ModelRecords, modelRecords, type ScoreSet } from "./model-records.ts";
import { type Revision, type UploadRecords, uploadRecords } from "./upload-records.ts";

/** The pointer that readers follow. It changes in one write, so nobody sees an offering half updated. */
export type OfferingRecord = OfferingName & {
  /** Null when no revision applies any more. */
  revision: Revision | null;
  scores: ScoreSet | null;
  /** The score set that was last served for each as-of. */
  served: Record<string, string>;
  /** How many of its score sets an erasure has replaced. */
  erasures?: number;
};

export type Failure = { stage: string; event: BusEvent; cause: string; deadLettered: boolean; at: string };

export type Records = UploadRecords &
  ModelRecords & { offerings: Collection<OfferingRecord>; failures: Collection<Failure> };

export const CURRENT = "current";

export function recordsOf(table: Table, institution: string): Records {
  const open: Opener = (kind) => collection(table, `${institution}#${kind}`);
  return { ...uploadRecords(open), ...modelRecords(open), offerings: open("offerings"), failures: open("failures") };
}
