import { createRoute, z } from "@hono/zod-openapi";
import { compareText } from "../../domain/offering.ts";
import { pinStudy, queueStudy } from "../../pipeline/study-requests.ts";
import { PAGE_POLICY } from "../../reports/page.ts";
import { digest, offeringId } from "../../storage/keys.ts";
import {
  automaticReportId,
  isUnderWay,
  REPORT_STATES,
  type Report,
  readDocument,
  readPage,
  reportsOf,
} from "../../storage/reports.ts";
import type { Store } from "../../storage/store.ts";
import { STUDIES, STUDY_NAMES, type StudyName } from "../../studies/catalogue.ts";
import type { MigrationFindings } from "../../studies/migration/findings.ts";
import { migrationSchema, studentRowSchema, studentsIn } from "../../studies/migration/shapes.ts";
import { type Selection, selection } from "../../studies/options.ts";
import type { Findings } from "../../studies/study.ts";
import { pageAfter, pageOf, pageQuery } from "../paging.ts";
import { ApiError } from "../problem.ts";
import { type Api, json, needs, offeringParams, PROBLEMS } from "../route.ts";
import { findOffering, isStale } from "../served.ts";

/** Each may hold several machines. */
const MOST_UNDER_WAY = 3;

const requestSchemas = STUDY_NAMES.map((study) =>
  z.strictObject({
    study: z.literal(study).describe(STUDIES[study].summary),
    options: (STUDIES[study].options as z.ZodObject).prefault({}),
    ...(STUDIES[study].reads === "table"
      ? { table: z.string().min(1).describe("The table, as CSV") }
      : selection.shape),
  }),
);
export type StudyBody = Selection & { study: StudyName; options?: object; table?: string };

const reportSchema = z
  .object({
    id: z.string(),
    study: z.enum(STUDY_NAMES),
    options: z.looseObject({}),
    ...selection.shape,
    automatic: z.boolean().describe("Whether it is remade on each update of a running offering"),
    state: z.enum(REPORT_STATES),
    cause: z.string().nullable().describe("Why it failed, or what it waits for"),
    progress: z.object({ done: z.int(), total: z.int(), seconds_left: z.number().nullable() }).nullable(),
    finding: z.string().nullable(),
    requested_at: z.iso.datetime(),
    ended_at: z.iso.datetime().nullable(),
  })
  .openapi("Report");

export type ApiReport = z.infer<typeof reportSchema>;

const reportParams = z.object({ id: z.string().max(200) });
const studentsPage = pageOf(studentRowSchema);

const liveMigrationSchema = migrationSchema.extend({
  report: z.string(),
  finding: z.string(),
  data_as_of: z.iso.datetime(),
  stale: z.boolean(),
  ...studentsPage.shape,
});

export type ApiMigration = z.infer<typeof liveMigrationSchema>;

const postStudy = createRoute({
  method: "post",
  path: "/v1/studies",
  summary: "Run a study on the stored data, or on a survey table",
  ...needs("uploader"),
  request: {
    body: {
      required: true,
      ...json("The study", z.discriminatedUnion("study", requestSchemas as [(typeof requestSchemas)[number]])),
    },
  },
  responses: { 202: json("Follow it at GET /v1/reports/{id}", reportSchema), ...PROBLEMS },
});

const listReports = createRoute({
  method: "get",
  path: "/v1/reports",
  summary: "List studies and their reports",
  ...needs("reader"),
  request: { query: pageQuery },
  responses: { 200: json("Newest first", pageOf(reportSchema)), ...PROBLEMS },
});

const getReport = createRoute({
  method: "get",
  path: "/v1/reports/{id}",
  summary: "Get a study's state and, once it has succeeded, its results",
  ...needs("reader"),
  request: { params: reportParams },
  responses: {
    200: json(
      "The report",
      reportSchema.extend({ results: z.array(z.looseObject({})).optional(), details: z.unknown().optional() }),
    ),
    ...PROBLEMS,
  },
});

const getPage = createRoute({
  method: "get",
  path: "/v1/reports/{id}/html",
  summary: "Get a report as a page",
  ...needs("reader"),
  request: { params: reportParams },
  responses: {
    200: { description: "One self-contained file", content: { "text/html": { schema: z.string() } } },
    ...PROBLEMS,
  },
});

const listStudents = createRoute({
  method: "get",
  path: "/v1/reports/{id}/students",
  summary: "List the students of a migration report",
  ...needs("reader"),
  request: { params: reportParams, query: pageQuery },
  responses: { 200: json("By offering, critical students first", studentsPage), ...PROBLEMS },
});

const getMigration = createRoute({
  method: "get",
  path: "/v1/offerings/{course}/{term}/migration",
  summary: "Get a running offering's clusters, the moves between them, and its students",
  ...needs("reader"),
  request: { params: offeringParams, query: pageQuery },
  responses: {
    200: json("Critical students come first", liveMigrationSchema),
    ...PROBLEMS,
  },
});

