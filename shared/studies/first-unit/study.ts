/** How well the first unit's mark alone predicts failing. Fail, which includes withdrawing, is the positive class. */
import { percent, pValue } from "../../reports/format.ts";
import { measuresOf } from "../../stats/confusion.ts";
import { mean } from "../../stats/summary.ts";

import { beatsBaseline } from "../baseline.ts";
import type { Findings, Study, StudyRow } from "../study.ts";
import { type Comparison, compareLearners, MEASURES, type Measure } from "./comparison.ts";
import { type Evaluation, LEARNERS, type LearnerName, leaveOneOut, type Settings } from "./leave-one-out.ts";
import type { FirstUnitOptions } from "./options.ts";
import { POPULATIONS, type Sample, samplesOf, totalsOf } from "./samples.ts";

type Input = { samples: Sample[]; leftOut: string[] };
type Work = { cost: number; sample: number; learner: LearnerName; settings: Settings };

export type Row = StudyRow<"study_first_unit">;
export type Test = Comparison & { population: string; measure: Measure; courses: number };
export type Details = Input & { settings: Settings; tests: Test[] };
export type FirstUnitFindings = Findings<"study_first_unit", Details>;

export const firstUnitStudy: Study<FirstUnitOptions, Input, Work, Evaluation, "study_first_unit", Details> = {
  table: "study_first_unit",
  version: 1,

  async plan(source, { marks, ...settings }) {
    const input = samplesOf(await source.offerings(), marks);
    const tasks = input.samples.flatMap(({ levels }, sample) =>
      LEARNERS.map((learner) => ({
        cost: levels.length ** 2 * (learner === "SVM" ? 2e-5 : 2e-6),
        sample,
        learner,
        settings,
      })),
    );
    return { input, tasks };
  },

  run: ({ sample, learner, settings }, { samples }) => leaveOneOut(samples[sample]!.levels, learner, settings),

  combine(done, input, { marks: _marks, ...settings }) {
    const results = done.map(({ task, result }) => rowOf(input.samples[task.sample]!, task.learner, result));
    const tests = POPULATIONS.flatMap((population) => testsOf(results, population));
    return { finding: findingOf(results, tests), results, details: { ...input, settings, tests } };
  },

  report: async (findings) => (await import("./report.ts")).firstUnitReport(findings),
};

function rowOf({ course, population, levels, outOf }: Sample, learner: string, { cutOff, ...counts }: Evaluation): Row {
  const { fail, pass } = totalsOf(levels);
  return {
    course,
    population,
    learner,
    n: fail + pass,
    ...counts,
    ...measuresOf(counts),
    baseline: Math.max(fail, pass) / (fail + pass),
    imbalance_ratio: Math.max(fail, pass) / Math.min(fail, pass),
    cut_off: cutOff,
    out_of: outOf,
  };
}

/** A course in which a learner leaves the measure undefined takes no part. */
function testsOf(results: Row[], population: string): Test[] {
  const courses = [
    ...Map.groupBy(
      results.filter((row) => row.population === population),
      ({ course }) => course,
    ).values(),
  ];
  return MEASURES.flatMap((measure) => {
    const blocks = courses.map((rows) => rows.map((row) => row[measure])).filter((values) => !values.includes(null));
    return blocks.length < 2
      ? []
      : { population, measure, courses: blocks.length, ...compareLearners(blocks as number[][]) };
  });
}

function findingOf(results: Row[], tests: Test[]): string {
  const rowsOf = (population: string) =>
    results.filter((row) => row.population === population && row.learner === "SVM");
  const average = (rows: Row[], measure: Measure | "baseline") => mean(rows.map((row) => row[measure]!));
  const against = (rows: Row[]) =>
    `${percent(average(rows, "accuracy"), 1)} of students, against ${percent(average(rows, "baseline"), 1)}`;
  const [all, completers] = [rowsOf("all"), rowsOf("completers")];
  const { cut_off: cutOff, out_of: outOf } = all[0]!;
  const p = tests.find(({ population, measure }) => population === "all" && measure === "accuracy")?.friedman ?? null;
  return [
    beatsBaseline(all)
      ? "The first unit's mark helps to tell who will fail."
      : "The first unit's mark does not clearly tell who will fail.",
    `${all.length > 1 ? `Averaged over ${all.length} courses, the` : "The"} support vector machine is right for ${against(all)} for always guessing the commoner result, and it finds ${percent(average(all, "sensitivity"))} of those who fail or withdraw.`,
    all.length === 1 && cutOff !== null && `It expects a fail at ${cutOff} out of ${outOf}, or below.`,
    completers.some((row, at) => row.n !== all[at]!.n) &&
      `Without the dropouts it is right for ${against(completers)}.`,
    p !== null &&
      `The three learners ${p < 0.05 ? "differ" : "do not clearly differ"} in accuracy (Friedman p = ${pValue(p)}).`,
  ]
    .filter(Boolean)
    .join(" ");
}
