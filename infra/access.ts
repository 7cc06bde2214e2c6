/** What each function may touch. tests/deployed/as-deployed.test.ts fails on a call that is not allowed here. */
import type { StageName } from "../shared/pipeline/routes.ts";
import type { dataKeys } from "../shared/storage/keys.ts";
import type { ResultTable } from "../shared/storage/tables.ts";

/** Each level includes those before it. `purge` also removes a key's old versions. */
export type Level = "read" | "write" | "delete" | "purge";

/** One level for the whole bucket, or one for each of an institution's folders in it. */
export type Reach<Folder extends string> = Level | { [Name in Folder]?: Level };

export type Access = {
  uploads?: Level;
  data?: Reach<keyof typeof dataKeys>;
  results?: Reach<ResultTable>;
  /** Every function uses the table. This opens the rows that are kept for each student. */
  studentRows?: true;
  /** `in-a-cycle`: its events can lead back to it, which Lambda would stop after 16 rounds unless told otherwise. */
  publishes?: "onwards" | "in-a-cycle";
  /** Submits and watches training jobs. */
  jobs?: true;
  /** Copies whole exports to /tmp. */
  largeDisk?: true;
};

/** Changing an offering's pointer rewrites its files in the results. */
const PROJECTION = {
  data: { revision: "read", scores: "read" },
  results: { enrolments: "delete", bags: "delete", scores: "delete", score_history: "delete" },
} as const satisfies Access;

export const ACCESS: Record<StageName | "api" | "trainer", Access> = {
  receive: { uploads: "read", data: { announcement: "read" }, publishes: "onwards" },
  settle: { publishes: "onwards" },
  ingest: {
    uploads: "read",
    data: { part: "write", revision: "write", report: "write" },
    publishes: "in-a-cycle",
    largeDisk: true,
  },
  "build-bags": { ...PROJECTION, data: { ...PROJECTION.data, part: "read", revision: "write" }, publishes: "onwards" },
  plan: { ...PROJECTION, data: { ...PROJECTION.data, model: "write" }, publishes: "in-a-cycle" },
  train: { data: { revision: "read", model: "write" }, publishes: "in-a-cycle" },
  launch: { data: { model: "read" }, jobs: true, publishes: "in-a-cycle" },
  register: { data: { model: "read" }, results: { metrics: "write" }, publishes: "in-a-cycle" },
  score: {
    data: { revision: "read", model: "read", scores: "write" },
    results: { scores: "delete", score_history: "delete", grades: "write" },
    studentRows: true,
    publishes: "in-a-cycle",
  },
  migrate: { data: { revision: "purge" }, publishes: "in-a-cycle" },
  erase: { uploads: "purge", data: "purge", results: "purge", studentRows: true, publishes: "in-a-cycle" },
  tidy: {
    uploads: "purge",
    data: { part: "purge", revision: "purge", scores: "purge", model: "purge", feed: "purge", answer: "purge" },
    studentRows: true,
    publishes: "onwards",
  },
  study: {
    data: { revision: "read", study: "purge" },
    results: {
      study_mil: "purge",
      study_first_unit: "purge",
      study_migration: "purge",
      study_migration_students: "purge",
      study_cohorts: "purge",
      study_survey: "purge",
    },
    jobs: true,
    publishes: "in-a-cycle",
  },
  api: {
    // A presigned POST acts with its signer's rights.
    uploads: "write",
    data: {
      announcement: "write",
      feed: "write",
      answer: "write",
      study: "write",
      report: "read",
      revision: "read",
      model: "read",
      scores: "read",
    },
    results: { follow_ups: "write" },
    studentRows: true,
    publishes: "onwards",
  },
  trainer: { data: { revision: "read", model: "delete", study: "write" }, publishes: "onwards" },
};
