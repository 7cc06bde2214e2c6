import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { runSql } from "../../cli/runtime/sql.ts";
import { submitExport } from "../../cli/runtime/submit.ts";
import { isAtRisk } from "../../shared/domain/offering.ts";
import { filesAt } from "../../shared/ingest/files.ts";
import { trainModel } from "../../shared/pipeline/training.ts";
import { measure } from "../../shared/stats/metrics.ts";
import { dataKeys, offeringId } from "../../shared/storage/keys.ts";
import { readCohort } from "../../shared/storage/revisions.ts";
import { openPipeline, syntheticExport } from "../helpers/pipeline.ts";

const keyOf = (score) => `${score.course} ${score.student_id}`;
const risksOf = (scores) => new Map(scores.map((score) => [keyOf(score), score.risk]));
const modelsIn = (scores) => [...new Set(scores.map((score) => score.model_id))];

async function rewrite(folder, file, change) {
  await writeFile(join(folder, file), change(await readFile(join(folder, file), "utf8")));
  return folder;
}

/** The same institution once its running term has finished. */
async function finishedExport() {
  const folder = await syntheticExport({ day: Infinity });
  return rewrite(folder, "earlymark.json", (text) => JSON.stringify({ ...JSON.parse(text), asOf: undefined }));
}

describe("a term, week by week", () => {
  const pipeline = openPipeline();
  const seen = {};
  const post = async (path) => {
    const answer = await seen.client.call("POST", path);
    await pipeline.drain();
    return answer;
  };

  beforeAll(async () => {
    seen.client = await pipeline.client("admin");
    seen.upload = await pipeline.run(await syntheticExport({ day: 42 }));
    seen.day42 = await pipeline.scores();
    [seen.first] = modelsIn(seen.day42);
  });

  test("first scores have no change and no drift, and their model's card names the upload", async () => {
    const { card, candidates, promoted } = await seen.client.call("GET", `/models/${seen.first}`);

    for (const score of seen.day42) expect(score).toMatchObject({ risk_change: null, drift: false });
    expect(promoted).toBe(true);
    expect(card.lineage.offerings).toHaveLength(8);
    expect(new Set(card.lineage.offerings.map(({ upload }) => upload))).toEqual(new Set([seen.upload.id]));
    expect(card.evaluation.by_day).toHaveLength(6);
    expect(candidates.filter(({ verdict }) => verdict.startsWith("Won"))).toHaveLength(1);
    expect(JSON.stringify(card)).not.toContain("SYN-");
  });

  test("a stored student's own marks predict their stored risk", async () => {
    const offerings = (await pipeline.store.records.offerings.list()).filter(({ scores }) => scores);
    const stored = new Map(seen.day42.map((score) => [keyOf(score), score]));
    expect(offerings).toHaveLength(4);

    for (const { course, term, revision } of offerings) {
      const { bags, assessments } = await readCohort(pipeline.store, revision.id);
      const students = bags
        .map(({ studentId, instances }) => ({
          student_id: studentId,
          marks: instances.map(({ assessment, score, submittedDay }) => ({
            assessment: assessments[assessment].id,
            score,
            submitted_day: submittedDay,
          })),
        }))
        .filter((student) => stored.has(keyOf({ course, ...student })));

      const { items } = await seen.client.call("POST", "/predictions", { course, term, students });

      expect(items).toHaveLength(seen.day42.filter((score) => score.course === course).length);
      for (const item of items) expect(stored.get(keyOf({ course, ...item }))).toMatchObject(item);
    }
  });

  test("a trainer that died before the audit makes the same one on its retry", async () => {
    const key = dataKeys.model("default", seen.first, "evaluation.json");
    const written = await pipeline.store.data.get(key);
    await pipeline.store.data.delete(key);
    const { lease } = await pipeline.store.records.models.get(seen.first);
    const { card } = await seen.client.call("GET", `/models/${seen.first}`);

    await trainModel(pipeline.store, seen.first, { lease, progress() {} });
    await pipeline.drain();

    expect(card).toMatchObject({ evaluation: null, finding: expect.stringMatching(/not ready/) });
    expect(await pipeline.store.data.get(key)).toEqual(written);
  });

  test("a student's change is by the new model on both dates", async () => {
    const reference = openPipeline();
    await reference.run(await syntheticExport({ day: 42, pastTerms: 3 }));
    const before = risksOf(await reference.scores());

    await pipeline.run(await syntheticExport({ day: 70, pastTerms: 3 }));

    seen.day70 = await pipeline.scores();
    [seen.second] = modelsIn(seen.day70);
    expect(seen.second).not.toBe(seen.first);
    expect(before).not.toEqual(risksOf(seen.day42));
    for (const score of seen.day70) expect(score.risk_change).toBe(score.risk - before.get(keyOf(score)));
  });

  test("rolling back serves the earlier model, as far back as there is one, and unpinning restores the scores", async () => {
    expect(await post("/models/rollback")).toEqual({ model_id: seen.first });
    expect(modelsIn(await pipeline.scores())).toEqual([seen.first]);
    expect(await seen.client.list("/models")).toMatchObject([
      { id: seen.second, promoted: false, pinned: false },
      { id: seen.first, promoted: true, pinned: true },
    ]);
    await expect(post("/models/rollback")).rejects.toThrow(/No model served before/);

    await post("/models/unpin");

    expect(await pipeline.scores()).toEqual(seen.day70);
  });

  test("the built-in model can be pinned and has a card; an unknown model cannot and has none", async () => {
    await post("/models/starter/pin");
    const page = await seen.client.request("GET", "/models/starter/card");

    for (const score of await pipeline.scores()) expect(score).toMatchObject({ model_id: "starter", drift: null });
    expect(page.headers.get("content-type")).toMatch(/^text\/html/);
    expect(await page.text()).toMatch(/has not been measured on this institution/);
    await expect(post("/models/nothing/pin")).rejects.toMatchObject({ status: 404 });
    await expect(seen.client.request("GET", "/models/nothing/card")).rejects.toMatchObject({ status: 404 });
    expect(await post("/models/rollback")).toEqual({ model_id: seen.second });
  });

  test("when outcomes arrive, what was served is graded, and the pin outlasts the new model", async () => {
    seen.outcomes = await pipeline.run(await finishedExport());

    const { rows } = await runSql(pipeline, "FROM grades ORDER BY as_of_day, course");
    const { course, term } = rows[0];
    const { revision } = await pipeline.store.records.offerings.get(offeringId({ course, term }));
    const { bags } = await readCohort(pipeline.store, revision.id);
    const served = seen.day42.filter((score) => score.course === course);
    const labels = served.map((score) =>
      Number(isAtRisk(bags.find((bag) => bag.studentId === score.student_id).outcome)),
    );
    expect(rows.map((row) => row.model_id)).toEqual([...Array(4).fill(seen.first), ...Array(4).fill(seen.second)]);
    expect(rows[0]).toMatchObject({
      as_of_day: 42,
      without_outcome: 0,
      ...measure(labels, [...risksOf(served).values()]),
    });

    const { card, promoted } = await seen.client.call("GET", `/models/${seen.second}`);
    expect(card.served).toMatchObject([{ term, as_of: "day 70", offerings: 4, n: seen.day70.length }]);
    expect(promoted).toBe(true);
    expect(seen.outcomes.state).toBe("done");
    expect(await seen.client.list("/models")).toHaveLength(3);
  });

  test("retracting the outcomes takes the grades away", async () => {
    await post(`/uploads/${seen.outcomes.id}/retract`);

    expect((await runSql(pipeline, "FROM grades")).rows).toEqual([]);
    expect((await seen.client.call("GET", `/models/${seen.second}`)).card.served).toEqual([]);
  });
});

