/** What the table holds about uploads, and the revisions of offerings that they bring. */
import type { OfferingName, OfferingState } from "../domain/offering.ts";
import type { ExportOptions } from "../ingest/options.ts";
import type { Collection, Opener } from "./collection.ts";

/** Data from different sources never trains, or is scored by, the same model. */
export type Source = "live" | `replay:${string}` | `synthetic:${string}`;

export type Upload = {
  id: string;
  /** The folder or archive under the institution's prefix; empty for the files that lie loose there. */
  name: string;
  /** Whether the uploader listed its files beforehand. If not, the export is read after a quiet period. */
  announced: boolean;
  options: ExportOptions;
  synthetic: boolean;
  createdAt: string;
  /** Identifies the file that arrived last. */
  lastArrival: string | null;
  reading: Reading | null;
};

/** One pass over an upload's files. A late file brings another. */
export type Reading = {
  /** A hash of the upload's listing. It also names the validation report. */
  id: string;
  listedAt: string;
  lastArrival: string | null;
  accepted: number;
  refused: number;
  waitingFor: string[];
  firstError: string | null;
};

/** One offering as one upload describes it. */
export type Revision = OfferingName & {
  /** A hash of the content, which names its files. */
  id: string;
  upload: string;
  /** Orders the readings of one upload. */
  listedAt: string;
  source: Source;
  receivedAt: string;
  termStart: string | null;
  state: OfferingState;
  asOfDay: number | null;
  dataAsOf: string;
  counts: { enrolments: number; passed: number; atRisk: number };
  /** Its ids are row numbers, so its scores join no student's history. */
  numbered: boolean;
  seed: number | null;
  deep: boolean | null;
};

export type Building = Revision & { addsHistory: boolean; setAside?: true };

export type UploadRecords = {
  /** One row, `CURRENT`. */
  source: Collection<{ source: Source; claimedBy: string }>;
  uploads: Collection<Upload>;
  /** Revisions whose bags are not built yet. One is set aside when its message is dead-lettered. */
  building: Collection<Building>;
  /** By offering, then upload. */
  revisions: Collection<Revision>;
};

export function uploadRecords(open: Opener): UploadRecords {
  return { source: open("source"), uploads: open("uploads"), building: open("building"), revisions: open("revisions") };
}
