import { describe, expect, it } from "vitest";
import { compareLearners } from "../../shared/studies/first-unit/comparison.ts";
import { sourceAt } from "../../shared/studies/source.ts";
import oracle from "../fixtures/studies/scikit-learn.json" with { type: "json" };
import { dataset, hasDatasets } from "../helpers/datasets.ts";
import { classOf, expectSoundPage, MARKUP, randomClass, study } from "./helpers.ts";

const rowOf = ({ results }, learner, population = "all") =>
  results.find((row) => row.learner === learner && row.population === population);
const withOutcomes = (rows, outcomes) => classOf(rows, { student: (row) => ({ outcome: outcomes[row] }) });

describe.each(oracle.leaveOneOut)("leave-one-out, case %$", ({ marks, fails, counts }) => {
  const course = withOutcomes(
    marks.map((mark) => [mark]),
    fails.map((fail) => (fail ? "fail" : "pass")),
  );

  async function countsOf(learner, options) {
    const { tp, fn, fp, tn } = rowOf(await study("first-unit", [course], options), learner);
    return { tp, fn, fp, tn };
  }

  // scikit-learn's counts are stored for four orders of the rows, which differ only with the sigmoid kernel.
  it.each(["linear", "polynomial", "rbf", "sigmoid"])(
    "gives scikit-learn's counts with the %s kernel",
    async (kernel) => {
      expect(counts[kernel]).toContainEqual(await countsOf("SVM", { kernel }));
    },
  );

  it.each(["observed", "equal"])("gives scikit-learn's counts with %s priors", async (priors) => {
    expect(counts[priors]).toContainEqual(await countsOf("DA", { priors }));
  });
});

describe("the paper's Table 6, with all students", () => {
  // For each of its four courses: SVM, PNN and DA.
  const table = {
    accuracy: [84.44, 81.67, 77.22, 94.55, 94.55, 93.33, 84.91, 86.03, 75.98, 85.8, 85.8, 85.8],
    precision: [91.2, 94.55, 97.87, 98.25, 98.25, 98.25, 92.59, 92.73, 98.72, 93.22, 100, 100],
    sensitivity: [87.02, 79.39, 70.23, 94.12, 94.12, 92.44, 84.03, 85.71, 64.71, 87.3, 80.95, 80.95],
    specificity: [77.55, 87.75, 95.91, 95.65, 95.65, 91.3, 86.66, 86.66, 98.33, 81.39, 100, 100],
    f1: [89.06, 86.31, 81.78, 96.14, 96.14, 95.24, 88.11, 89.08, 78.17, 90.16, 89.47, 89.47],
  };
  const compared = (measure) => compareLearners([0, 3, 6, 9].map((at) => table[measure].slice(at, at + 3)));

  it.each([
    ["precision", 0.0597],
    ["specificity", 0.3679],
    ["accuracy", 0.0859],
    ["sensitivity", 0.0617],
    ["f1", 0.0617],
  ])("gives Friedman's p for %s as %f", (measure, p) => {
    expect(compared(measure).friedman).toBeCloseTo(p, 4);
  });

  it("cannot give its Table 8 by Wilcoxon's test, whose least p with four courses is 0.125", () => {
    const [svmAgainstDa] = compared("sensitivity").pairs;
    expect(svmAgainstDa).toMatchObject({ pair: "SVM–DA", wilcoxon: 0.125 });
    expect(svmAgainstDa.t).toBeLessThan(0.125);
  });
});

