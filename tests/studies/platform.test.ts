import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { describe, expect, it } from "vitest";
import { dispatch, isIdle } from "../../cli/runtime/dispatch.ts";
import { runSql } from "../../cli/runtime/sql.ts";
import { eraseFromStudies } from "../../shared/pipeline/erasure/studies.ts";
import { runStudyJob } from "../../shared/pipeline/study-job.ts";
import { dataKeys, offeringId } from "../../shared/storage/keys.ts";
import { newReport, publishReport } from "../../shared/storage/reports.ts";
import { readOffering, writeOffering } from "../../shared/storage/revisions.ts";
import { sourceAt } from "../../shared/studies/source.ts";
import { earlymark } from "../helpers/cli.ts";
import { canvas, folderOf } from "../helpers/gradebooks.ts";
import { openPipeline, syntheticExport } from "../helpers/pipeline.ts";
import { scratch } from "../helpers/scratch.ts";
import { study } from "./helpers.ts";

const folder = scratch();
const jobCommand = [process.execPath, fileURLToPath(new URL("../../cli/job-thread.ts", import.meta.url)), folder];
const pipeline = openPipeline({ folder, jobCommand, rates: { reads: 1e6, writes: 1e6 } });
const { store, platform } = pipeline;
const client = await pipeline.client("admin");
await pipeline.run(await syntheticExport({ day: 63 }));
const [{ course, term }] = await pipeline.scores();

const drainWith = (jobs) => dispatch({ ...pipeline.runtime, platform: { ...platform, jobs } }, () => isIdle(platform));
const reportOf = ({ id }) => client.call("GET", `/reports/${id}`);
const get = async (path) =>
  pipeline.api.request(`/v1${path}`, { headers: { authorization: `Bearer ${await pipeline.key()}` } });

async function studied(body, jobs = null) {
  const asked = await client.call("POST", "/studies", body);
  await drainWith(jobs);
  return reportOf(asked);
}

describe("a running offering", () => {
  const path = `/offerings/${offeringId({ course, term })}/migration`;

  it("has its migration without anyone asking, for the students who are scored", async () => {
    const { items, counts, steps, next } = await client.call("GET", `${path}?limit=1000`);
    const scored = (await pipeline.scores()).filter((score) => score.course === course);
    expect(new Set(items.map(({ student_id }) => student_id))).toEqual(
      new Set(scored.map(({ student_id }) => student_id)),
    );
    expect(counts.critical).toBeGreaterThan(0);
    expect(items.findIndex(({ critical }) => !critical)).toBe(counts.critical);
    expect({ steps: steps.length > 1, next }).toEqual({ steps: true, next: null });
  });

  it("has it as a report, with a page", async () => {
    const { report, finding } = await client.call("GET", path);
    expect((await client.call("GET", "/reports")).items).toContainEqual(
      expect.objectContaining({ id: report, automatic: true, finding }),
    );
    expect(await (await get(`/reports/${report}/html`)).text()).toContain("How students moved");
  });

  it.each([
    [60, false],
    [900, true],
  ])("of %i students has the study's own clusters and finding, stored or not", async (size, isStored) => {
    const own = openPipeline();
    const marks = (row) => Array.from({ length: 6 }, (_, column) => (row * row * 7 + row * column * 3) % 11);
    const students = Array.from({ length: size }, (_, row) => ({ id: `s${row}`, marks: marks(row) }));
    const files = folderOf({ "BIO.csv": canvas(students, 6) });
    const { finding, results } = await study("migration", await sourceAt([files], {}));
    const reader = await own.client("reader");

    await own.run(files);

    const [listed] = (await reader.call("GET", "/reports")).items;
    const report = await reader.call("GET", `/reports/${listed.id}`);
    expect(report).toMatchObject({ finding, results: results.map((row) => ({ ...row, silhouette: null })) });
    expect((await own.store.data.list("default/")).some(({ key }) => key.endsWith("migration.json"))).toBe(isStored);
  });

  it("has it remade by next week's export", async () => {
    const before = await client.call("GET", path);
    await pipeline.run(await syntheticExport({ pastTerms: 0, day: 91 }));
    const after = await client.call("GET", path);
    expect(after.report).toBe(before.report);
    expect(after.steps.length).toBeGreaterThan(before.steps.length);
  });
});

