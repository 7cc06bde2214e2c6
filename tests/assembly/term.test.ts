/** Gradebooks through the whole pipeline, upload after upload. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { confirmUpload, retractUpload } from "../../shared/pipeline/decisions.ts";
import { deliver } from "../../shared/pipeline/stage.ts";
import { loadStage } from "../../shared/pipeline/stages.ts";
import { readUploadStatus } from "../../shared/pipeline/status.ts";
import { offeringId } from "../../shared/storage/keys.ts";
import { readOffering } from "../../shared/storage/revisions.ts";
import { earlymark } from "../helpers/cli.ts";
import { canvas, canvasName, classOf, folderOf, rulesIn } from "../helpers/gradebooks.ts";
import { openPipeline } from "../helpers/pipeline.ts";

const COURSES = ["BIO101", "CHEM110"];
const week = (date, course, students) => ({ [`Fall 2026/${canvasName(date, course)}`]: canvas(students) });
const ids = (students) => students.map(({ id }) => id).sort();
const scoredIn = async ({ scores }, course) =>
  (await scores())
    .filter((score) => score.course === course)
    .map(({ student_id }) => student_id)
    .sort();
const offeringsOf = async ({ store }) =>
  (await store.records.offerings.list()).flatMap(({ course, term, revision }) =>
    revision ? `${course} ${term} ${revision.state}` : [],
  );

test("a term, from past years' gradebooks to its third week", async () => {
  const pipeline = openPipeline();
  const run = (files) => pipeline.run(folderOf(files), {});
  const past = COURSES.flatMap((course) =>
    [2024, 2025].map((year) => ({ course, year, students: classOf(40, 4, `p${year}-`) })),
  );
  const now = (marked) => classOf(20, marked);

  // One year is stamped in its last days, and the other not at all.
  const nameOf = (course, year) => `Fall ${year}/${year === 2024 ? `${course}.csv` : canvasName("2025-12-12", course)}`;
  for (const year of [2024, 2025]) {
    const own = past.filter((offering) => offering.year === year);
    await run(Object.fromEntries(own.map(({ course, students }) => [nameOf(course, year), canvas(students)])));
  }
  expect(await pipeline.scores()).toEqual([]);

  const grades = past.flatMap(({ course, year, students }) =>
    students.map(({ id }, at) => [id, course.replace(/\d/, " $&"), `${year}FA`, at === 3 ? "W" : at % 3 ? "B" : "F"]),
  );
  const outcomes = await run({ "registrar.csv": [["Student ID", "Course", "Term", "Grade"], ...grades] });
  expect(outcomes.report.outcomes.map(({ matched, used }) => [matched, used])).toEqual(past.map(() => [40, true]));
  expect(await pipeline.scores()).toEqual([]);
  const models = await pipeline.store.records.models.list();
  expect(models).toMatchObject([{ state: "trained" }]);

  await run({ ...week("2026-09-21", "BIO101", now(1)), ...week("2026-09-21", "CHEM110", now(1)) });
  const second = await run({
    ...week("2026-09-28", "BIO101", now(2).slice(0, 10)),
    ...week("2026-09-28", "CHEM110", now(2)),
  });
  expect(second).toMatchObject({
    state: "held",
    report: { held: [{ course: "BIO101" }], accepted: [{ course: "CHEM110" }] },
  });
  expect(await scoredIn(pipeline, "BIO101")).toEqual(ids(now(0)));

  const third = await run(week("2026-10-05", "bio101 (1)", now(3).slice(1)));
  expect(third).toMatchObject({ state: "done", report: { notRefreshed: [{ course: "CHEM110", term: "Fall 2026" }] } });
  expect(rulesIn((await readUploadStatus(pipeline.store, second.id)).report)).toEqual(["passed-over"]);
  expect(await scoredIn(pipeline, "BIO101")).toEqual(ids(now(0).slice(1)));
  expect(await scoredIn(pipeline, "CHEM110")).toEqual(ids(now(0)));
  expect(new Set((await pipeline.scores()).map(({ course, data_as_of }) => `${course} ${data_as_of}`))).toEqual(
    new Set(["BIO101 2026-10-05T09:15:00.000Z", "CHEM110 2026-09-28T09:15:00.000Z"]),
  );
  expect(await offeringsOf(pipeline)).toEqual(
    COURSES.flatMap((course) => [
      `${course} Fall 2024 finished`,
      `${course} Fall 2025 finished`,
      `${course} Fall 2026 running`,
    ]),
  );
  expect(await pipeline.store.records.models.list()).toEqual(models);
});

describe("an upload", () => {
  const ten = classOf(10, 2);

  test("that is held can be confirmed, and then retracted", async () => {
    const pipeline = openPipeline();
    const client = await pipeline.client("uploader");
    await pipeline.run(folderOf(week("2026-09-21", "BIO", ten)), {});
    const before = await pipeline.scores();
    const { id } = await pipeline.run(folderOf(week("2026-09-28", "BIO", ten.slice(0, 5))), {});

    expect(await client.call("POST", `/uploads/${id}/confirm`)).toMatchObject({ state: "processing" });
    await pipeline.drain();
    expect(await client.uploadStatus(id)).toMatchObject({ state: "done", report: { held: [] } });
    expect(await scoredIn(pipeline, "BIO")).toEqual(ids(ten.slice(0, 5)));

    const { status, stdout } = await earlymark(["retract", id, "--data", pipeline.folder]);
    expect([status, stdout]).toEqual([0, expect.stringContaining("is retracted")]);
    expect(await pipeline.scores()).toEqual(before);
    await expect(client.call("POST", `/uploads/${id}/confirm`)).rejects.toThrow("was retracted");
    await expect(client.call("POST", "/uploads/other/retract")).rejects.toThrow("no such upload");
  });

  test("with a bad file is partial", async () => {
    const files = { "art.csv": canvas(ten), "bio.csv": canvas(ten), "bad.csv": "id,Quiz 1\na,1\na,2\n" };

    const { state, message } = await openPipeline().run(folderOf(files), {});

    expect([state, message]).toEqual(["partial", expect.stringMatching(/^2 of 3 offerings accepted/)]);
  });

  test("of one week reads no other offering", async () => {
    const pipeline = openPipeline();
    await pipeline.run(folderOf({ ...week("2026-09-21", "ART", ten), ...week("2026-09-21", "BIO", ten) }), {});
    const { data } = pipeline.platform;
    const [art] = await pipeline.store.records.entries.list();
    const { revision } = await pipeline.store.records.offerings.get(offeringId({ course: "ART", term: "Fall 2026" }));
    for (const { key } of await data.list(""))
      if (key.includes(revision.id) || ("part" in art && key.includes(art.part))) await data.delete(key);

    expect(await pipeline.run(folderOf(week("2026-09-28", "BIO", ten)), {})).toMatchObject({ state: "done" });
  });

  test("in a term that nothing places is taken up when a calendar comes", async () => {
    const pipeline = openPipeline();
    const { id, state } = await pipeline.run(
      folderOf({ [`Hilary/${canvasName("2026-02-02", "BIO")}`]: canvas(ten) }),
      {},
    );

    await pipeline.run(folderOf({ "terms.csv": "term,start,end\nHilary,2026-01-19,2026-03-14\n" }), {});

    expect([state, (await readUploadStatus(pipeline.store, id)).state]).toEqual(["refused", "done"]);
    expect((await pipeline.scores())[0].as_of_day).toBe(14);
  });

  test("with row numbers for ids makes no student's history", async () => {
    const pipeline = openPipeline();
    await pipeline.run(folderOf({ "art.csv": "Quiz 1,Quiz 2\n1,2\n3,4\n", "bio.csv": "id,Quiz 1\n1,4\n7,5\n" }), {});

    const history = await (await pipeline.client("reader")).list("/students/1/scores");

    expect(await scoredIn(pipeline, "art")).toEqual(["1", "2"]);
    expect(history).toMatchObject([{ course: "bio" }]);
  });
});

test("a folder in uploads/ keeps overwritten weeks, follows an earlymark.json that is late or has expired, and goes on after a retraction", async () => {
  const pipeline = openPipeline();
  async function drop(name, content) {
    await setTimeout(15);
    const key = `default/Fall 2099/${name}`;
    await pipeline.platform.uploads.put(key, readFileSync(join(folderOf({ [name]: content }), name)));
    await pipeline.platform.bus.publish([{ type: "Object Created", detail: { object: { key } } }]);
    await pipeline.drain();
  }

  await drop("a.csv", canvas(classOf(10, 1)));
  await drop("earlymark.json", { course: "BIO" });
  expect(await offeringsOf(pipeline)).toEqual(["BIO Fall 2099 running"]);

  await drop("a.csv", canvas(classOf(4, 2)));
  const [{ id }] = await pipeline.store.records.uploads.list();
  expect((await readUploadStatus(pipeline.store, id)).state).toBe("held");

  await retractUpload(pipeline.store, id);
  await pipeline.drain();
  expect(await pipeline.scores()).toEqual([]);

  await pipeline.platform.uploads.delete("default/Fall 2099/earlymark.json");
  await drop("b.csv", canvas(classOf(3, 2)));
  expect(await scoredIn(pipeline, "BIO")).toEqual(["s0", "s1", "s2"]);
});

test("a OneRoster delta changes the bundles before it, and follows when one is retracted", async () => {
  const pipeline = openPipeline();
  const manifest = (mode, tables) => [["propertyName", "value"], ...tables.map((table) => [`file.${table}`, mode])];
  const RESULTS = [
    "sourcedId",
    "status",
    "dateLastModified",
    "lineItemSourcedId",
    "studentSourcedId",
    "scoreStatus",
    "score",
  ];
  const delta = (student, score, date) => ({
    "manifest.csv": manifest("delta", ["results"]),
    "results.csv": [RESULTS, [`r${student}`, "active", `${date}T10:00:00Z`, "l", student, "fully graded", score]],
  });
  const bulk = {
    "manifest.csv": manifest("bulk", ["classes", "enrollments", "lineItems", "results"]),
    "classes.csv": "sourcedId,title,termSourcedIds\nk,BIO,t\n",
    "enrollments.csv": "sourcedId,classSourcedId,userSourcedId,role\ne1,k,a,student\ne2,k,b,student\n",
    "lineItems.csv": "sourcedId,title,classSourcedId,resultValueMax\nl,Quiz 1,k,10\n",
    "results.csv": [RESULTS, ...["a", "b"].map((id) => [`r${id}`, "", "", "l", id, "fully graded", 5])],
  };
  async function marks() {
    const [{ revision }] = await pipeline.store.records.offerings.list();
    return (await readOffering(pipeline.store, revision.id)).enrolments.map(({ marks }) => marks[0].score);
  }

  const early = await pipeline.run(folderOf(delta("a", 9, "2026-09-01")), {});
  await pipeline.run(folderOf(bulk), {});
  const first = await pipeline.run(folderOf(delta("a", 1, "2026-10-01")), {});
  await pipeline.run(folderOf(delta("b", 2, "2026-10-08")), {});
  expect([early.state, first.state]).toEqual(["refused", "done"]);
  expect(await marks()).toEqual([1, 2]);

  await retractUpload(pipeline.store, first.id);
  await pipeline.drain();
  expect(await marks()).toEqual([5, 2]);
});

test("any order, repetition or crash of events ends the same", async () => {
  const ten = classOf(10, 3);
  const uploads = [
    {
      "sis.csv": [
        ["id", "course", "term", "grade"],
        ...ten.map(({ id }, at) => [id, "ART", "Fall 2025", at % 3 ? "A" : "F"]),
      ],
    },
    week("2026-09-21", "BIO", classOf(10, 1)),
    week("2026-09-28", "BIO", classOf(7, 2)),
    week("2026-10-05", "BIO", ten.slice(0, 6)),
    week("2026-10-12", "BIO", classOf(6, 4)),
    { "terms.csv": "term,start\nFall 2026,2026-09-07\n", "Fall 2025/ART.csv": canvas(ten) },
  ].map((files) => folderOf(files));

  /** `choices` pick each next message, and whether it is repeated or dies at one of its writes. */
  async function play(choices) {
    const pipeline = openPipeline();
    const { store, platform, runtime } = pipeline;
    const sent = [];
    for (const folder of uploads) sent.push(await pipeline.submit(folder));
    await confirmUpload(store, sent[2]);

    const pending = [];
    for (const [step, [pick, fate]] of choices.entries()) {
      if (step === 8) await retractUpload(store, sent[4]);
      for (let next = platform.queue.claim(); next; next = platform.queue.claim()) {
        pending.push(next);
        platform.queue.acknowledge(next);
      }
      const [message] = pending.splice(pick % pending.length, 1);
      if (message === undefined) continue;
      let writes = 0;
      const dying =
        (write) =>
        (...given) =>
          ++writes > fate && fate > 0 ? Promise.reject(new Error("killed")) : write(...given);
      const { table, bus } = platform;
      const mortal = {
        table: { ...table, put: dying(table.put), putMany: dying(table.putMany) },
        bus: { publish: dying(bus.publish) },
      };
      const stage = await loadStage(message.stage);
      await deliver(stage, message, { ...runtime, platform: { ...platform, ...mortal } }).then(
        () => fate < 0 && pending.push(message),
        () => pending.push(message),
      );
    }
    if (choices.length === 0) await retractUpload(store, sent[4]);
    for (const message of pending) await deliver(await loadStage(message.stage), message, runtime);
    await pipeline.drain();

    const revisions = (await store.records.offerings.list()).map(({ revision }) => [revision.id, revision.state]);
    return {
      revisions,
      risks: (await pipeline.scores()).map(({ student_id, as_of_day, risk }) => [student_id, as_of_day, risk]),
    };
  }

  const expected = await play([]);
  expect(expected.revisions.map(([, state]) => state)).toEqual(["finished", "running"]);
  expect(expected.risks.map(([, day]) => day)).toEqual(Array(6).fill(28));
  const steps = fc.array(fc.tuple(fc.nat(99), fc.integer({ min: -3, max: 6 })), { minLength: 40, maxLength: 40 });
  const endsTheSame = async (choices) => {
    expect(await play(choices)).toEqual(expected);
  };
  await fc.assert(fc.asyncProperty(steps, endsTheSame), { seed: 1, numRuns: 6, endOnFailure: true });
});
