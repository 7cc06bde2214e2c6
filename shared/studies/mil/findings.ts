/** The study's results as rows, tests and a few sentences. */
import { decimal, percent, pValue } from "../../reports/format.ts";
import { type Confusion, measuresOf } from "../../stats/confusion.ts";
import { type Wilcoxon, wilcoxon } from "../../stats/significance.ts";
import { mean, sum } from "../../stats/summary.ts";
import { beatsBaseline } from "../baseline.ts";
import type { Done, Findings } from "../study.ts";
import { type Course, submitters } from "./course.ts";
import { gridOf, type LearnerName, type MilOptions, REPRESENTATIONS, type Representation } from "./options.ts";
import type { Courses } from "./sources.ts";
import type { Outcome, Work } from "./study.ts";

export const MEASURES = ["accuracy", "sensitivity", "specificity"] as const;
type Measure = (typeof MEASURES)[number];

/** `baseline` is the accuracy of always guessing the commoner class of the same students. */
export type Mean = { representation: Representation; learner: LearnerName } & Record<Measure | "baseline", number>;
export type Row = Mean & { course: string; n: number };

/** Its pairs are the learners, each averaged over the courses, or each learner in each course. */
export type Test = Wilcoxon & {
  first: Representation;
  second: Representation;
  measure: Measure;
  over: "learners" | "learners and courses";
  /** The first's mean less the second's. */
  difference: number;
};

export type CourseFacts = {
  course: string;
  terms: number | null;
  assessments: number | null;
  enrolments: number;
  bags: number;
  instances: number;
  positiveShare: number;
};

export type Model = Pick<Row, "course" | "representation" | "learner"> & { text: string };

export type Details = {
  asOf: number | null;
  seeds: number;
  isCoursework: boolean;
  courses: CourseFacts[];
  leftOut: string[];
  /** Over the courses, each counting once. */
  means: Mean[];
  tests: Test[];
  models: Model[];
};

export type MilFindings = Findings<"study_mil", Details> & { results: Row[] };

type Pair = [Representation, Representation];

/** The paper's Tables 13 to 15, and then its comparisons with `flat` again on one population. */
const BETWEEN_REPRESENTATIONS: Pair[] = [
  ["simplemi", "flat"],
  ["miwrapper", "flat"],
  ["simplemi", "miwrapper"],
  ["simplemi", "flat-submitters"],
  ["miwrapper", "flat-submitters"],
];

/** Its Table 9. */
const BETWEEN_CONFIGURATIONS: Pair[] = [
  ["simplemi", "simplemi-midrange"],
  ["simplemi", "simplemi-minmax"],
  ["miwrapper", "miwrapper-geometric"],
  ["miwrapper", "miwrapper-maximum"],
  ["miwrapper-geometric", "miwrapper-maximum"],
];

export function findingsOf(
  done: Done<Work, Outcome>[],
  { courses, leftOut }: Courses,
  options: MilOptions,
): MilFindings {
  const grid = gridOf(options);
  const runs = Map.groupBy(done, ({ task }) => `${task.course} ${task.learner}`);
  const results = courses.flatMap((course, index) =>
    REPRESENTATIONS.flatMap((representation) =>
      grid.flatMap(({ learner, representations }) => {
        const seeds = runs.get(`${index} ${learner}`)?.flatMap(({ result }) => result.confusions[representation] ?? []);
        if (!representations.includes(representation) || !seeds?.length) return [];
        return { course: course.name, representation, learner, ...measuresOver(seeds) };
      }),
    ),
  );
  const means = meansOf(results);
  const details: Details = {
    asOf: options.asOf ?? null,
    seeds: options.seeds,
    isCoursework: courses[0]!.coursework !== null,
    courses: courses.map(factsOf),
    leftOut,
    means,
    tests: [
      ...MEASURES.flatMap((measure) =>
        BETWEEN_REPRESENTATIONS.flatMap((pair) => compare(means, pair, measure, "learners")),
      ),
      ...BETWEEN_CONFIGURATIONS.flatMap((pair) => compare(results, pair, "accuracy", "learners and courses")),
    ],
    models: done.flatMap(({ task: { course, layout, learner }, result: { model } }) =>
      model === null ? [] : { course: courses[course]!.name, representation: layout, learner, text: model },
    ),
  };
  return { finding: findingOf(results, details), results, details };
}