describe("POST /studies", () => {
  const body = { study: "first-unit" };
  const job = (state, cause = null) => ({ state, cause });

  it("gives the same rows as a local job, as the parts of an array job and in a function, and never doubles them", async () => {
    const asJob = await studied(body, platform.jobs);
    expect(asJob).toMatchObject({ state: "succeeded", finding: expect.stringContaining("first unit") });
    expect(asJob.results).toHaveLength(24);

    const saved = [];
    const array = {
      describe: async () => (saved.length > 0 ? job("succeeded") : undefined),
      async submit({ parameters }) {
        for (const arrayIndex of [2, 0, 1]) {
          await runStudyJob({
            store,
            parameters: { ...parameters, parts: "3" },
            arrayIndex,
            signal: AbortSignal.any([]),
            progress() {},
          });
          saved.push((await store.data.list(dataKeys.study("default", asJob.id, "tasks/"))).length);
        }
      },
    };
    expect((await studied(body, array)).results).toEqual(asJob.results);
    expect(saved).toSatisfy(([first, second, all]) => 0 < first && first < second && all === 24);
    expect((await studied(body)).results).toEqual(asJob.results);

    const { rows } = await runSql(
      pipeline,
      "SELECT * EXCLUDE (institution, report_id, ran_at, options) FROM study_first_unit",
    );
    expect(rows).toEqual(asJob.results);
    expect((await get(`/reports/${asJob.id}/html`)).headers.get("content-security-policy")).toContain(
      "default-src 'none'",
    );
  });

  it("says when each run was and with what options, so that the latest can be picked", async () => {
    const { results } = await studied({ ...body, options: { priors: "equal" } });
    const latest = "SELECT * FROM study_first_unit WHERE ran_at = (SELECT max(ran_at) FROM study_first_unit)";

    const { rows } = await runSql(pipeline, latest);

    expect(rows).toMatchObject(results);
    expect(JSON.parse(rows[0].options)).toMatchObject({ priors: "equal" });
  });

  it("shows what a job waits for, its progress, and why it failed", async () => {
    const asked = await client.call("POST", "/studies", { ...body, options: { cost: 2 } });
    const states = [undefined, job("queued", "No capacity."), job("running"), job("failed", "Out of memory.")];
    const seen = [];
    await drainWith({
      submit: async () => {},
      async describe() {
        seen.push(await reportOf(asked));
        return states.shift();
      },
    });
    expect(seen.slice(2)).toMatchObject([
      job("queued", "No capacity."),
      { state: "running", progress: { done: 0, total: 24 } },
    ]);
    expect(await reportOf(asked)).toMatchObject(job("failed", "Out of memory."));
    expect((await get(`/reports/${asked.id}/html`)).status).toBe(409);
  });

  it("gives the reason that data does not suit a study", async () => {
    expect(await studied({ ...body, terms: [term] })).toMatchObject(
      job("failed", expect.stringContaining("needs final results")),
    );
  });

  it.each([
    { study: "astrology" },
    { study: "survey" },
    { ...body, options: { kernel: "cubic" } },
    { ...body, courses: ["None"] },
  ])("refuses %j at once", async (bad) => {
    await expect(client.call("POST", "/studies", bad)).rejects.toMatchObject({ status: 400 });
  });

  it("takes three studies at a time", async () => {
    const ask = (cost) => client.call("POST", "/studies", { ...body, courses: [course], options: { cost } });
    for (const cost of [3, 4, 5, 5]) await ask(cost);
    await expect(ask(6)).rejects.toMatchObject({ status: 429 });
    await drainWith(null);
  });

  it("studies a survey's table, and does not keep it", async () => {
    const table = [
      "name,attempts,Q1",
      ...Array.from({ length: 60 }, (_, row) => `Respondent,${1 + (row % 2)},${row % 4}`),
    ];
    const report = await studied({ study: "survey", table: table.join("\n") });
    expect(report.results).toHaveLength(2);
    const kept = await store.data.list(dataKeys.study("default", report.id, ""));
    expect(kept.map(({ key }) => key.split("/").at(-1))).toEqual(["report.html", "report.json"]);
  });
});

it("the command studies the stored data, writes its files and keeps its rows", async () => {
  const out = scratch();
  const { status, stdout } = await earlymark([
    "study",
    "migration",
    "--data",
    folder,
    "--terms",
    term,
    "--clusters",
    4,
    "--out",
    out,
    "--json",
  ]);
  const { results } = JSON.parse(stdout);
  expect({ status, k: results[0].k, file: readFileSync(join(out, "migration.json"), "utf8") }).toEqual({
    status: 0,
    k: 4,
    file: stdout,
  });
  expect(readdirSync(out)).toEqual(
    expect.arrayContaining(["migration.html", "study_migration.parquet", "study_migration_students.parquet"]),
  );
  expect(
    (await runSql(pipeline, "SELECT * EXCLUDE (institution, report_id, ran_at, options) FROM study_migration")).rows,
  ).toEqual(results);
});

it("a report whose data was erased while it was being written leaves nothing behind", async () => {
  const report = newReport({ id: "late", study: "migration", options: {}, selection: {} });
  const outputs = { document: { finding: "" }, html: "", tables: [["study_migration_students", Uint8Array.of(1)]] };
  await expect(publishReport(store, report, outputs, ["gone"])).rejects.toThrow(/erased/);
  expect(await store.data.list("default/studies/late/")).toEqual([]);
  expect(await store.results.list("default/study_migration_students/late")).toEqual([]);
});

it("an erasure remakes the reports that name the student, and stops a study of the old data", async () => {
  const report = await studied({ study: "migration", courses: [course], terms: [term] });
  const [{ student_id: erased }] = (await client.call("GET", `/reports/${report.id}/students`)).items;
  const inFlight = await client.call("POST", "/studies", { study: "migration", courses: [course] });
  for (const record of await store.records.offerings.list()) {
    const old = await readOffering(store, record.revision.id);
    const id = await writeOffering(store, {
      ...old,
      enrolments: old.enrolments.filter(({ studentId }) => studentId !== erased),
    });
    if (id === record.revision.id) continue;
    await store.records.offerings.put(offeringId(record), { ...record, revision: { ...record.revision, id } });
    await store.data.purge(dataKeys.revision("default", record.revision.id, ""));
  }

  for (const _again of [1, 2]) await eraseFromStudies(store, (id) => id === erased);
  await drainWith(null);

  expect(await reportOf(inFlight)).toMatchObject({ state: "failed", cause: expect.stringContaining("erased") });
  expect((await get(`/reports/${report.id}`)).status).toBe(404);
  const sql = `SELECT count(DISTINCT report_id) AS reports, count_if(student_id = '${erased}') AS named FROM study_migration_students`;
  expect((await runSql(pipeline, sql)).rows).toEqual([{ reports: 2, named: 0 }]);
  for (const { key } of await store.data.list("default/studies/")) {
    expect(new TextDecoder().decode(await store.data.get(key))).not.toContain(erased);
  }
});
