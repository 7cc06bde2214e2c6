import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { InputError } from "../../shared/domain/errors.ts";
import { createRandom } from "../../shared/stats/random.ts";
import { courseOf, studentsByCourse } from "../../shared/studies/mil/course.ts";
import { foldsOf } from "../../shared/studies/mil/cross-validation.ts";
import { milOptions } from "../../shared/studies/mil/options.ts";
import { answersFor, asInstances, layOut } from "../../shared/studies/mil/representations.ts";
import { milStudy } from "../../shared/studies/mil/study.ts";
import { earlymark } from "../helpers/cli.ts";
import { assessment, enrolment, mark, offering } from "../helpers/offerings.ts";
import { scratch } from "../helpers/scratch.ts";
import { course, offeringsSource, study } from "./helpers.ts";

const { NaN: MISSING } = Number;

describe("representations", () => {
  const term = offering({
    assessments: [
      assessment("T1", { weight: 10, max: 50 }),
      assessment("Q1", { kind: "quiz", weight: 0, dueDay: 40 }),
      assessment("T2", { weight: 20, dueDay: 60 }),
      assessment("Exam", { kind: "exam" }),
    ],
    enrolments: [
      enrolment("a", {
        outcome: "distinction",
        marks: [mark(0, 40, 17, { banked: true }), mark(1, null, 40), mark(2, 50, 66), mark(3, 99, 200)],
      }),
      enrolment("b", { outcome: "withdrawn", marks: [mark(0, null, null, { status: "excused" })] }),
      enrolment("c", { outcome: "fail", marks: [mark(1, 30, 39)] }),
      enrolment("d", { outcome: null, marks: [mark(1, 30, 39)] }),
    ],
  });
  const small = courseOf(...studentsByCourse([term])[0]);
  const firstRow = (layout) => {
    const { columns, values } = layOut(small, layout).data.features;
    return [...values.subarray(0, columns)];
  };

  it("keep students who handed nothing in only when flat, and never one without an outcome", () => {
    expect([...layOut(small, "flat").data.labels]).toEqual([1, 0, 0]);
    for (const layout of ["flat-submitters", "simplemi", "miwrapper", "bags"]) {
      expect([...layOut(small, layout).data.labels]).toEqual([1, 0]);
    }
  });

  it("leave the exam out, put scores out of 100, and never count unmarked work as zero", () => {
    expect(firstRow("flat")).toEqual([0, 10, 3, 80, 1, 1, 0, 0, MISSING, 0, 0, 20, -6, 50, 0]);
    expect(firstRow("simplemi")).toEqual([0, 10, -1, 65, Math.fround(1 / 3)]);
    expect(firstRow("simplemi-midrange")).toEqual([0.5, 10, -1.5, 65, 0.5]);
    expect(firstRow("simplemi-minmax")).toEqual([0, 1, 0, 20, -6, 3, 50, 80, 0, 1]);
  });

  it("weigh every bag the same under MIWrapper, and pool its instances in three ways", () => {
    const { data } = layOut(small, "miwrapper");
    expect([...asInstances(data).weights]).toEqual([2 / 3, 2 / 3, 2 / 3, 2].map(Math.fround));
    const pooled = answersFor("miwrapper", data, () => Float64Array.of(0.2, 0.2, 0.8, 0.5));
    expect(Object.fromEntries(pooled.map(([name, [first]]) => [name, first]))).toEqual({
      miwrapper: expect.closeTo(0.4),
      "miwrapper-geometric": expect.closeTo(1 / (1 + 4 ** (1 / 3))),
      "miwrapper-maximum": 0.8,
    });
  });
});

it("tests every student once, in folds that share each class out evenly", async () => {
  await fc.assert(
    fc.property(fc.uint8Array({ min: 0, max: 1, minLength: 10, maxLength: 200, size: "max" }), (labels) => {
      const folds = foldsOf(labels);
      const everyone = [...labels.keys()];
      const sorted = (rows) => rows.toSorted((a, b) => a - b);
      expect(sorted(folds.flatMap(({ test }) => test))).toEqual(everyone);
      for (const { training, test } of folds) expect(sorted([...training, ...test])).toEqual(everyone);
      const positives = folds.map(({ test }) => test.filter((row) => labels[row]).length);
      expect(Math.max(...positives) - Math.min(...positives)).toBeLessThanOrEqual(1);
    }),
    { seed: 1, numRuns: 30 },
  );
});

