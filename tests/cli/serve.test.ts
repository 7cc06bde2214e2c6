import { once } from "node:events";
import { copyFileSync, mkdirSync, readdirSync } from "node:fs";
import { get } from "node:http";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { describe, expect, it } from "vitest";
import { createClient } from "../../shared/api/client.ts";
import { createRandom, shuffled } from "../../shared/stats/random.ts";
import { earlymark, serve } from "../helpers/cli.ts";
import { dataset, hasDatasets } from "../helpers/datasets.ts";
import { openPipeline, syntheticExport } from "../helpers/pipeline.ts";
import { scratch } from "../helpers/scratch.ts";

const PATIENCE = { timeout: 90_000, interval: 200 };
const risksOf = (scores) => scores.map(({ course, student_id, risk }) => [course, student_id, risk]);

async function served(data = scratch(), role = "admin") {
  const url = await serve(data);
  const token = (await earlymark(["key", "create", "--role", role, "--data", data])).stdout.trim();
  return { data, url, token, client: createClient({ url, token }) };
}

async function risksFromRun(folder) {
  const pipeline = openPipeline();
  await pipeline.run(folder);
  return risksOf(await pipeline.scores());
}

describe("serve", () => {
  it("scores files that are copied into uploads/ one at a time, in any order", async () => {
    const { data, client } = await served();
    const source = await syntheticExport();
    const target = join(data, "uploads", "default", "week 10");
    mkdirSync(target);

    for (const [at, name] of shuffled(readdirSync(source).sort(), createRandom(3)).entries()) {
      copyFileSync(join(source, name), join(target, name));
      // A pause longer than the quiet period, so that the export is read while it is incomplete.
      if (at === 2) await expect.poll(async () => (await client.status()).uploads[0]?.state, PATIENCE).toBe("waiting");
      await setTimeout(150);
    }

    await expect.poll(async () => risksOf(await client.scores()), PATIENCE).toEqual(await risksFromRun(source));
  });

  it("takes an export from `upload`, and answers `scores` and `status` with --url", async () => {
    const { url, token } = await served(scratch(), "uploader");
    const source = await syntheticExport();
    const remote = (...words) =>
      earlymark([...words, "--url", url], { env: { ...process.env, EARLYMARK_TOKEN: token } });

    expect(await remote("upload", source)).toMatchObject({ status: 0, stdout: expect.stringContaining("is done") });

    expect(risksOf(JSON.parse((await remote("scores", "--format", "json")).stdout))).toEqual(
      await risksFromRun(source),
    );
    expect(JSON.parse((await remote("status", "--json")).stdout).uploads).toMatchObject([{ state: "done" }]);
  });

  it("refuses a foreign Host or Origin, and a revoked key", async () => {
    const { data, url, token, client } = await served();
    const statusWith = async (headers) => {
      const [response] = await once(
        get(`${url}/v1/me`, { headers: { authorization: `Bearer ${token}`, ...headers } }),
        "response",
      );
      return response.resume().statusCode;
    };
    const { port } = new URL(url);
    expect(await statusWith({ origin: url })).toBe(200);
    expect(await statusWith({ host: `localhost:${port}` })).toBe(200);
    expect(await statusWith({ host: `elsewhere.example:${port}` })).toBe(403);
    expect(await statusWith({ origin: "http://elsewhere.example" })).toBe(403);
    expect(await statusWith({ origin: "null" })).toBe(403);

    const { id } = await client.call("GET", "/me");
    expect((await earlymark(["key", "list", "--data", data])).stdout).toContain(id);
    await earlymark(["key", "revoke", id, "--data", data]);
    expect(await statusWith({})).toBe(401);
  });
});

describe.skipIf(!hasDatasets)("OULAD replayed on day 56 of 2014J", () => {
  it("has 8,877 scores, on which scores, query and the API agree", async () => {
    const data = scratch();
    const here = async (...words) => (await earlymark([...words, "--data", data])).stdout;
    expect(await here("run", dataset("oulad"), "--replay", "2014J", "--as-of", 56)).toContain("Published 8,877 scores");

    const printed = JSON.parse(await here("scores", "--format", "json"));
    const queried = JSON.parse(
      await here("query", "select * from scores order by course, risk desc, student_id", "--format", "json"),
    );
    const fetched = await (await served(data, "reader")).client.scores();

    expect(printed).toHaveLength(8877);
    expect(queried).toEqual(printed);
    expect(fetched.map(({ stale: _, ...score }) => score)).toEqual(printed);
  });
});
