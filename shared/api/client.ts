/** A typed client for the API, and the package's one export. The command line and the console use it too. */

import type { OfferingName } from "../domain/offering.ts";
import type { ExportOptions } from "../ingest/options.ts";
import type { Erasure } from "../pipeline/erasure/requests.ts";
import type { Status, UploadReport, UploadStatus } from "../pipeline/status.ts";
import type { FollowUp } from "../storage/follow-ups.ts";
import type { Page } from "./paging.ts";
import type { ApiCaller } from "./routes/access.ts";
import type { ApiChange, ChangePage } from "./routes/changes.ts";
import type { ApiContacts } from "./routes/contacts.ts";
import type { FollowUpEntry } from "./routes/follow-ups.ts";
import type { ApiMark } from "./routes/marks.ts";
import type { ApiModel } from "./routes/models.ts";
import type { ApiMovers } from "./routes/movers.ts";
import type { ApiOffering } from "./routes/offerings.ts";
import type { ApiPrediction, PredictionRequest } from "./routes/predictions.ts";
import type { ApiStudentScore } from "./routes/students.ts";
import type { ApiMigration, ApiReport, StudyBody } from "./routes/studies.ts";
import type { UploadTargets } from "./routes/uploads.ts";
import type { ApiScore } from "./served.ts";
import { type ClientOptions, createTransport, pause, send, type Transport } from "./transport.ts";

export { RefusedError } from "./transport.ts";
export type {
  ApiCaller,
  ApiChange,
  ApiContacts,
  ApiMark,
  ApiMigration,
  ApiModel,
  ApiMovers,
  ApiOffering,
  ApiPrediction,
  ApiReport,
  ApiScore,
  ApiStudentScore,
  ClientOptions,
  Erasure,
  ExportOptions,
  FollowUp,
  FollowUpEntry,
  OfferingName,
  PredictionRequest,
  Status,
  UploadStatus,
};

export type UploadDetail = UploadStatus & { report: UploadReport | null };

/** A method that gives a list fetches all of its pages. */
export type Client = Transport & {
  me(): Promise<ApiCaller>;
  status(): Promise<Status>;
  /** Sends an export, and returns the upload's id. */
  upload(
    files: { name: string; content: Blob }[],
    options?: ExportOptions,
    onSending?: (name: string) => void,
  ): Promise<string>;
  uploadStatus(id: string): Promise<UploadDetail>;
  confirm(upload: string): Promise<UploadStatus>;
  /** `since` is a date or time, for a folder whose earlier files are to stay. */
  retract(upload: string, since?: string): Promise<UploadStatus>;

  offerings(): Promise<ApiOffering[]>;
  offering(name: OfferingName): Promise<ApiOffering>;
  offeringScores(name: OfferingName): Promise<ApiScore[]>;
  /** The latest scores of every running offering. */
  scores(): Promise<ApiScore[]>;
  /** Keep the `since` that comes back, and pass it next time. */
  changes(since?: string): Promise<Omit<ChangePage, "next">>;
  contacts(query: { capacity: number } & Partial<OfferingName>): Promise<ApiContacts>;
  movers(limit: number): Promise<ApiMovers>;
  predict(request: PredictionRequest): Promise<ApiPrediction[]>;

  studentScores(student: string): Promise<ApiStudentScore[]>;
  marks(student: string, offering: OfferingName): Promise<ApiMark[]>;
  /** One student's, or everyone's. */
  followUps(student?: string): Promise<FollowUp[]>;
  addFollowUp(student: string, entry: FollowUpEntry): Promise<FollowUp>;
  /** Resolves once the student is gone. */
  erase(student: string): Promise<Erasure>;
  erasure(student: string): Promise<Erasure>;
  allowBack(student: string): Promise<Erasure>;

  models(): Promise<ApiModel[]>;
  /** Null unpins. */
  pin(model: string | null): Promise<unknown>;
  rollBack(): Promise<{ model_id: string }>;

  startStudy(request: Omit<StudyBody, "options"> & { options?: object }): Promise<ApiReport>;
  reports(): Promise<ApiReport[]>;
  /** With the first page of its students. */
  migration(offering: OfferingName): Promise<ApiMigration>;
};