export function studyRoutes(api: Api): void {
  api.openapi(postStudy, async (context) => {
    const { store } = context.var;
    const { study, options, table, ...chosen } = context.req.valid("json") as StudyBody & { options: object };
    const pinned = await pinStudy(store, { study, options, table, selection: chosen });
    const others = (await reportsOf(store).list()).filter(
      (report) => isUnderWay(report) && report.id !== pinned.report.id,
    );
    if (others.length >= MOST_UNDER_WAY)
      throw new ApiError(429, `${MOST_UNDER_WAY} studies are under way. Ask again when one has ended.`);
    return context.json(describe(await queueStudy(store, pinned)), 202, {
      location: `/v1/reports/${pinned.report.id}`,
    });
  });

  api.openapi(listReports, async (context) => {
    const { store } = context.var;
    const scored = new Set((await store.records.offerings.list()).map(({ scores }) => scores?.revision));
    const reports = (await reportsOf(store).list())
      .filter(({ automatic }) => !automatic || scored.has(automatic.revision))
      .sort((a, b) => compareText(b.requestedAt, a.requestedAt));
    return context.json(
      pageAfter(reports.map(describe), ({ id }) => id, context.req.valid("query")),
      200,
    );
  });

  api.openapi(getReport, async (context) => {
    const report = await findReport(context.var.store, context.req.valid("param").id);
    if (report.state !== "succeeded") return context.json(describe(report), 200);
    const { results, details } = await findingsOf(context.var.store, report);
    return context.json({ ...describe(report), results, details: details as object }, 200);
  });

  api.openapi(getPage, async (context) => {
    const { store } = context.var;
    const report = await findFinished(store, context.req.valid("param").id);
    const migration = report.study === "migration" ? await readMigration(store, report) : null;
    if (migration)
      context.set(
        "namedInPage",
        studentsIn(migration).map(({ student_id }) => student_id),
      );
    // Drawing an offering's page on each update would cost far more than its clusters do.
    const page = report.automatic
      ? (await import("../../studies/migration/report.ts")).migrationReport(migration!)
      : await readPage(store, report.id);
    return context.html(page, 200, { "content-security-policy": PAGE_POLICY });
  });

  api.openapi(listStudents, async (context) => {
    const { store } = context.var;
    const document = await findingsOf(store, await findFinished(store, context.req.valid("param").id));
    return context.json(pageOfStudents(document, context.req.valid("query")), 200);
  });

  api.openapi(getMigration, async (context) => {
    const { store } = context.var;
    const { course, term } = context.req.valid("param");
    const offering = await findOffering(store, course, term);
    const report = await reportsOf(store).get(automaticReportId(offering));
    if (!offering.scores || report?.automatic?.revision !== offering.scores.revision) {
      throw new ApiError(
        404,
        "Migration follows a running offering's scores by a moment. For a finished one, use POST /v1/studies.",
      );
    }
    const document = await readMigration(store, report);
    const about = {
      report: report.id,
      finding: document.finding,
      data_as_of: offering.scores.dataAsOf,
      stale: isStale(offering, offering.scores.id),
    };
    return context.json(
      { ...document.details.migrations[0]!, ...about, ...pageOfStudents(document, context.req.valid("query")) },
      200,
    );
  });
}

/** A cursor travels in a URL, so it holds a place in one version of the report and not a student's id. */
function pageOfStudents(document: Findings, query: z.infer<typeof pageQuery>): z.infer<typeof studentsPage> {
  const students = studentsIn(document);
  const version = digest(document.results);
  const { items, next } = pageAfter([...students.keys()], (at) => `${version}.${at}`, query);
  return { items: items.map((at) => students[at]!), next };
}

/** An automatic report goes when its offering's scores do, since its students may have left. */
async function findReport(store: Store, id: string): Promise<Report> {
  const report = await reportsOf(store).get(id);
  const offering = report?.automatic && (await store.records.offerings.get(offeringId(report.automatic)));
  if (report && report.automatic?.revision === offering?.scores?.revision) return report;
  throw new ApiError(404, "There is no such report. GET /v1/reports lists them.");
}

async function findFinished(store: Store, id: string): Promise<Report> {
  const report = await findReport(store, id);
  if (report.state === "succeeded") return report;
  throw new ApiError(
    409,
    report.state === "failed" ? `The study failed. ${report.cause}` : "The study has not finished yet.",
  );
}

function describe(report: Report): ApiReport {
  const { id, study, options, state, cause, progress, finding } = report;
  return {
    id,
    study,
    options: { ...options },
    ...report.selection,
    automatic: report.automatic !== undefined,
    state,
    cause,
    progress: progress && { done: progress.done, total: progress.total, seconds_left: progress.secondsLeft },
    finding,
    requested_at: report.requestedAt,
    ended_at: report.endedAt,
  };
}

async function findingsOf(store: Store, report: Report): Promise<Findings> {
  if (!report.automatic) return readDocument(store, report);
  return (await import("../../pipeline/study-automatic.ts")).readAutomaticMigration(store, report.automatic.revision);
}

function readMigration(store: Store, report: Report): Promise<MigrationFindings> {
  return findingsOf(store, report) as Promise<MigrationFindings>;
}
