import { describe, expect, it } from "vitest";
import { differenceBetween, entropyOf } from "../../shared/studies/cohorts/measures.ts";
import { sourceAt } from "../../shared/studies/source.ts";
import { dataset, hasDatasets } from "../helpers/datasets.ts";
import { classOf, expectSoundPage, MARKUP, plan, randomClass, study } from "./helpers.ts";

const QUICK = { epochs: 2, sample: 60 };
const term = (name) => ({ name, start: `${name}-01-01` });

it("gives the entropies of the paper's Table 6", () => {
  const counts = [
    [15, 10, 26, 29, 38, 34, 31],
    [11, 9, 24, 43, 46, 36, 40],
    [8, 11, 44, 36, 32, 23, 15],
    [7, 9, 33, 50, 46, 28, 31],
  ];
  expect(counts.map((each) => entropyOf(each).toFixed(3))).toEqual(["0.813", "0.789", "0.783", "0.776"]);
});

it("gives W = 39 and p = 0.0666 for the paper's Table 8", () => {
  const campus = [635, 648, 635, 633, 368, 422, 368, 500, 638, 642, 638, 640, 377, 435, 377, 392];
  const online = [638, 699, 638, 648, 383, 502, 383, 426, 668, 693, 668, 672, 366, 413, 366, 375];
  expect(differenceBetween(campus, online, "normal")).toMatchObject({
    plus: 39,
    higher: 1,
    p: expect.closeTo(0.0666, 4),
  });
});

it("gives back the paper's grades and categories on its own scale, and takes other boundaries", async () => {
  const student = (row) => ({
    finalMark: 3 + (row % 8),
    outcome: row % 8 < 2 ? "fail" : "pass",
    section: row < 24 ? "A" : "B",
  });
  const course = classOf(
    Array.from({ length: 48 }, (_, row) => [row, 2 * row]),
    { student },
  );
  const labels = async (options) =>
    (await plan("cohorts", [course], options)).input.groups[0].labels.map((all) => all.slice(0, 8));
  expect(await labels({})).toEqual([
    [0, 0, 1, 1, 2, 2, 3, 3],
    [0, 0, 1, 2, 3, 4, 5, 6],
  ]);
  expect((await labels({ categories: [4, 8, 10] }))[0]).toEqual([0, 1, 1, 1, 1, 2, 2, 3]);
});

it("finds the cohort whose results follow its coursework", async () => {
  const loose = randomClass(300, 5, { noise: 40, term: term("2020"), course: MARKUP });
  const tight = randomClass(300, 5, { noise: 2, term: term("2021"), course: "B" });
  const findings = await study("cohorts", [loose, tight], QUICK);
  const [first, second] = findings.results;

  expect(findings.finding).toMatch(/^Coursework predicts final results better in B 2021/);
  expect(second.accuracy).toBeGreaterThan(second.baseline + 0.25);
  expect(second.difficulty).toBeLessThan(first.difficulty - 0.2);
  expect(second.tsne_accuracy).toBeGreaterThan(first.tsne_accuracy + 0.2);
  expect(findings.details.difference).toMatchObject({ n: 8, higher: 1 });
  await expectSoundPage(findings);
});

it("finds no difference between two halves of 10,000 students, and maps a sample", async () => {
  const { finding, results } = await study("cohorts", [randomClass(10_000, 4, { digits: 1 })], QUICK);
  expect(finding).toMatch(/does not clearly/);
  expect(results[0]).toMatchObject({ cohort: "Day", n: 5000, tsne_n: 60 });
});

it("compares a course's latest two terms, passing over a seminar, and says that it chose them", async () => {
  const years = ["2019", "2020", "2021"];
  const { input } = await plan("cohorts", [
    ...years.map((year) => randomClass(7, 2, { course: "ART", term: term(year) })),
    ...years.map((year) => randomClass(30, 2, { term: term(year) })),
  ]);
  expect(input.groups.map(({ name }) => name)).toEqual(["ZZZ 2020", "ZZZ 2021"]);
  expect(input.notes).toHaveLength(1);
});

it.each([
  ["one cohort", [classOf([[1, 2]], { student: () => ({ outcome: "pass" }) })], {}, /compares two cohorts/],
  ["three courses", ["A", "B", "C"].map((course) => randomClass(30, 2, { course })), {}, /Choose two courses/],
  ["small cohorts", [randomClass(30, 2)], {}, /Day needs 20 students/],
  ["one assessment", [randomClass(60, 1)], {}, /needs 2 marked assessments/],
  ["too many assessments", [randomClass(60, 201)], {}, /over 200 assessments/],
  ["one class of result", [randomClass(60, 2)], { categories: [101, 102, 103] }, /in one class/],
  ["an unknown section", [randomClass(60, 2)], { sections: ["Day", "Night"] }, /no section "Night"/],
])("refuses %s", async (_, offerings, options, reason) => {
  await expect(plan("cohorts", offerings, options)).rejects.toMatchObject({
    name: "InputError",
    message: expect.stringMatching(reason),
  });
});

describe.skipIf(!hasDatasets)("on real data", () => {
  it("compares the two Portuguese schools", async () => {
    const options = { marks: ["G1", "G2"], max: 20, final: "G3", passMark: 10, section: "school" };
    const { results } = await study("cohorts", await sourceAt([dataset("student-mat.csv")], options), QUICK);
    expect(results.map(({ cohort, scheme, n }) => `${cohort} ${scheme} ${n}`)).toEqual([
      "GP category 349",
      "MS category 46",
      "GP grade 349",
      "MS grade 46",
    ]);
    for (const row of results) expect(row.accuracy).toBeGreaterThan(row.baseline + 0.1);
  });

  it("compares two OULAD terms by their four outcomes", async () => {
    const { details } = await study("cohorts", await sourceAt([dataset("oulad")], {}, { courses: ["AAA"] }), QUICK);
    expect(details.cohorts.map(({ counts }) => counts)).toEqual([[[60, 45, 258, 20]], [[66, 46, 229, 24]]]);
  });
});
