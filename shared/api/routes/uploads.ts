import { createRoute, z } from "@hono/zod-openapi";
import { LIMITS } from "../../ingest/limits.ts";
import { isLitter } from "../../ingest/litter.ts";
import { exportOptions } from "../../ingest/options.ts";
import { confirmUpload, retractUpload } from "../../pipeline/decisions.ts";
import { SOURCE_KINDS } from "../../pipeline/source.ts";
import {
  readStatus,
  readUploadStatus,
  UPLOAD_STATES,
  type UploadReport,
  type UploadStatus,
} from "../../pipeline/status.ts";
import { announceUpload, uploadKey } from "../../pipeline/uploads.ts";
import type { Store } from "../../storage/store.ts";
import { ApiError } from "../problem.ts";
import { type Api, json, needs, PROBLEMS } from "../route.ts";

/** A presigned target is up to 4 KB, and Lambda's response is at most 6 MB. */
const MAX_FILES = 1000;

const fileName = z
  .string()
  .refine((name) => Buffer.byteLength(name) <= 255, "At most 255 bytes")
  .refine(
    (name) => name.split("/").every((part) => !/^\.{0,2}$|[\\\p{Cc}]/u.test(part)),
    "A relative path with no empty part, dots alone, backslash or control character",
  )
  // S3 would put the browser's own file name in place of this.
  .refine((name) => !/\$\{filename\}/.test(name), "No placeholder")
  .refine((name) => !isLitter(name), "Not a hidden or temporary file, which would never be read");

const announcement = z.strictObject({
  files: z
    .array(z.strictObject({ name: fileName, size: z.int().min(0).max(LIMITS.fileBytes).describe("In bytes") }))
    .min(1)
    .max(MAX_FILES, `At most ${MAX_FILES} files: put more in a zip`)
    .refine((files) => new Set(files.map(({ name }) => name)).size === files.length, "Each name only once"),
  options: exportOptions.default({}),
});

const targets = z.object({
  id: z.string(),
  targets: z.array(z.object({ name: z.string(), url: z.string(), fields: z.record(z.string(), z.string()) })),
});

export type UploadTargets = z.infer<typeof targets>;

const uploadStatus = z.object({
  id: z.string(),
  state: z.enum(UPLOAD_STATES),
  message: z.string(),
  created_at: z.iso.datetime(),
});

const offeringName = z.object({ course: z.string(), term: z.string() });

const report = z.object({
  files: z.array(
    z.object({
      name: z.string(),
      format: z.string().nullable(),
      rows: z.int(),
      inferred: z.array(z.string()).optional().describe("What was worked out rather than stated"),
      ignoredColumns: z.array(z.string()).optional(),
      ignoredRows: z.array(z.int()).optional(),
    }),
  ),
  problems: z.array(
    z.object({
      severity: z.enum(["error", "warning"]),
      rule: z.string(),
      file: z.string().nullable(),
      row: z.int().nullable(),
      column: z.string().nullable(),
      count: z.int(),
      message: z.string(),
    }),
  ),
  accepted: z.array(
    offeringName.extend({
      state: z.string(),
      as_of_day: z.int().nullable(),
      enrolments: z.int(),
      assessments: z.int(),
    }),
  ),
  held: z.array(offeringName).describe("Left as they were until the upload is confirmed"),
  refused: z.array(offeringName),
  notRefreshed: z.array(offeringName).describe("Running offerings that this upload has no data for"),
  outcomes: z
    .array(offeringName.extend({ rows: z.int(), students: z.int(), matched: z.int(), used: z.boolean() }))
    .describe("Students in the outcomes extract, in the gradebooks and in both, and whether they are trained on"),
  waitingFor: z.array(z.string()),
});

