/** What the table holds for an institution. */
import type { OfferingName, OfferingState } from "../domain/offering.ts";
import type { Band } from "../domain/score.ts";
import type { ExportOptions } from "../ingest/options.ts";
import type { BusEvent, Table } from "../platform/ports.ts";
import type { RiskModel } from "../risk/model.ts";
import { type Collection, collection } from "./collection.ts";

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
  termStart: string;
  state: OfferingState;
  asOfDay: number | null;
  dataAsOf: string;
  counts: { enrolments: number; passed: number; atRisk: number };
  seed: number | null;
  deep: boolean | null;
};

export type ScoreSet = {
  id: string;
  revision: string;
  model: string;
  asOfDay: number | null;
  dataAsOf: string;
  bands: Record<Band, number>;
};

/** The pointer that readers follow. It changes in one write, so nobody sees an offering half updated. */
export type OfferingRecord = OfferingName & {
  /** Null when no revision applies any more. */
  revision: Revision | null;
  scores: ScoreSet | null;
  /** The score set that was last served for each as-of. */
  served: Record<string, string>;
};

export type ModelSummary = Pick<RiskModel, "recipe" | "calibrated" | "trainedOn" | "validation" | "candidates">;

export type ModelRecord = {
  /** A hash of the training set and seed. */
  id: string;
  source: Source;
  /** Whether the attention network competes, which takes a job. */
  deep: boolean;
  state: "planned" | "training" | "trained" | "failed";
  /** Counts from 1, and names the job. A failed model is tried again after the next upload. */
  attempt: number;
  /** The queue message or job that may train it. Its retries keep the lease, so the lease needs no expiry. */
  lease: string | null;
  /** Why it failed, or what it waits for. */
  cause: string | null;
  endedAt: string | null;
  /** The backend and device that the network really used. */
  trainedWith: { backend: string; device: string } | null;
  summary: ModelSummary | null;
};

export type Serving = {
  source: Source;
  /** Null until the first model is ready. */
  model: string | null;
  /** The models that the current data calls for. */
  wanted: string[];
  /** What the history lacks, when it cannot be trained on. */
  shortfall: string | null;
};

export type Failure = { stage: string; event: BusEvent; cause: string; deadLettered: boolean; at: string };

export type Records = {
  /** One row, `CURRENT`. */
  source: Collection<{ source: Source; claimedBy: string }>;
  /** One row, `CURRENT`. */
  serving: Collection<Serving>;
  uploads: Collection<Upload>;
  /** Revisions whose bags are not built yet. One is set aside when its message is dead-lettered. */
  building: Collection<Revision & { setAside?: true }>;
  /** By offering, then upload. */
  revisions: Collection<Revision>;
  offerings: Collection<OfferingRecord>;
  models: Collection<ModelRecord>;
  failures: Collection<Failure>;
};

export const CURRENT = "current";

export function recordsOf(table: Table, institution: string): Records {
  const open = <Value>(kind: string): Collection<Value> => collection(table, `${institution}#${kind}`);
  return {
    source: open("source"),
    serving: open("serving"),
    uploads: open("uploads"),
    building: open("building"),
    revisions: open("revisions"),
    offerings: open("offerings"),
    models: open("models"),
    failures: open("failures"),
  };
}
