/** Studies in the store: a record for each, and its files. */
import { InputError } from "../domain/errors.ts";
import type { OfferingName } from "../domain/offering.ts";
import type { StudyName } from "../studies/catalogue.ts";
import type { Selection } from "../studies/options.ts";
import type { Outputs, StudyDocument } from "../studies/outputs.ts";
import type { Progress, SavedResults } from "../studies/tasks.ts";
import { type Collection, collection } from "./collection.ts";
import { dataKeys, digest, offeringId, resultsPrefix } from "./keys.ts";
import { encodeJson, readJson, readStored } from "./objects.ts";
import type { Store } from "./store.ts";
import { STUDY_TABLES, type StudyTable } from "./study-tables.ts";

export const REPORT_STATES = ["queued", "running", "succeeded", "failed"] as const;

export type Report = {
  id: string;
  study: StudyName;
  options: object;
  /** Null for a study of files that were never stored. */
  selection: Selection | null;
  state: (typeof REPORT_STATES)[number];
  /** Why it failed, or what it waits for. */
  cause: string | null;
  finding: string | null;
  progress: Progress | null;
  requestedAt: string;
  startedAt: string | null;
  endedAt: string | null;
  /** For the migration that runs by itself. Its file lies among the revision's, and is erased with them. */
  automatic?: OfferingName & { revision: string };
};

/** All that a job needs. It is removed when the study ends, since a survey's table may name people. */
export type StudyRequest = { study: StudyName; options: object; revisions: string[]; table: string | null };

export function reportsOf({ table, institution }: Store): Collection<Report> {
  return collection(table, `${institution}#reports`);
}

export function newReport(about: Pick<Report, "id" | "study" | "options" | "selection">): Report {
  const unknown = { cause: null, finding: null, progress: null, startedAt: null, endedAt: null };
  return { ...about, state: "queued", requestedAt: new Date().toISOString(), ...unknown };
}

export function succeeded(report: Report, finding: string): Report {
  return { ...report, state: "succeeded", cause: null, finding, progress: null, endedAt: new Date().toISOString() };
}

export function isUnderWay({ state }: Report): boolean {
  return state === "queued" || state === "running";
}

export function automaticReportId(offering: OfferingName): string {
  return `migration-${digest(offeringId(offering))}`;
}

export function requestKey({ institution }: Store, id: string): string {
  return dataKeys.study(institution, id, "request.json");
}

function tableKey({ institution }: Store, table: StudyTable, id: string): string {
  return `${resultsPrefix(institution, table)}${id}.parquet`;
}

export function readDocument({ data, institution }: Store, { id, automatic }: Report): Promise<StudyDocument> {
  const key = automatic
    ? dataKeys.revision(institution, automatic.revision, "migration.json")
    : dataKeys.study(institution, id, "report.json");
  return readJson(data, key);
}

export function readPage({ data, institution }: Store, id: string): Promise<string> {
  return readStored(data, dataKeys.study(institution, id, "report.html"), (bytes) => new TextDecoder().decode(bytes));
}

export function savedResultsOf({ data, institution }: Store, id: string): SavedResults {
  const prefix = dataKeys.study(institution, id, "tasks/");
  return {
    keys: async () => new Set((await data.list(prefix)).map(({ key }) => key.slice(prefix.length))),
    get: (key) => readStored(data, prefix + key, (bytes) => new TextDecoder().decode(bytes)),
    put: (key, json) => data.put(prefix + key, new TextEncoder().encode(json)),
  };
}

/**
 * An erasure looks for students in the Parquet, so that is written first. It removes the revisions that held them
 * before it looks, so a study that it missed finds its own revisions gone here.
 */
export async function publishReport(
  store: Store,
  report: Report,
  outputs: Outputs,
  revisions: string[],
): Promise<void> {
  const { institution, data } = store;
  const { document, html, tables } = outputs;
  for (const [table, parquet] of tables) await store.results.put(tableKey(store, table, report.id), parquet);
  await data.put(dataKeys.study(institution, report.id, "report.json"), encodeJson(document));
  await data.put(dataKeys.study(institution, report.id, "report.html"), new TextEncoder().encode(html));
  try {
    await checkRevisions(store, revisions);
  } catch (error) {
    if (error instanceof InputError) await removeReportFiles(store, report.id);
    throw error;
  }
  await reportsOf(store).put(report.id, succeeded(report, document.finding));
}

export async function checkRevisions({ data, institution }: Store, revisions: string[]): Promise<void> {
  for (const revision of revisions) {
    if (await data.head(dataKeys.revision(institution, revision, "offering.json"))) continue;
    throw new InputError("Data that the study reads was erased or replaced while it ran. Ask for it again.");
  }
}

export async function removeReportFiles(store: Store, id: string): Promise<void> {
  await store.data.purge(dataKeys.study(store.institution, id, ""));
  for (const table of Object.keys(STUDY_TABLES) as StudyTable[]) await store.results.purge(tableKey(store, table, id));
}
