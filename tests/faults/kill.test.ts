import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { findDamage } from "../../cli/repair/damage.ts";
import { runSql } from "../../cli/runtime/sql.ts";
import { readStatus } from "../../shared/pipeline/status.ts";
import { createRandom } from "../../shared/stats/random.ts";
import { earlymark } from "../helpers/cli.ts";
import { folderOf } from "../helpers/gradebooks.ts";
import { openPipeline } from "../helpers/pipeline.ts";
import { scratch } from "../helpers/scratch.ts";
import { decoded } from "../helpers/traces.ts";
import { zipOf } from "../helpers/zip.ts";
import { copyOf, filesIn, history, scoresIn } from "./helpers.ts";

/** For a longer search: EARLYMARK_KILL_ROUNDS=20 npm test -- tests/faults/kill */
const SEEDS = Array.from({ length: Number(process.env.EARLYMARK_KILL_ROUNDS ?? 1) }, (_, at) => at + 1);

/** By default it lies in the system's temporary folder, which each command here gets afresh. */
const NODE_COMPILE_CACHE = scratch();

async function counted(words, killAt = Infinity) {
  const [commits, systemTemp] = [join(scratch(), "commits"), scratch()];
  const NODE_OPTIONS = `--import=${import.meta.resolve("./kill-at.ts")}`;
  const env = {
    ...process.env,
    NODE_OPTIONS,
    NODE_COMPILE_CACHE,
    COMMITS: commits,
    KILL_AT: String(killAt),
    TMPDIR: systemTemp,
  };
  const { status } = await earlymark(words, { env });
  expect(readdirSync(systemTemp).filter((name) => name.startsWith("earlymark"))).toEqual([]);
  return { status, commits: statSync(commits).size };
}

/** Each kill takes the work a random step further, so that together they fall all over it. */
async function killRepeatedly(words, commits, seed) {
  const random = createRandom(seed);
  for (let kill = 0; kill < 2; kill++) {
    const { status } = await counted(words, 1 + Math.floor(random() * commits * 0.7));
    if (kill === 0) expect(status).toBeNull();
  }
  expect((await counted(words)).status).toBe(0);
}

async function stateOf(folder) {
  const pipeline = openPipeline({ folder });
  const { model_id, failures } = await readStatus(pipeline.store);
  const { rows } = await runSql(pipeline, "select * exclude (scored_at) from scores order by course, student_id");
  const damage = findDamage(pipeline);
  pipeline.platform.close();
  return { model_id, failures, rows, damage, scores: await scoresIn(folder), litter: readdirSync(join(folder, "tmp")) };
}

let zip: string;
let clean: { folder: string; commits: number; state: Awaited<ReturnType<typeof stateOf>> };

beforeAll(async () => {
  const [source, folder] = [await history({ day: 56 }), scratch()];
  const entries = readdirSync(source).map((name): [string, Buffer] => [name, readFileSync(join(source, name))]);
  zip = join(folderOf({ "term.zip": zipOf(entries) }), "term.zip");
  const { commits } = await counted(["run", zip, "--data", folder]);
  clean = { folder, commits, state: await stateOf(folder) };
  expect(clean.state).toMatchObject({
    model_id: expect.stringMatching(/^\w{16}$/),
    failures: [],
    damage: [],
    litter: [],
  });
});

test.each(SEEDS)("run, killed at random points (seed %i) and run again, ends as a clean run does", async (seed) => {
  const folder = scratch();
  await killRepeatedly(["run", zip, "--data", folder], clean.commits, seed);

  expect(await stateOf(folder)).toEqual(clean.state);
});

test.each(SEEDS)("erase, killed at random points (seed %i) and run again, ends as a clean one does", async (seed) => {
  const student = clean.state.scores[0].student_id;
  const [reference, folder] = [copyOf(clean.folder), copyOf(clean.folder)];
  const { commits } = await counted(["erase", student, "--data", reference]);
  await killRepeatedly(["erase", student, "--data", folder], commits, seed);

  const state = await stateOf(folder);
  expect(state).toEqual(await stateOf(reference));
  expect(state.scores.length).toBeLessThan(clean.state.scores.length);
  for (const name of filesIn(folder))
    expect(await decoded(name, readFileSync(join(folder, name)))).not.toContain(student);
});

test("an export that was half copied when its run was killed does not outlast an erasure", async () => {
  const files = Array.from({ length: 40 }, (_, at) => [`${at}.csv`, "Student ID,Quiz\nforget-me,1\n"]);
  const folder = scratch();
  await counted(["run", folderOf(Object.fromEntries(files)), "--data", folder], 20);
  expect(filesIn(join(folder, "uploads")).length).toBeGreaterThan(0);

  await counted(["erase", "forget-me", "--data", folder]);
  expect([...filesIn(join(folder, "uploads")), ...filesIn(join(folder, "tmp"))]).toEqual([]);
  expect((await readStatus(openPipeline({ folder }).store)).uploads).toEqual([]);
});
