import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { expect, test } from "vitest";
import { openLocal } from "../../cli/runtime/local.ts";
import { createClient } from "../../shared/api/client.ts";
import { resultsStem } from "../../shared/storage/keys.ts";
import { earlymark, serve } from "../helpers/cli.ts";
import { canvasName } from "../helpers/gradebooks.ts";
import { openPipeline } from "../helpers/pipeline.ts";
import { scratch } from "../helpers/scratch.ts";
import { eventually } from "../platform/helpers.ts";
import { gradebook, history, startInGroup, untimed } from "./helpers.ts";

test("two runs and a server on one folder end as the runs would one after the other", async () => {
  const [weeks, reference, shared] = [[await history(), await history()], openPipeline(), openPipeline()];
  await reference.run(weeks[0]);
  const client = createClient({ url: await serve(shared.folder), token: await shared.key() });

  const runs = await Promise.all(weeks.map((week) => earlymark(["run", week, "--data", shared.folder])));

  for (const run of runs) expect(run).toMatchObject({ status: 0, stdout: expect.stringContaining("Published") });
  const risks = (scores) => scores.map(({ student_id, risk, model_id }) => [student_id, risk, model_id]);
  expect(risks(await client.scores())).toEqual(risks(await reference.scores()));
  expect(await client.status()).toMatchObject({ uploads: [{ state: "done" }, { state: "done" }], failures: [] });
  expect(await client.models()).toHaveLength(1);
});

test("run leaves a living process's work alone, and finishes it once that process has gone", async () => {
  const folder = scratch();
  const other = openLocal({ data: folder, institution: "default" });
  await other.platform.bus.publish([{ type: "study-due", detail: { institution: "default", report: "long" } }]);
  const backlog = () => Object.values(openPipeline({ folder }).platform.queue.backlog()).reduce((a, b) => a + b);

  expect((await earlymark(["run", gradebook("ART"), "--data", folder])).status).toBe(0);
  expect(backlog()).toBe(1);

  other.platform.close();
  expect((await earlymark(["run", gradebook("BIO"), "--data", folder])).status).toBe(0);
  expect(backlog()).toBe(0);
});

test("a message that always fails is given up on, holds up no other, and is completed by redrive", async () => {
  const [{ folder, platform, scores }, reference] = [openPipeline(), openPipeline()];
  const paths = ["ART", "BIO"].map((course) => join(gradebook(course), canvasName("2026-10-01", course)));
  await reference.run(paths);
  // No file can take the name of a folder that holds one.
  const blocked = `${resultsStem("default", "bags", { course: "ART", term: "current" })}.parquet`;
  await platform.results.put(`${blocked}/in-the-way`, new Uint8Array());

  const run = await earlymark(["run", ...paths, "--data", folder]);
  expect(run).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/is failed: The build-bags stage gave up: EISDIR/),
  });
  expect(platform.queue.deadLetters()).toMatchObject([{ stage: "build-bags" }]);
  expect((await earlymark(["status", "--data", folder])).stdout).toMatch(/build-bags +\S*art\S* +given up +EISDIR/i);
  expect((await scores()).filter(({ course }) => course === "BIO")).toHaveLength(12);

  await platform.results.delete(`${blocked}/in-the-way`);
  expect(await earlymark(["redrive", "--data", folder])).toMatchObject({
    status: 0,
    stdout: "Tried 1 message again, and 0 failed.\n",
  });
  expect(await (await openPipeline({ folder }).client()).status()).toMatchObject({
    uploads: [{ state: "done" }],
    failures: [],
  });
  expect(await platform.results.head(blocked)).toBeDefined();
  expect(untimed(await scores())).toEqual(untimed(await reference.scores()));
});

test("Ctrl+C while the network trains leaves no process behind", async () => {
  const [term, { folder, store }] = [await history(), openPipeline()];
  const { child, ended, signal } = startInGroup(["run", term, "--deep", "--data", folder]);
  await eventually(async () => {
    expect(await store.records.models.list()).toMatchObject([{}, { deep: true, state: "training" }]);
  });
  // An ended process that nothing has reaped yet is in state Z.
  const living = () =>
    String(execFileSync("ps", ["-A", "-o", "pgid=,stat="]))
      .split("\n")
      .filter((line) => new RegExp(`^ *${child.pid} +[^Z ]`).test(line));
  expect(living()).toHaveLength(3);

  signal("SIGINT");
  expect(await ended).toEqual([null, "SIGINT"]);
  await eventually(() => expect(living()).toEqual([]));
  expect((await store.records.models.list())[1].state).not.toBe("trained");
});
