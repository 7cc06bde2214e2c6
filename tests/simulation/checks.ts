import assert from "node:assert/strict";
import { createApi } from "../../shared/api/app.ts";
import { createClient } from "../../shared/api/client.ts";
import { readErasure } from "../../shared/pipeline/erasure/requests.ts";
import { readStatus } from "../../shared/pipeline/status.ts";
import { decodeParquet } from "../../shared/storage/parquet.ts";
import { byRisk, readCurrentScores, readScoreSet, readStudentScores } from "../../shared/storage/scores.ts";
import { storeOf } from "../../shared/storage/store.ts";
import { RESULT_TABLES } from "../../shared/storage/tables.ts";
import { decoded } from "../helpers/traces.ts";
import { ERASED, INSTITUTION } from "./scenario.ts";

/** What a reader finds between any two calls: each offering whole, and nobody whose erasure has been reported done. */
export async function checkMoment(ports, wasErased) {
  const store = storeOf(ports, INSTITUTION);
  for (const id of ERASED) if ((await readErasure(store, id)).state === "done") wasErased.add(id);
  for (const { scores: set } of await store.records.offerings.list()) {
    if (set === null) continue;
    const scores = await readScoreSet(store, set.id);
    assert.equal(
      scores.length,
      Object.values(set.bands).reduce((sum, count) => sum + count),
      "an offering's counts are of other scores",
    );
    for (const score of scores) {
      assert.deepEqual([score.model_id, score.data_as_of], [set.model, set.dataAsOf], "an offering is half updated");
      assert.ok(!wasErased.has(score.student_id), "an erased student came back");
    }
    const own = await readStudentScores(store, scores.at(-1).student_id);
    assert.deepEqual(
      own.find(({ scoreSet }) => scoreSet === set.id)?.score,
      scores.at(-1),
      "a student's score is not their offering's",
    );
  }
}

/** A reader of the API whose calls are interleaved with everyone else's, a few scores to a page. */
export async function readByPages(platform) {
  const api = createApi({
    platform,
    identify: () => ({ id: "reader", institution: INSTITUTION, role: "reader" }),
    onError: (error) => assert.fail(error.stack),
  });
  const client = createClient({
    url: "http://localhost",
    token: "",
    fetch: async (url, init) => api.request(url.replace("limit=1000", "limit=4"), init),
  });
  // An erasure ends a cursor, and says so.
  const scores = await client.scores().catch((error) => (error.status === 400 ? [] : Promise.reject(error)));
  for (const [course, own] of Map.groupBy(scores, (score) => score.course)) {
    assert.equal(
      new Set(own.map((score) => `${score.model_id} ${score.data_as_of} ${score.scored_at}`)).size,
      1,
      `${course} was read half updated`,
    );
    assert.equal(
      new Set(own.map((score) => score.student_id)).size,
      own.length,
      `${course} was read with a student twice`,
    );
  }
}

/** Training begins by reading its training set, and lasts until that worker ends or records that it has given up. */
export function checkTrainers({ worker, running, method, args: [key, value] }) {
  if (method === "put" && value.state === "failed") worker.trains = undefined;
  if (worker.task.name !== "train" || method !== "get" || !key.endsWith?.("training-set.json")) return;
  assert.ok(![...running].some(({ trains }) => trains === key), "a model is being trained twice at once");
  worker.trains = key;
}

/** The state at rest, less time stamps and whatever rests on which weeks happened to be served. */
export async function outcomeOf(ports) {
  const store = storeOf(ports, INSTITUTION);
  const current = await readCurrentScores(store);
  const tableOf = async (name) => {
    const files = await ports.results.list(`${INSTITUTION}/${name}/`);
    return (
      await Promise.all(files.map(async ({ key }) => decodeParquet(RESULT_TABLES[name], await ports.results.get(key))))
    ).flat();
  };
  const inOrder = (scores) => scores.toSorted((a, b) => a.course.localeCompare(b.course) || byRisk(a, b));
  assert.deepEqual(inOrder(await tableOf("scores")), inOrder(current), "the results differ from what is served");

  const { model_id, failures, uploads, jobs } = await readStatus(store);
  // An upload that crashed while it was being sent was sent again, and the first attempt still waits for its files.
  assert.deepEqual(
    uploads.filter(({ state }) => state !== "done" && state !== "receiving" && state !== "processing"),
    [],
  );
  const erased = [];
  for (const id of ERASED)
    if ((await readErasure(store, id)).state !== "none")
      erased.push([(await readErasure(store, id)).state, await tracesOf(id, ports)]);
  return {
    model: model_id,
    isAudited: await Promise.all(
      jobs.map(async (job) => Boolean(await ports.data.head(`${INSTITUTION}/models/${job.model_id}/evaluation.json`))),
    ),
    scores: inOrder(current).map(({ scored_at: _, risk_change: __, ...score }) => score),
    enrolments: await tableOf("enrolments"),
    failures,
    erased,
  };
}

async function tracesOf(id, ports) {
  const store = storeOf(ports, INSTITUTION);
  const unread = (await store.records.uploads.list()).filter(({ reading }) => reading === null);
  const traces = ports.table
    .everything()
    .filter((row) => JSON.stringify(row).includes(id))
    .map(({ partition }) => partition);
  for (const bucket of [ports.uploads, ports.data, ports.results]) {
    for (const { key } of await bucket.list("")) {
      if (!unread.some(({ name }) => key.includes(name)) && (await decoded(key, await bucket.get(key))).includes(id))
        traces.push(key);
    }
  }
  return traces;
}
