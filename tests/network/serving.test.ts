import { build } from "esbuild";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { buildBags, cohortNow } from "../../shared/bags/bags.ts";
import { COLUMN, TOPICS } from "../../shared/risk/columns.ts";
import { featuresOf } from "../../shared/risk/features.ts";
import { savedNetwork } from "../../shared/risk/network.ts";
import { NETWORK, networkChallenger } from "../../shared/risk/network-challenger.ts";
import { encodeBags, FIELD, INSTANCE_WIDTH } from "../../shared/risk/network-inputs.ts";
import { createRandom, randomIndex } from "../../shared/stats/random.ts";
import { assessment, enrolment, mark, offering } from "../helpers/offerings.ts";

const ITEMS = [10, 20, 30, 40, 200].map((dueDay, index) => assessment(`A${index}`, { dueDay }));
const onTime = (scores) =>
  scores.flatMap((score, at) => (score === undefined ? [] : mark(at, score, ITEMS[at].dueDay)));

function classOf(students, rest = {}) {
  const enrolments = students.map((student, at) => enrolment(`s${at}`, student));
  return cohortNow(buildBags(offering({ state: "running", asOfDay: 50, assessments: ITEMS, enrolments, ...rest })));
}

const encoded = (cohort, bags = cohort.bags) => encodeBags([{ cohort, bags }], featuresOf(cohort, bags));

/** One student's instances, by assessment. */
function instancesOf({ bags: { offsets, instances }, items }, row) {
  const found = {};
  for (let at = offsets[row]; at < offsets[row + 1]; at++) {
    const fields = Object.entries(FIELD).map(([name, field]) => [name, instances.values[at * INSTANCE_WIDTH + field]]);
    found[items[at]] = Object.fromEntries(fields);
  }
  return found;
}

// At risk are those who did badly on the first item or skipped the third. Nothing else matters.
const random = createRandom(1);
const records = Array.from({ length: 600 }, () =>
  [0, 1, 2, 3].map(() => (random() < 0.12 ? undefined : randomIndex(random, 101))),
);
const history = classOf(records.map((scores) => ({ marks: onTime(scores) })));
const labels = Uint8Array.from(records, (scores) => Number(scores[0] < 35 || scores[2] === undefined));
const settings = { ...NETWORK, batchSize: 32, maxEpochs: 25, validationShare: 0 };
const fitted = await networkChallenger().learner.fit({ ...encoded(history), labels }, settings, 1);
const state = JSON.parse(JSON.stringify(fitted));

describe("the network's inputs", () => {
  const usual = { marks: onTime([60, 70, 80, 90]) };

  test("hold work done, pending or lacking, and nothing that is excused or not yet reached", () => {
    const marks = [mark(0, 50, 10), mark(1, null, 20), mark(2, null, null, { status: "excused" })];
    expect(instancesOf(encoded(classOf([{ marks }, usual, usual, usual])), 0)).toEqual({
      0: expect.objectContaining({ lacking: 0, mark: 0.5 }),
      1: expect.objectContaining({ lacking: 0, mark: Number.NaN }),
      3: expect.objectContaining({ lacking: 1, mark: Number.NaN }),
    });
  });

  test("doubt a gradebook's blank while its column is partly marked", () => {
    const undated = (count) => ({
      marks: onTime([60, 70, 80, 90].slice(0, count)).map((each) => ({ ...each, submittedDay: null })),
    });
    const lackingWhen = (marked) =>
      instancesOf(encoded(classOf(Array.from({ length: 20 }, (_, at) => undated(at < marked ? 4 : 3)))), 19)[3].lacking;
    expect(lackingWhen(19)).toBe(1);
    expect(lackingWhen(10)).toBeLessThan(0.3);
  });

  test("tell a rising student from a falling one", () => {
    const rows = [onTime([10, 50, 50, 90]), onTime([90, 50, 50, 10])].map((marks) => ({
      ...history.bags[0],
      instances: marks,
    }));
    const [rising, falling] = savedNetwork.predict(state, encoded(history, rows));
    expect(rising - falling).toBeGreaterThan(0.5);
  });

  test("ignore ids, outcomes and protected attributes", () => {
    const attributes = { gender: "F", age: "55+", disability: "Y", deprivation: "0-10%", region: "North" };
    const other = { ...usual, studentId: "x", outcome: "fail", finalMark: 12, attributes };
    expect(encoded(classOf([other, usual]))).toEqual(encoded(classOf([usual, usual])));
  });

  test("keep the newest and the weightiest of hundreds of items", () => {
    const assessments = Array.from({ length: 300 }, (_, at) =>
      assessment(`A${at}`, { dueDay: at / 10, weight: at === 5 ? 100 : 1 }),
    );
    const student = { marks: assessments.map(({ dueDay }, at) => mark(at, 50, dueDay)) };
    const { items } = encoded(classOf([student], { assessments }));
    expect(items).toHaveLength(40);
    expect(items).toEqual(expect.arrayContaining([5, 299]));
  });
});

