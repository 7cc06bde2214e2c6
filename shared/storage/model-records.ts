/** What the table holds about models, and the scores that they made. */
import type { Grade } from "../audit/grading.ts";
import type { OfferingName } from "../domain/offering.ts";
import type { Band } from "../domain/score.ts";
import type { RiskModel } from "../risk/model.ts";
import type { Collection, Opener } from "./collection.ts";
import type { Source } from "./upload-records.ts";

export type ScoreSet = {
  id: string;
  revision: string;
  model: string;
  asOfDay: number | null;
  dataAsOf: string;
  bands: Record<Band, number>;
  /** How the offering is unlike the model's training data, in sentences. Null when that cannot be told. */
  drift: string[] | null;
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
  /** The pinned model, else `best`. */
  model: string | null;
  /** What the data and seed call for. Null until the first model is ready. */
  best: string | null;
  /** The models that served before `model`, oldest first. Going back to one drops those after it. */
  earlier: string[];
  /** The models that the current data calls for. */
  wanted: string[];
  /** What the history lacks, when it cannot be trained on. */
  shortfall: string | null;
};

/** It holds only while the store's data is from `source`. */
export type Pin = { source: Source; model: string };

/** `id` is a hash of the outcomes and the score sets that were graded, and null when there are none. */
export type Grading = OfferingName & { id: string | null; grades: Grade[] };

export type ModelRecords = {
  /** One row, `CURRENT`. */
  serving: Collection<Serving>;
  /** At most one row, `CURRENT`. */
  pin: Collection<Pin>;
  models: Collection<ModelRecord>;
  /** By offering. */
  gradings: Collection<Grading>;
};

export function modelRecords(open: Opener): ModelRecords {
  return { serving: open("serving"), pin: open("pin"), models: open("models"), gradings: open("gradings") };
}
