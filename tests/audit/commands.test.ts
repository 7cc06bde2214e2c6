import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { beforeAll, expect, test } from "vitest";
import { earlymark, serve } from "../helpers/cli.ts";
import { openPipeline, syntheticExport } from "../helpers/pipeline.ts";

const pipeline = openPipeline();
const local = (words) => earlymark([...words.split(" "), "--data", pipeline.folder]);
let scores = [];

beforeAll(async () => {
  await pipeline.run(await syntheticExport());
  scores = await pipeline.scores();
});

test("the contact list has each student once, highest risk first, across courses or in one", async () => {
  const client = await pipeline.client("reader");
  const ranked = scores.filter(({ band }) => band !== "unknown").toSorted((a, b) => b.risk - a.risk);
  const firstIn = (all, count) => [...new Set(all.map((score) => score.student_id))].slice(0, count);
  const { course } = ranked[0];

  const across = await local("contacts --capacity 30 --format csv");
  const within = await client.call("GET", `/contacts?capacity=5&course=${encodeURIComponent(course)}`);

  const lines = across.stdout.trim().split("\n").slice(1);
  expect(lines.map((line) => line.split(",")[0])).toEqual(firstIn(ranked, 30));
  expect(across.stderr).toMatch(/Of these 30, about \d+ \(\d+ to \d+\) are likely to fail or withdraw/);
  expect(within.items.map((item) => item.student_id)).toEqual(
    firstIn(
      ranked.filter((score) => score.course === course),
      5,
    ),
  );
  await expect(client.call("GET", "/contacts?course=nothing")).rejects.toMatchObject({ status: 404 });
  await expect(client.call("GET", "/contacts?capacity=0")).rejects.toMatchObject({ status: 400 });
});

test("a pin made in the data folder rescores at once, and a deployment's card and rollback follow it", async () => {
  expect(await local("models pin starter")).toMatchObject({ status: 0, stdout: expect.stringMatching(/is pinned/) });
  expect((await pipeline.scores())[0].model_id).toBe("starter");

  const url = await serve(pipeline.folder);
  const env = { ...process.env, EARLYMARK_TOKEN: await pipeline.key("admin") };
  const remote = (words) => earlymark([...words.split(" "), "--url", url], { env });

  expect((await remote("models card --format html")).stdout).toMatch(
    /^<!doctype html>.*Model card: starter.*CC BY 4\.0/s,
  );
  expect((await remote("models rollback")).stdout).toContain(scores[0].model_id);
  expect((await remote("models list")).stdout).toMatch(new RegExp(`${scores[0].model_id} .*pinned`));
  expect(await remote("models pin nothing")).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/no such model/),
  });
});

test("neither the API nor training loads a chart library", async () => {
  const entries = ["api/app.ts", "pipeline/training.ts"].map(
    (file) => new URL(`../../shared/${file}`, import.meta.url),
  );
  const script = `
    (await import("node:module")).registerHooks({ resolve: (name, context, next) => (console.log(name), next(name, context)) });
    for (const entry of process.argv.slice(1)) await import(entry);`;

  const { stdout } = await promisify(execFile)(process.execPath, [
    "--input-type=module",
    "-e",
    script,
    ...entries.map(String),
  ]);

  expect(stdout).toMatch(/audit\/evaluation\.ts/);
  expect(stdout).not.toMatch(/observablehq|linkedom/);
});