export function createClient(options: ClientOptions): Client {
  const transport = createTransport(options);
  const { call, list } = transport;
  const offeringScores: Client["offeringScores"] = ({ course, term }) =>
    list(path`/offerings/${course}/${term}/scores`);
  const erasure: Client["erasure"] = (student) => call("GET", path`/students/${student}/erasure`);

  return {
    ...transport,
    me: () => call("GET", "/me"),
    status: () => call("GET", "/status"),
    uploadStatus: (id) => call("GET", path`/uploads/${id}`),
    confirm: (id) => call("POST", path`/uploads/${id}/confirm`),
    retract: (id, since) => call("POST", path`/uploads/${id}/retract` + (since ? path`?since=${since}` : "")),
    offerings: () => list("/offerings"),
    offering: ({ course, term }) => call("GET", path`/offerings/${course}/${term}`),
    offeringScores,
    contacts: ({ capacity, ...name }) =>
      call("GET", `/contacts?${new URLSearchParams({ ...name, capacity: `${capacity}` })}`),
    movers: (limit) => call("GET", `/movers?limit=${limit}`),
    predict: async (request) => (await call<Page<ApiPrediction>>("POST", "/predictions", request)).items,
    studentScores: (student) => list(path`/students/${student}/scores`),
    marks: (student, { course, term }) => list(path`/students/${student}/marks/${course}/${term}`),
    followUps: (student) => list(student === undefined ? "/follow-ups" : path`/students/${student}/follow-ups`),
    addFollowUp: (student, entry) => call("POST", path`/students/${student}/follow-ups`, entry),
    erasure,
    allowBack: (student) => call("DELETE", path`/students/${student}/erasure`),
    models: () => list("/models"),
    pin: (model) => call("POST", model === null ? "/models/unpin" : path`/models/${model}/pin`),
    rollBack: () => call("POST", "/models/rollback"),
    startStudy: (request) => call("POST", "/studies", request),
    reports: () => list("/reports"),
    migration: ({ course, term }) => call("GET", path`/offerings/${course}/${term}/migration`),

    async scores() {
      const pages: ApiScore[][] = [];
      for (const { course_alias, term_alias, scores } of await list<ApiOffering>("/offerings")) {
        if (scores !== null) pages.push(await offeringScores({ course: course_alias, term: term_alias }));
      }
      return pages.flat();
    },

    async erase(student) {
      let latest = await call<Erasure>("DELETE", path`/students/${student}`);
      for (let wait = 0; latest.state === "pending"; wait = Math.min(2 * wait + 100, 3000)) {
        await pause(wait);
        latest = await erasure(student);
      }
      if (latest.state === "failed")
        throw new Error("The erasure failed part way. The status has the cause; ask again once it is put right.");
      return latest;
    },

    async changes(since) {
      let page = await call<ChangePage>(
        "GET",
        since === undefined ? "/scores?limit=1000" : path`/scores?limit=1000&since=${since}`,
      );
      const items = [...page.items];
      while (page.next !== null) {
        page = await call("GET", path`/scores?limit=1000&cursor=${page.next}`);
        items.push(...page.items);
      }
      return { items, since: page.since };
    },

    async upload(files, exportOptions, onSending) {
      const announced = files.map(({ name, content }) => ({ name, size: content.size }));
      const { id, targets } = await call<UploadTargets>("POST", "/uploads", {
        files: announced,
        options: exportOptions,
      });
      for (const [at, { name, url, fields }] of targets.entries()) {
        onSending?.(name);
        const form = new FormData();
        for (const [field, value] of Object.entries(fields)) form.append(field, value);
        form.append("file", files[at]!.content);
        await send(url, { method: "POST", body: form }, options.fetch);
      }
      return id;
    },
  };
}

/** Keeps each value as text within its place in the address. */
function path(fixed: TemplateStringsArray, ...values: string[]): string {
  return String.raw(fixed, ...values.map(encodeURIComponent));
}
