/** Whether coursework relates to final results in the same way in two cohorts, such as online and on campus. */
import { neighbourAgreement } from "../../learners/clusters/neighbours.ts";
import { autoencode } from "../../learners/embedding/autoencoder.ts";
import { tsne } from "../../learners/embedding/t-sne.ts";
import { type Points, rowsOf, selectPoints } from "../../learners/points.ts";
import { percent, pValue } from "../../reports/format.ts";
import { createRandom, shuffled } from "../../stats/random.ts";
import { pearson } from "../../stats/significance.ts";
import { classCounts } from "../classes.ts";
import { rounded } from "../marksheet.ts";
import type { Findings, Study, StudyRow } from "../study.ts";
import { type Group, type Pair, pairOf } from "./cohorts.ts";
import {
  type Difference,
  differenceBetween,
  entropyOf,
  MEASURES,
  type Prediction,
  predictability,
} from "./measures.ts";
import type { CohortsOptions } from "./options.ts";

type Work = { cost: number; group: number; part: keyof typeof PARTS } & Pick<
  CohortsOptions,
  "epochs" | "sample" | "seed"
>;

/** Lists hold one entry for each scheme. The maps place the sampled students. */
type Analysis = {
  difficulty: number[];
  predictions: Prediction[];
  autoencoder: { map: number[][]; loss: number; steps: number };
  tsne: { map: number[][]; accuracy: number[]; labels: number[][] };
};

export type Row = StudyRow<"study_cohorts">;
export type CohortDetails = Pick<Analysis, "autoencoder" | "tsne"> & {
  name: string;
  counts: number[][];
  correlations: { assessment: string; r: number | null }[];
};
export type Details = Pick<Pair, "schemes" | "notes"> & { cohorts: CohortDetails[]; difference: Difference };
export type CohortsFindings = Findings<"study_cohorts", Details>;

/** The paper's 5,000 epochs take this many steps for its 200 students. */
const MOST_STEPS = 65_000;
const BATCH_SIZE = 16;
const TSNE = { perplexity: 20, learningRate: 3, iterations: 1000 };

const PARTS = {
  prediction: ({ marks, labels }: Group, { seed }: { seed: number }) => ({
    difficulty: neighbourAgreement(marks, labels).map((agreement) => 1 - agreement),
    predictions: labels.map((classes) => predictability(marks, classes, createRandom(seed))),
  }),
  autoencoder({ marks }: Group, { epochs, sample, seed }: Pick<CohortsOptions, "epochs" | "sample" | "seed">) {
    const { codes, loss, steps } = autoencode(
      marks,
      { epochs, batchSize: BATCH_SIZE, mostSteps: MOST_STEPS },
      createRandom(seed),
    );
    return { autoencoder: { map: mapOf(selectPoints(codes, sampleOf(marks, sample, seed))), loss, steps } };
  },
  tsne({ marks, labels: all }: Group, { sample, seed }: Pick<CohortsOptions, "sample" | "seed">) {
    const rows = sampleOf(marks, sample, seed);
    const points = selectPoints(marks, rows);
    const places = tsne({ ...points, values: points.values.map(Math.asinh) }, TSNE, createRandom(seed));
    const labels = all.map((classes) => rows.map((row) => classes[row]!));
    return { tsne: { map: mapOf(places), accuracy: neighbourAgreement(places, labels), labels } };
  },
};

/** Shuffled even when it is everyone, so that a point's place in the report does not give away whose it is. */
function sampleOf({ rows }: Points, size: number, seed: number): number[] {
  return shuffled(new Int32Array(rows).keys(), createRandom(seed)).slice(0, size);
}

function mapOf(places: Points): number[][] {
  return rowsOf(places).map((place) => place.map((value) => rounded(value, 3)));
}