/** Every seed meets the same students, so the measures of the summed counts are the means of the seeds' measures. */
function measuresOver(seeds: Confusion[]): Omit<Row, "course" | "representation" | "learner"> {
  const total = (cell: keyof Confusion): number => sum(seeds.map((counts) => counts[cell]));
  const { accuracy, sensitivity, specificity } = measuresOf({
    tp: total("tp"),
    fn: total("fn"),
    fp: total("fp"),
    tn: total("tn"),
  });
  const { tp, fn, fp, tn } = seeds[0]!;
  const n = tp + fn + fp + tn;
  const baseline = Math.max(tp + fn, fp + tn) / n;
  return { n, accuracy: accuracy!, sensitivity: sensitivity!, specificity: specificity!, baseline };
}

export function meansOf(rows: Mean[]): Mean[] {
  return [...Map.groupBy(rows, ({ representation, learner }) => `${representation} ${learner}`).values()].map(
    (group) => {
      const over = (measure: Measure | "baseline"): number => mean(group.map((row) => row[measure]));
      return {
        representation: group[0]!.representation,
        learner: group[0]!.learner,
        accuracy: over("accuracy"),
        sensitivity: over("sensitivity"),
        specificity: over("specificity"),
        baseline: over("baseline"),
      };
    },
  );
}

/** The rows of any two representations come in the same order of course and learner, so they pair by position. */
export function compare(rows: Mean[], [first, second]: Pair, measure: Measure, over: Test["over"]): Test[] {
  const valuesOf = (wanted: Representation): number[] =>
    rows.filter(({ representation }) => representation === wanted).map((row) => row[measure]);
  const [these, those] = [valuesOf(first), valuesOf(second)];
  if (these.length < 2 || those.length < 2) return [];
  return [{ first, second, measure, over, difference: mean(these) - mean(those), ...wilcoxon(these, those) }];
}

function factsOf(course: Course): CourseFacts {
  return {
    course: course.name,
    terms: course.coursework?.terms ?? null,
    assessments: course.coursework?.assessments ?? null,
    enrolments: course.labels.length,
    bags: submitters(course).length,
    instances: course.bags.instances.rows,
    positiveShare: mean(course.labels),
  };
}

/** The most accurate, among the students who handed something in if they were studied: `flat` has easier ones too. */
export function bestOf<Item extends Mean>(rows: Item[]): Item {
  const comparable = rows.filter(({ representation }) => representation !== "flat");
  return (comparable.length > 0 ? comparable : rows).reduce((best, row) => (row.accuracy > best.accuracy ? row : best));
}

/** On random outcomes, the best of a few dozen models is usually one or two of these above the baseline. */
const STANDARD_ERRORS_FOR_THE_BEST = 3;

function findingOf(results: Row[], { asOf, isCoursework, courses, means, tests }: Details): string {
  const { learner, representation, accuracy, baseline } = bestOf(means);
  const ofBest = results.filter((row) => row.learner === learner && row.representation === representation);
  const [evidence, question, cases] = isCoursework
    ? [asOf === null ? "A whole term's coursework" : `Coursework up to day ${asOf}`, "who passes", "students"]
    : ["The bags' content", "their class", "bags"];
  const average =
    courses.length > 1 ? `Averaged over ${courses.length} ${isCoursework ? "courses" : "files"}, the` : "The";
  const test = (["flat-submitters", "flat", "miwrapper"] as const)
    .map((other) => tests.find(({ first, second }) => first === "simplemi" && second === other))
    .find(Boolean);
  return [
    `${evidence} ${beatsBaseline(ofBest, STANDARD_ERRORS_FOR_THE_BEST) ? "helps to tell" : "does not clearly tell"} ${question}.`,
    `${average} best model here, ${learner} on ${representation}, is right about ${percent(accuracy, 1)} of ${cases}, against ${percent(baseline, 1)} for always guessing the commoner result.`,
    ...(means.length > 1 ? [`It was picked from ${means.length} on the same folds, which flatters it.`] : []),
    ...(test ? [comparisonOf(test)] : []),
  ].join(" ");
}

function comparisonOf({ second, difference, p }: Test): string {
  const other =
    {
      "flat-submitters": "a column for each assessment, on the same students",
      flat: "a column for each assessment, which also covers those who handed nothing in",
    }[second as string] ?? "judging each instance alone (miwrapper)";
  const size = `${decimal(100 * Math.abs(difference), 1)} points ${difference < 0 ? "less" : "more"} accurate`;
  const verdict = p !== null && p < 0.05 ? "holds across the learners" : "could be down to the choice of learners";
  return `Averaging each bag (simplemi) makes the average learner ${size} than ${other}. The difference ${verdict} (Wilcoxon p = ${pValue(p)}).`;
}