test("a pin and an upload end the same in either order", async () => {
  const [early, late] = [await syntheticExport({ day: 42 }), await syntheticExport({ day: 70, pastTerms: 3 })];
  const endings = [];

  for (const steps of ["pin upload", "upload drain pin"]) {
    const pipeline = openPipeline();
    const client = await pipeline.client("admin");
    await pipeline.run(early);
    const [first] = modelsIn(await pipeline.scores());
    const actions = {
      pin: () => client.call("POST", `/models/${first}/pin`),
      upload: () => pipeline.submit(late),
      drain: pipeline.drain,
    };
    for (const step of `${steps} drain`.split(" ")) await actions[step]();

    const scores = await pipeline.scores();
    expect(modelsIn(scores)).toEqual([first]);
    endings.push(scores.map(({ scored_at: _, data_as_of: __, ...score }) => score));
  }

  expect(endings[0]).toEqual(endings[1]);
});

test("a model of the demo cannot be pinned once real data has replaced it", async () => {
  const pipeline = openPipeline();
  const client = await pipeline.client("admin");
  const folder = await syntheticExport();
  await submitExport(pipeline.store, await filesAt([folder]), { options: {}, synthetic: true });
  await pipeline.drain();
  const [demo] = modelsIn(await pipeline.scores());
  await client.call("POST", `/models/${demo}/pin`);

  await pipeline.run(folder);

  expect(modelsIn(await pipeline.scores())).toEqual([expect.not.stringMatching(demo)]);
  await expect(client.call("POST", `/models/${demo}/pin`)).rejects.toThrow(/synthetic data/);
  await expect(client.call("POST", "/models/rollback")).rejects.toThrow(/No model served before/);
});

test("a running term that is marked far harder is flagged beside its scores", async () => {
  const pipeline = openPipeline();
  const halved = (text) => text.replace(/^(1\d+,.*,)(\d+)$/gm, (_, start, score) => `${start}${Math.round(score / 2)}`);

  await pipeline.run(await rewrite(await syntheticExport(), "studentAssessment.csv", halved));

  const sets = (await pipeline.store.records.offerings.list()).flatMap(({ scores }) => scores ?? []);
  expect(sets.map(({ drift }) => drift)).toEqual(Array(4).fill([expect.stringMatching(/^The mean mark is/)]));
  expect(new Set((await pipeline.scores()).map(({ drift }) => drift))).toEqual(new Set([true]));
});

test("a replay of a term that the starter model may have seen is scored without it", async () => {
  const pipeline = openPipeline();
  const client = await pipeline.client("admin");

  await pipeline.run(await syntheticExport({ pastTerms: 1, today: new Date("2014-12-10") }), {
    replay: "2013J",
    asOf: 56,
  });

  expect(modelsIn(await pipeline.scores())).toEqual(["grade-rule"]);
  await expect(client.call("POST", "/models/starter/pin")).rejects.toThrow(/being replayed/);
});
