/** What the table holds about models, and the scores that they made. */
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

export type ModelRecords = {
  /** One row, `CURRENT`. */
  serving: Collection<Serving>;
  models: Collection<ModelRecord>;
};

export function modelRecords(open: Opener): ModelRecords {
  return { serving: open("serving"), models: open("models") };
}