const status = z.object({
  source: z.enum(SOURCE_KINDS),
  uploads: z.array(uploadStatus),
  model_id: z.string().nullable(),
  shortfall: z.string().nullable().describe("What the history lacks, when it cannot be trained on"),
  jobs: z.array(
    z.object({
      model_id: z.string(),
      deep: z.boolean(),
      state: z.enum(["planned", "training", "trained", "failed"]),
      cause: z.string().nullable(),
      device: z.string().nullable(),
    }),
  ),
  failures: z.array(
    z.object({ stage: z.string(), subject: z.string(), cause: z.string(), dead_lettered: z.boolean(), at: z.string() }),
  ),
});

const uploadId = z.object({ id: z.string().max(100) });

const NO_SUCH_UPLOAD = "There is no such upload. GET /v1/status lists the recent ones.";

const DECIDED = {
  202: json("The upload, which is `processing` until the scores follow", uploadStatus),
  ...PROBLEMS,
};

const confirm = createRoute({
  method: "post",
  path: "/v1/uploads/{id}/confirm",
  summary: "Apply an upload's held files",
  ...needs("uploader"),
  request: { params: uploadId },
  responses: DECIDED,
});

const since = z
  .union([z.iso.date(), z.iso.datetime({ offset: true })], "A date such as 2026-10-05, or a time with its zone")
  .describe("For a folder in uploads/: undo only the files that came from this UTC date, or this time, on");

const retract = createRoute({
  method: "post",
  path: "/v1/uploads/{id}/retract",
  summary: "Undo an upload",
  ...needs("uploader"),
  request: { params: uploadId, query: z.object({ since: since.optional() }) },
  responses: DECIDED,
});

const startUpload = createRoute({
  method: "post",
  path: "/v1/uploads",
  summary: "Announce an export's files and get a target for each",
  ...needs("uploader"),
  request: { body: { required: true, ...json("The export is read when its last file arrives", announcement) } },
  responses: {
    201: json("Within an hour, POST each target's fields and then `file` to its URL, as a multipart form", targets),
    ...PROBLEMS,
  },
});

const getUpload = createRoute({
  method: "get",
  path: "/v1/uploads/{id}",
  summary: "Get an upload's state and validation report",
  ...needs("uploader"),
  request: { params: uploadId },
  responses: { 200: json("The upload", uploadStatus.extend({ report: report.nullable() })), ...PROBLEMS },
});

const getStatus = createRoute({
  method: "get",
  path: "/v1/status",
  summary: "Get recent uploads, training jobs and failures, with their causes",
  ...needs("uploader"),
  responses: { 200: json("The institution's status", status), ...PROBLEMS },
});

export function uploadRoutes(api: Api): void {
  api.openapi(startUpload, async (context) => {
    const { store } = context.var;
    const { files, options } = context.req.valid("json");
    const upload = await announceUpload(store, files, { options, synthetic: false });
    const targets = await Promise.all(
      files.map(async ({ name, size }) => {
        const { url, fields } = await store.uploads.uploadTarget(uploadKey(store, upload, name), size);
        return { name, url: new URL(url, context.req.url).href, fields };
      }),
    );
    return context.json({ id: upload.id, targets }, 201);
  });

  api.openapi(getUpload, async (context) =>
    context.json(await detailOf(context.var.store, context.req.valid("param").id), 200),
  );

  api.openapi(confirm, async (context) => {
    const { store } = context.var;
    const { id } = context.req.valid("param");
    await confirmUpload(store, id);
    return context.json(await stateOf(store, id), 202);
  });

  api.openapi(retract, async (context) => {
    const { store } = context.var;
    const { id } = context.req.valid("param");
    await retractUpload(store, id, context.req.valid("query").since);
    return context.json(await stateOf(store, id), 202);
  });

  api.openapi(getStatus, async (context) => context.json(await readStatus(context.var.store), 200));
}

async function stateOf(store: Store, id: string): Promise<UploadStatus> {
  const { report: _, ...upload } = await detailOf(store, id);
  return upload;
}

async function detailOf(store: Store, id: string): Promise<UploadStatus & { report: UploadReport | null }> {
  const upload = await readUploadStatus(store, id);
  if (upload === undefined) throw new ApiError(404, NO_SUCH_UPLOAD);
  return upload;
}