describe("serving", () => {
  const day = fc.option(fc.integer({ min: -10, max: 50 }));
  const cell = fc.option(fc.tuple(fc.option(fc.integer({ min: 0, max: 100 })), day));
  const student = fc.array(cell, { maxLength: 5 }).map((cells) => ({
    marks: cells.flatMap((filled, at) => (filled ? mark(at, ...filled) : [])),
  }));

  test("gives a risk and finite effects for any class, dated or not, and the same for a student alone", async () => {
    const property = fc.property(fc.array(student, { minLength: 1 }), fc.boolean(), (students, isDated) => {
      const assessments = ITEMS.map((item) => ({ ...item, dueDay: null, weight: null, max: null }));
      const cohort = classOf(students, isDated ? {} : { asOfDay: null, lengthDays: null, assessments });
      const [features, checkpoint] = [featuresOf(cohort, cohort.bags), { cohort, bags: cohort.bags }];
      const risks = savedNetwork.predict(state, encoded(cohort));
      expect(risks.every((risk) => risk > 0 && risk < 1)).toBe(true);
      expect(savedNetwork.predict(state, encoded(cohort, cohort.bags.slice(-1)))[0]).toBe(risks.at(-1));
      expect(savedNetwork.attribute(state, features, [checkpoint]).every(Number.isFinite)).toBe(true);
      expect(savedNetwork.itemEffects(state, features, checkpoint).every(Number.isFinite)).toBe(true);
    });
    await fc.assert(property, { seed: 1, numRuns: 60 });
  });

  test.each([
    { scores: [15, 5, 60, 60], topic: "marks", item: 0 },
    { scores: [60, 5, undefined, 60], topic: "missing", item: 2 },
  ])("finds by removal that item $item raises the risk through $topic", ({ scores, topic, item }) => {
    const checkpoint = { cohort: history, bags: [{ ...history.bags[0], instances: onTime(scores) }] };
    const features = featuresOf(history, checkpoint.bags);
    const highest = (effects) => effects.indexOf(Math.max(...effects));
    expect(highest(savedNetwork.attribute(state, features, [checkpoint]))).toBe(COLUMN[TOPICS[topic][0]]);
    expect(highest(savedNetwork.itemEffects(state, features, checkpoint))).toBe(item);
  });

  test("tells a whole saved network from a damaged one", () => {
    const { encodings, layers } = state;
    const damaged = [
      {},
      { encodings },
      { encodings, layers: { ...layers, gate: layers.gate.slice(1) } },
      { encodings, layers: { ...layers, output: layers.output.with(0, [null]) } },
      { layers, encodings: { ...encodings, instances: { ...encodings.instances, means: [] } } },
    ];
    expect([state, ...damaged].map(savedNetwork.isState)).toEqual([true, ...damaged.map(() => false)]);
  });

  test("needs no TensorFlow in the functions that score", async () => {
    const entryPoints = ["functions/api.ts", "functions/score.ts"];
    const options = { bundle: true, packages: "external", platform: "node", format: "esm", outdir: "unwritten" };
    const { metafile } = await build({ ...options, entryPoints, write: false, metafile: true });
    expect(Object.keys(metafile.inputs)).toContain("shared/risk/network.ts");
    expect(JSON.stringify(metafile)).not.toContain("@tensorflow");
  });
});