describe("study mil", () => {
  const only = (learner, representation, rest) => ({ learners: [learner], representations: [representation], ...rest });

  it("runs the whole grid, and reports it with a course's name kept as text", async () => {
    const findings = await study(offeringsSource(course(30, { course: "<i>Art</i>" })), { all: true });
    expect(findings.results).toHaveLength(23 * 8 + 2);
    for (const { representation, n, baseline } of findings.results) {
      expect([n, baseline]).toEqual(representation === "flat" ? [30, 0.5] : [27, 15 / 27]);
    }
    expect(findings.details.tests).toHaveLength(20);
    const page = await milStudy.report(findings);
    expect(page).toContain("right about 100.0% of students, against 55.6%");
    expect(page).toContain("&lt;i&gt;Art");
    expect(page).not.toMatch(/<i>|NaN|undefined/);
  });

  it("gives only the rows asked for, and averages a random learner over its seeds", async () => {
    const source = offeringsSource(course(100));
    const options = { learners: ["J48", "RandomTree"], representations: ["miwrapper-maximum"], asOf: 30 };
    const { tasks } = await milStudy.plan(source, milOptions.parse({ ...options, seeds: 3 }));
    expect(tasks.map(({ learner, seed }) => learner + seed)).toEqual([
      "J481",
      "RandomTree1",
      "RandomTree2",
      "RandomTree3",
    ]);
    const { results } = await study(source, { ...options, seeds: 3 });
    expect(results.map(({ learner, representation, n }) => [learner, representation, n])).toEqual([
      ["J48", "miwrapper-maximum", 90],
      ["RandomTree", "miwrapper-maximum", 90],
    ]);
  });

  it("sees no later work and no student who had left, as of a day", async () => {
    const term = course(400);
    term.enrolments[1].leftDay = 25;
    const [before] = (await study(offeringsSource(term), only("BoostedTrees", "bags", { asOf: 30 }))).results;
    const [after] = (await study(offeringsSource(term), only("BoostedTrees", "bags", { asOf: 59 }))).results;
    expect(before.n).toBe(359);
    expect(before.accuracy).toBeLessThan(0.62);
    expect(after.accuracy).toBeGreaterThan(0.98);
  });

  it("takes 10,000 students with the learners that compare rows", async () => {
    const options = { learners: ["NNge", "LibSVM", "SMO"], representations: ["simplemi"] };
    const { results } = await study(offeringsSource(course(10_000)), options);
    expect(results.map(({ n, accuracy }) => [n, accuracy > 0.9])).toEqual(Array(3).fill([9000, true]));
  });

  it("says which courses it left out, and why", async () => {
    const source = offeringsSource(
      course(40),
      course(8, { course: "Tiny" }),
      course(40, { course: "Now", state: "running" }),
    );
    expect((await study(source, only("ZeroR", "flat"))).details.leftOut).toEqual([
      "Now in 2020J has no final results.",
      "Tiny has 7 students with an outcome and some work, and ten folds need at least 10.",
    ]);
  });

  const allPass = course(40).enrolments.map((student) => ({ ...student, outcome: "pass" }));
  it.each([
    [course(40, { state: "running" }), {}, /no final results/],
    [course(40, { enrolments: allPass }), {}, /0 no_pass among its 36 students/],
    [course(40), { asOf: 5 }, /0 students with an outcome and some work by day 5/],
    [course(40), only("Attention", "flat"), /Attention cannot run on flat/],
    [course(40), { positive: "fail" }, /for ARFF files/],
  ])("refuses what it cannot study (%#)", async (term, options, reason) => {
    const error = await study(offeringsSource(term), options).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(InputError);
    expect(error.message).toMatch(reason);
  });

  it("runs from the command line on a finished gradebook, and on the ARFF files exported from it", async () => {
    const [folder, random] = [scratch(), createRandom(1)];
    const lines = Array.from({ length: 60 }, (_, at) => {
      const marks = [0, 1, 2].map(() => Math.round((at % 3 ? 60 : 10) + 30 * random()));
      return [`s${at}`, marks[0], at % 7 ? marks[1] : "", marks[2]].join(",");
    });
    const [table, arff] = [join(folder, "History 1.csv"), join(folder, "arff")];
    writeFileSync(table, ["id,Essay 1,Essay 2,Final", ...lines].join("\n"));
    const reading = [
      table,
      "--id",
      "id",
      "--marks",
      "Essay 1,Essay 2",
      "--max",
      100,
      "--final",
      "Final",
      "--pass-mark",
      50,
    ];
    const studying = ["--learners", "J48,NaiveBayes", "--representations", "simplemi", "--out", folder, "--json"];
    const resultsOf = async (words) => {
      const { stdout, stderr, status } = await earlymark(["study", "mil", ...words, ...studying]);
      expect(status, stderr).toBe(0);
      return JSON.parse(stdout).results.map(({ course: _, ...row }) => row);
    };

    const direct = await resultsOf(reading);
    expect(direct).toMatchObject(Array(2).fill({ n: 60, baseline: 2 / 3, accuracy: expect.closeTo(1, 1) }));
    expect((await earlymark(["export-arff", ...reading, "--out", arff])).status).toBe(0);
    expect(readdirSync(arff)).toEqual([
      expect.stringMatching(/^History.*-flat\.arff$/),
      expect.stringMatching(/-mil\.arff$/),
    ]);
    expect(await resultsOf([arff])).toEqual(direct);
  });
});
