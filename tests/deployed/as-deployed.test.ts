import { cpSync, globSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { afterAll, afterEach, describe, expect, onTestFinished, test } from "vitest";
import { filesAt } from "../../shared/ingest/files.ts";
import { MAX_DELIVERIES, STAGE_NAMES } from "../../shared/pipeline/routes.ts";
import { workbook } from "../gradebooks/workbook.ts";
import { earlymark } from "../helpers/cli.ts";
import { dataset, hasDatasets } from "../helpers/datasets.ts";
import { sample } from "../helpers/gradebooks.ts";
import { openPipeline, syntheticExport } from "../helpers/pipeline.ts";
import { scratch } from "../helpers/scratch.ts";
import { deploy } from "./deployment.ts";
import { personToken } from "./gateway.ts";
import { describeInstitutions, INSTITUTIONS } from "./institution-suite.ts";
import { bundleOf, handlersOf, readJson, synthesise, synthesiseUnbundled } from "./template.ts";
import { describeTemplate } from "./template-suite.ts";
import { tourApi } from "./tour.ts";

const template = await synthesise(scratch(), { trainer: "sagemaker", institutions: INSTITUTIONS });
const batchTemplate = await synthesiseUnbundled(scratch(), { trainer: "batch" });
const cpuTemplate = await synthesiseUnbundled(scratch(), {});
describeTemplate("sagemaker", template);
describeTemplate("batch", batchTemplate);
describeTemplate("cpu", cpuTemplate);
describeInstitutions(template);

const deployment = await deploy(template);
afterAll(deployment.stop);
afterEach(() => expect(deployment.denied.splice(0), "calls that IAM would refuse: see infra/access.ts").toEqual([]));

const history = await syntheticExport();
const withClicks = sample("oulad-original");

/** All but what depends on the clock. */
const comparable = (scores) =>
  scores
    .map(({ scored_at, data_as_of, stale, ...rest }) => rest)
    .sort((a, b) => `${a.course} ${a.student_id}`.localeCompare(`${b.course} ${b.student_id}`));

async function localScores(institution, folder, options) {
  const pipeline = openPipeline({ institution });
  await pipeline.run(folder, options);
  return comparable(await pipeline.scores());
}

describe("the bundles", () => {
  const filesOf = (name) => {
    const folder = bundleOf(template, handlersOf(template).get(name));
    const paths = globSync("**", { cwd: folder }).map((file) => join(folder, file));
    return paths.filter((path) => statSync(path).isFile());
  };
  const megabytes = (name) => filesOf(name).reduce((sum, path) => sum + statSync(path).size, 0) / 1e6;
  const mentions = (name, pattern) =>
    filesOf(name).some((path) => !path.endsWith(".mjs") || pattern.test(readFileSync(path, "utf8")));

  test.each(["api", ...STAGE_NAMES])("%s fits Lambda with room to spare", (name) => {
    expect(megabytes(name)).toBeLessThan(50);
    expect(JSON.stringify(handlersOf(template).get(name).props.Environment).length).toBeLessThan(2048);
  });

  test("include the console, and the settings that it starts with", () => {
    const { props } = template.resources.find(({ type }) => type === "Custom::CDKBucketDeployment");
    const [files, settings] = props.SourceObjectKeys.map((key) => join(template.folder, `asset.${key.slice(0, -4)}`));
    expect(readdirSync(files)).toEqual(expect.arrayContaining(["index.html", "main.js"]));

    const text = readFileSync(join(settings, "config.json"), "utf8");
    const config = JSON.parse(text.replace(/<<marker:.*?>>/g, (marker) => props.SourceMarkers[1][marker]));
    const [people] = template.ofType("Cognito::UserPoolClient");
    expect(config).toMatchObject({
      apiUrl: template.outputs.ApiUrl,
      auth: {
        tokenUrl: template.outputs.TokenUrl,
        clientId: people.ref,
        scope: people.props.AllowedOAuthScopes.join(" "),
      },
    });
    expect(people.props.CallbackURLs).toEqual([template.outputs.ConsoleUrl]);
  });

  test("keep DuckDB and TensorFlow out of the API", () => {
    expect(mentions("study", /@tensorflow/)).toBe(true);
    expect(mentions("api", /@duckdb|@tensorflow/)).toBe(false);
  });
});

describe("a deployment", { timeout: 300_000 }, () => {
  const north = deployment.client("north:admin");

  test("scores a folder copied into an institution's prefix as the local runtime does", async () => {
    await deployment.copy(history, "north", "north/week 1+/");
    await deployment.settle();

    const scores = comparable(await north.scores());
    expect(scores.length).toBeGreaterThan(100);
    expect(scores).toEqual(await localScores("north", history));
    expect(await north.status()).toMatchObject({ uploads: [{ state: "done" }], failures: [] });
  });

  test("trains the network in one SageMaker job, from the image's files and in its role", async () => {
    expect(deployment.jobs.submitted).toHaveLength(1);
    await deployment.jobs.runAll();
    await deployment.settle();

    expect((await north.status()).jobs).toMatchObject([{ state: "trained" }, { deep: true, state: "trained" }]);
    expect(deployment.queues.messages.size).toBe(0);
  });

  test("serves the command line, as a system with client credentials", async () => {
    const env = {
      EARLYMARK_CLIENT_ID: template.outputs["south.sis.ClientId"],
      EARLYMARK_CLIENT_SECRET: "secret",
      EARLYMARK_TOKEN_URL: `${deployment.url}/oauth2/token`,
    };
    const run = (...words) => earlymark([...words, "--url", deployment.url], { env });
    const uploading = run("upload", withClicks, "--replay", "2014J", "--as-of", 100);
    while (!(await Promise.race([uploading, sleep(50)]))) await deployment.settle();

    expect(await uploading).toMatchObject({ status: 0, stdout: expect.stringContaining("done") });
    const scores = JSON.parse((await run("scores", "--format", "json")).stdout);
    expect(new Set(scores.map(({ institution }) => institution))).toEqual(new Set(["south"]));
    expect(await run("status")).toMatchObject({ status: 0, stdout: expect.stringContaining("done") });
  });

  test("keeps each caller to its own institution and role", async () => {
    const [{ student_id }] = await north.scores();
    const statusOf = async (token, path = "/status") =>
      (await fetch(`${deployment.url}/v1${path}`, { headers: { authorization: `Bearer ${token}` } })).status;
    const member = (...groups) => personToken(template, groups);

    expect(await statusOf(member("north:reader"), `/students/${student_id}/scores`)).toBe(200);
    expect(await statusOf(member("south:admin"), `/students/${student_id}/scores`)).toBe(404);
    expect(await statusOf(member("north:reader"))).toBe(403);
    expect(await statusOf(member("north:reader", "north:uploader"))).toBe(200);
    expect(await statusOf(member("north:admin", "south:admin"))).toBe(403);
    expect(await statusOf(member())).toBe(403);
    expect(await statusOf("none")).toBe(401);

    await expect(deployment.copy(withClicks, "south", "north/")).rejects.toThrow("Access Denied");
    expect(deployment.denied.splice(0)).toEqual([expect.stringMatching(/^south.DataOfficer s3:PutObject /)]);
  });

  test("notices a missing permission, gives up, and recovers when the dead letters are redriven", async () => {
    const west = deployment.client("north-west:admin");
    const whole = deployment.policies.get("score");
    const without = whole.map((each) => ({
      ...each,
      Action: [each.Action].flat().filter((a) => a !== "s3:PutObject"),
    }));
    deployment.policies.set("score", without);
    onTestFinished(() => deployment.policies.set("score", whole));
    await deployment.copy(await syntheticExport({ pastTerms: 0, students: 30 }), "north-west", "north-west/export/");
    await deployment.queues.advance(1500);

    expect(deployment.denied.splice(0)).toContainEqual(expect.stringMatching(/^score s3:PutObject .*west\/scores\//));
    const [upload] = (await west.status()).uploads;
    expect(upload).toMatchObject({ state: "failed", message: expect.stringContaining("Access Denied") });

    deployment.policies.set("score", whole);
    const dead = template.outputs.DeadLetterQueues.split(" ");
    for (const arn of dead) deployment.queues.move(arn, arn.replace(/-dead$/, ""));
    await deployment.settle();
    expect(await west.status()).toMatchObject({ uploads: [{ state: "done" }], failures: [] });
  });

  test("grades a term's scores once its outcomes arrive", async () => {
    const finished = await syntheticExport({ pastTerms: 0, students: 30, day: Infinity });
    const { termStarts } = readJson(finished, "earlymark.json");
    writeFileSync(join(finished, "earlymark.json"), JSON.stringify({ termStarts }));
    await deployment.copy(finished, "north-west", "north-west/finished/");
    await deployment.settle();

    expect(await deployment.client("north-west:admin").status()).toMatchObject({ failures: [] });
    expect(await deployment.resultKeys("north-west/grades/")).toHaveLength(4);
  });

  test("reads gradebooks, a workbook and an archive as the local runtime does", async () => {
    const folder = scratch();
    for (const file of ["canvas.csv", "blackboard.xls", "oneroster-1.2.zip"]) cpSync(sample(file), join(folder, file));
    writeFileSync(
      join(folder, "Logic.xlsx"),
      workbook({
        Marks: [
          ["Student ID", "Essay"],
          ["a1", 40],
          ["a2", 75],
        ],
      }),
    );
    writeFileSync(join(folder, "earlymark.json"), JSON.stringify({ term: "Spring 2027", max: 100 }));
    await deployment.copy(folder, "east", "east/gradebooks/");
    await deployment.settle();

    const scores = comparable(await deployment.client("east:reader").scores());
    expect(new Set(scores.map(({ course }) => course)).size).toBeGreaterThanOrEqual(3);
    expect(scores.map(({ course }) => course)).toContain("Logic");
    expect(scores).toEqual(await localScores("east", folder));
  });

  test("answers every route, erasure among them, and prints no student's id", async () => {
    await deployment.copy(await syntheticExport({ pastTerms: 0, day: 77 }), "north", "north/week-2/");
    await deployment.settle();
    const [[score], { uploads }] = await Promise.all([north.scores(), north.status()]);
    const subjects = { score, upload: uploads[0], migration: await north.migration(score) };
    const statuses = await tourApi(deployment, personToken(template, ["north:admin"]), subjects);

    expect(Object.keys(statuses).length).toBeGreaterThan(10);
    // 409 says that the request does not apply: there is no earlier model to go back to, for instance.
    expect(Object.entries(statuses).filter(([, status]) => status >= 300 && status !== 409)).toEqual([]);
    expect(await north.status()).toMatchObject({ failures: [] });
    const left = (await north.scores()).map(({ student_id }) => student_id);
    expect([left.length > 100, left.includes(score.student_id)]).toEqual([true, false]);
    const reports = await north.list("/reports");
    expect(new Set(reports.map(({ state }) => state))).toEqual(new Set(["succeeded"]));
    expect(deployment.log.join("")).toContain("A message failed");
    expect(deployment.log.join("")).not.toContain("SYN-");
  });

  test("has run every function, and lets each give up on a message", async () => {
    expect(new Set(deployment.runs.map(({ name }) => name))).toEqual(new Set(handlersOf(template).keys()));

    const { delivered, messages } = deployment.queues;
    const lastOfEach = new Map(delivered.map((message) => [message.queue, message]));
    for (const message of lastOfEach.values()) messages.add({ ...message, deliveries: MAX_DELIVERIES - 1 });
    await deployment.settle();
    const dead = [...messages].filter(({ queue }) => queue.arn.endsWith("-dead"));
    expect(dead).toHaveLength(STAGE_NAMES.length);
  });

  test.skipIf(!hasDatasets)("gets the local runtime's risks from OULAD", async () => {
    const options = { replay: "2013J", asOf: 56 };
    const open = deployment.client("open:uploader");
    const files = (await filesAt([dataset("oulad")])).map(({ name, path }) => ({
      name,
      content: new Blob([readFileSync(path)]),
    }));
    await open.upload(files, options);
    await deployment.settle();

    const scores = comparable(await open.scores());
    expect(scores.length).toBeGreaterThan(7000);
    expect(scores).toEqual(await localScores("open", dataset("oulad"), options));
  });
});

test("the same bundles train the network on Batch", async () => {
  const onBatch = await deploy(batchTemplate, { bundled: template });
  onTestFinished(onBatch.stop);
  await onBatch.copy(history, "default", "default/export/");
  await onBatch.settle();
  await onBatch.jobs.runAll();
  await onBatch.settle();

  expect(onBatch.denied).toEqual([]);
  expect(onBatch.jobs.submitted).toHaveLength(1);
  const { jobs } = await onBatch.client("default:admin").status();
  expect(jobs).toMatchObject([{ state: "trained" }, { deep: true, state: "trained" }]);
});

test("with no job runner, a study runs in its function, TensorFlow's WASM included", async () => {
  const onCpu = await deploy(cpuTemplate, { bundled: template });
  onTestFinished(onCpu.stop);
  await onCpu.copy(await syntheticExport({ students: 100, pastTerms: 1 }), "default", "default/export/");
  await onCpu.settle();
  const admin = onCpu.client("default:admin");
  const options = { learners: ["Attention"], representations: ["bags"] };
  const { id } = await admin.call("POST", "/studies", { study: "mil", options, courses: ["Synthetic Maths"] });
  await onCpu.settle();

  expect(onCpu.denied).toEqual([]);
  expect(await admin.call("GET", `/reports/${id}`)).toMatchObject({
    state: "succeeded",
    results: expect.arrayContaining([expect.objectContaining({ learner: "Attention", accuracy: expect.any(Number) })]),
  });
});
