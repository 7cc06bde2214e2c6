import { existsSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { findDamage } from "../../cli/repair/damage.ts";
import { repair } from "../../cli/repair/repair.ts";
import { runSql } from "../../cli/runtime/sql.ts";
import { retractUpload } from "../../shared/pipeline/decisions.ts";
import { readStatus } from "../../shared/pipeline/status.ts";
import { earlymark } from "../helpers/cli.ts";
import { openPipeline } from "../helpers/pipeline.ts";
import { copyOf, filesIn, flipOneBit, gradebook, history, scoresIn, untimed } from "./helpers.ts";

let original: string;
let clean: { scores: object[]; files: string[]; history: object[] };
let exports: { first: string; next: string; art: string };
const uploads: Record<string, string> = {};

const HISTORY = "select course, student_id, data_as_of, risk from score_history order by all";
const storedFiles = (folder) => filesIn(folder).filter((name) => /^(data|results)\//.test(name));
const filesLike = (folder, pattern) => storedFiles(folder).filter((name) => pattern.test(name));

beforeAll(async () => {
  exports = {
    first: await history({ day: 56 }),
    next: await history({ day: 63, pastTerms: 0 }),
    art: gradebook("ART"),
  };
  const pipeline = openPipeline();
  for (const [name, path] of Object.entries(exports)) uploads[name] = (await pipeline.run(path)).id;
  const client = await pipeline.client();
  await client.addFollowUp("s1", { kind: "contacted" });
  await client.startStudy({ study: "migration", courses: ["ART"] });
  await pipeline.drain();
  original = pipeline.folder;
  clean = {
    scores: untimed(await pipeline.scores()),
    files: storedFiles(original),
    history: (await runSql(pipeline, HISTORY)).rows,
  };
  pipeline.platform.close();
});

function damaged(pattern, harm = flipOneBit) {
  const folder = copyOf(original);
  const files = filesLike(folder, pattern);
  expect(files).not.toEqual([]);
  for (const name of files) harm(join(folder, name));
  const pipeline = openPipeline({ folder });
  return { ...pipeline, files, repair: () => repair(pipeline, pipeline.drain) };
}

async function expectSound(pipeline) {
  expect(findDamage(pipeline)).toEqual([]);
  expect(untimed(await pipeline.scores())).toEqual(clean.scores);
  expect((await readStatus(pipeline.store)).failures).toEqual([]);
}

test("a damaged model stops scoring with its name and the way back, which leads to the scores of a clean run", async () => {
  const [week, reference] = [gradebook("ART", 2), openPipeline({ folder: copyOf(original) })];
  await reference.run(week);
  const folder = copyOf(original);
  const [model] = filesLike(folder, /model\.json$/);
  flipOneBit(join(folder, model));

  const run = await earlymark(["run", week, "--data", folder]);
  expect(run.status).toBe(1);
  expect(run.stderr).toContain(`${model.slice("data/".length)} cannot be read: it is damaged. Run "earlymark repair".`);

  const repaired = await earlymark(["repair", "--data", folder]);
  expect(repaired).toMatchObject({ status: 0, stdout: expect.stringContaining(model) });
  expect(await scoresIn(folder)).toEqual(untimed(await reference.scores()));
  const { uploads, failures } = await readStatus(openPipeline({ folder }).store);
  expect([uploads[0].state, failures]).toEqual(["done", []]);
});

test.each([
  ["every results file", /^results\//, flipOneBit],
  ["every score set", /^data\/default\/scores\//, rmSync],
  ["bags, wherever they are", /bags/, (path) => truncateSync(path, 10)],
  ["every part, report and revision", /^data\/default\/(parts|studies|announcements)|\/(marks|offering)\./, flipOneBit],
  ["all of a model's files", /\/(models|metrics)\//, rmSync],
])("%s can be made again", async (_, pattern, harm) => {
  const pipeline = damaged(pattern, harm);
  const { found, losses, isComplete } = await pipeline.repair();

  expect(found.map(({ store, key }) => `${store}/${key}`).sort()).toEqual(pipeline.files);
  expect({ losses, isComplete }).toEqual({ losses: [], isComplete: true });
  await expectSound(pipeline);
  expect(storedFiles(pipeline.folder)).toEqual(clean.files);
  expect((await runSql(pipeline, HISTORY)).rows).toEqual(clean.history);
});

test("with every stored file gone, the raw uploads bring back the current scores, and what is lost is named", async () => {
  const pipeline = damaged(/./, rmSync);
  const { losses, isComplete } = await pipeline.repair();

  expect(isComplete).toBe(true);
  expect(losses.join("\n")).toMatch(/as of 56 are lost from its history[\s\S]*validation report of upload/);
  const risks = (scores) => scores.map(({ student_id, risk }) => [student_id, risk]);
  expect(risks(await pipeline.scores())).toEqual(risks(clean.scores));
  expect(findDamage(pipeline)).toEqual([]);
});

test.each([
  ["art", /\/parts\//],
  ["next", /marks\.parquet/],
])("an upload (%s) whose raw files have gone too is named, to be sent again", async (name, pattern) => {
  const pipeline = damaged(pattern);
  rmSync(join(pipeline.folder, "uploads/default", uploads[name]), { recursive: true });
  expect(await pipeline.repair()).toMatchObject({
    losses: [expect.stringContaining(`earlymark retract ${uploads[name]}`)],
    isComplete: false,
  });

  await retractUpload(pipeline.store, uploads[name]);
  await pipeline.drain();
  await pipeline.run(exports[name]);
  expect(await pipeline.repair()).toMatchObject({ losses: [], isComplete: true });
  await expectSound(pipeline);
});

test.each([
  ["missing", rmSync],
  ["damaged", flipOneBit],
])("a query does not answer from a table with a %s file, nor are damaged scores served", async (_, harm) => {
  const pipeline = damaged(/^results\/default\/scores\/ART|^data\/default\/scores/, harm);

  await expect(runSql(pipeline, "select count(*) from SCORES")).rejects.toThrow(/scores\/ART.*earlymark repair/);
  await expect(pipeline.scores()).rejects.toThrow(/scores\/\w+\.parquet.*earlymark repair/);
});

test("a lost database is not taken for a new store", async () => {
  const [garbled, missing] = [copyOf(original), copyOf(original)];
  writeFileSync(join(garbled, "store.sqlite"), "x".repeat(4096));
  rmSync(join(missing, "store.sqlite"));

  const { status, stderr } = await earlymark(["run", exports.art, "--data", garbled]);
  expect([status, stderr]).toEqual([1, expect.stringMatching(/store\.sqlite is damaged.*Use a backup/)]);
  expect(() => openPipeline({ folder: missing })).toThrow(/store\.sqlite is damaged \(it is missing/);
  expect(existsSync(join(missing, clean.files[0]))).toBe(true);
});