it("counts missed work as 0, leaves out pending work, and leaves dropouts out of the completers", async () => {
  const marks = [undefined, undefined, null, 20, 25, 30, 35, 70, 75, 80, 85, 90, 95];
  const outcomes = [
    "withdrawn",
    "withdrawn",
    "fail",
    ...Array(4).fill("fail"),
    ...Array(5).fill("pass"),
    "distinction",
  ];
  const findings = await study("first-unit", [
    withOutcomes(
      marks.map((mark) => [mark, 50]),
      outcomes,
    ),
  ]);

  for (const learner of ["SVM", "PNN", "DA"]) {
    expect(rowOf(findings, learner)).toMatchObject({ n: 12, tp: 6, fn: 0, fp: 0, tn: 6, baseline: 0.5 });
    expect(rowOf(findings, learner, "completers")).toMatchObject({ n: 10, tp: 4, tn: 6, imbalance_ratio: 1.5 });
    expect(rowOf(findings, learner).cut_off).toSatisfy((mark) => mark > 35 && mark < 70);
  }
});

it("averages the named assessments as the unit", async () => {
  const rows = Array.from({ length: 12 }, (_, row) => [50, row < 6 ? 10 : 80, row < 6 ? 30 : 100]);
  const course = withOutcomes(
    rows,
    rows.map((_, row) => (row < 6 ? "fail" : "pass")),
  );
  const { details } = await study("first-unit", [course], { marks: ["quiz 2", "Quiz 3"] });
  expect(details.samples[0].levels).toEqual([
    { mark: 20, fail: 6, pass: 0 },
    { mark: 90, fail: 0, pass: 6 },
  ]);
});

it("takes 10,000 students with all-different marks, and says that it rounded them", async () => {
  const findings = await study("first-unit", [randomClass(10_000, 1, { digits: 4 })]);
  expect(findings.details.samples[0].roundedTo).toBe(0.5);
  for (const row of findings.results) expect(row.accuracy).toBeGreaterThan(row.baseline + 0.1);
});

it.each([
  ["a running course", [randomClass(30, 2, { state: "running" })], {}, /needs final results/],
  ["a tiny class", [randomClass(6, 2)], {}, /needs 10 students/],
  [
    "a class that all passed",
    [
      classOf(
        Array.from({ length: 12 }, (_, row) => [row]),
        { student: () => ({ outcome: "pass" }) },
      ),
    ],
    {},
    /0 failed/,
  ],
  [
    "one mark for all",
    [classOf(Array(12).fill([5]), { student: (row) => ({ outcome: row % 2 ? "pass" : "fail" }) })],
    {},
    /same first-unit mark/,
  ],
  ["an unknown assessment", [randomClass(30, 2)], { marks: ["Essay"] }, /"Essay". Choose from: Quiz 1, Quiz 2/],
])("refuses %s", async (_, offerings, options, reason) => {
  await expect(study("first-unit", offerings, options)).rejects.toMatchObject({
    name: "InputError",
    message: expect.stringMatching(reason),
  });
});

it("compares learners across courses, and names a course that it left out", async () => {
  const courses = [MARKUP, "B", "C"].map((course, seed) => randomClass(60, 1, { course, seed }));
  const findings = await study("first-unit", [...courses, randomClass(4, 1, { course: "Tiny" })]);
  expect(findings.details.tests[0]).toMatchObject({ measure: "accuracy", courses: 3 });
  expect(findings.details.leftOut).toEqual([expect.stringMatching(/^Tiny: /)]);
  await expectSoundPage(findings);
});

describe.skipIf(!hasDatasets)("on the Portuguese schools' first-period marks", () => {
  it.each([
    ["SVM", "observed", 0.838],
    ["DA", "observed", 0.838],
    ["DA", "equal", 0.8152],
  ])("%s with %s priors is as accurate as scikit-learn's", async (learner, priors, accuracy) => {
    const source = await sourceAt([dataset("student-mat.csv")], { marks: ["G1"], max: 20, final: "G3", passMark: 10 });
    const row = rowOf(await study("first-unit", source, { priors }), learner);
    expect(row.n).toBe(395);
    expect(Math.floor(row.cut_off)).toBe(priors === "equal" ? 10 : 9);
    expect(row.accuracy).toBeCloseTo(accuracy, 4);
  });
});