export const cohortsStudy: Study<CohortsOptions, Pair, Work, Partial<Analysis>, "study_cohorts", Details> = {
  table: "study_cohorts",
  version: 1,

  async plan(source, options) {
    const { epochs, sample, seed } = options;
    const input = pairOf(await source.offerings(), options);
    const tasks = input.groups.flatMap(({ marks: { rows, columns } }, group) => {
      const costs = {
        prediction: 0.05 + rows ** 2 * columns * 3e-10,
        autoencoder: Math.min(MOST_STEPS, epochs * Math.ceil(rows / BATCH_SIZE)) * 4e-5,
        tsne: Math.min(rows, sample) ** 2 * 6e-6,
      };
      return Object.entries(costs).map(([part, cost]) => ({
        cost,
        group,
        part: part as Work["part"],
        epochs,
        sample,
        seed,
      }));
    });
    return { input, tasks };
  },

  run: (task, { groups }) => PARTS[task.part](groups[task.group]!, task),

  combine(done, { groups, schemes, notes }) {
    const analyses: Analysis[] = groups.map((_, group) =>
      Object.assign({}, ...done.filter(({ task }) => task.group === group).map(({ result }) => result)),
    );
    const cohorts = groups.map(({ name, assessments, marks, finals, labels }, at): CohortDetails => {
      const rows = rowsOf(marks);
      return {
        name,
        counts: labels.map((classes, scheme) => classCounts(classes, schemes[scheme]!.classes.length)),
        correlations: assessments.map((assessment, column) => ({
          assessment,
          r: pearson(
            rows.map((row) => row[column]!),
            finals,
          ).r,
        })),
        autoencoder: analyses[at]!.autoencoder,
        tsne: analyses[at]!.tsne,
      };
    });
    const results = schemes.flatMap((scheme, which) =>
      analyses.map(
        ({ difficulty, predictions, autoencoder, tsne: mapped }, at): Row => ({
          cohort: groups[at]!.name,
          scheme: scheme.name,
          n: groups[at]!.marks.rows,
          features: groups[at]!.marks.columns,
          entropy: entropyOf(cohorts[at]!.counts[which]!),
          difficulty: difficulty[which]!,
          autoencoder_loss: autoencoder.loss,
          tsne_n: mapped.map.length,
          tsne_accuracy: mapped.accuracy[which]!,
          ...predictions[which]!,
        }),
      ),
    );
    const [first, second] = analyses.map(({ predictions }) =>
      predictions.flatMap((each) => MEASURES.map((name) => each[name])),
    );
    const difference = differenceBetween(first!, second!, "exact");
    return { finding: findingOf(results, difference), results, details: { schemes, notes, cohorts, difference } };
  },

  report: async (findings) => (await import("./report.ts")).cohortsReport(findings),
};

/** The paper's test pairs figures that depend on each other, so the verdict rests on the accuracies' own uncertainty. */
function findingOf(results: Row[], { p }: Difference): string {
  const pair = results.slice(0, 2) as [Row, Row];
  const [better, worse] = pair.toSorted((a, b) => b.accuracy! - a.accuracy!) as [Row, Row];
  const variance = ({ accuracy, n }: Row) => (accuracy! * (1 - accuracy!)) / n!;
  const isClear = better.accuracy! - worse.accuracy! > 1.96 * Math.sqrt(variance(better) + variance(worse));
  const [first, second] = pair.map(
    (row) => `${percent(row.accuracy, 1)} of students in ${row.cohort} (baseline ${percent(row.baseline, 1)})`,
  );
  return [
    isClear
      ? `Coursework predicts final results better in ${better.cohort} than in ${worse.cohort}.`
      : "Coursework does not clearly predict final results better in one cohort than in the other.",
    `Discriminant analysis gets the ${better.scheme} right for ${first} and ${second}, a gap that is ${isClear ? "larger than" : "within"} what chance gives cohorts of these sizes.`,
    p !== null &&
      `The paper's one-tailed Wilcoxon test gives p = ${pValue(p)}, but it counts the same evidence several times.`,
  ]
    .filter(Boolean)
    .join(" ");
}
