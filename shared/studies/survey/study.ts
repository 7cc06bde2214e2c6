/** Whether a questionnaire's answers predict a class, such as the number of attempts at a course. */
import { InputError } from "../../domain/errors.ts";
import type { EpochError } from "../../learners/classic/perceptron.ts";
import { selectTraining } from "../../learners/examples.ts";
import type { TrainingSet } from "../../learners/learner.ts";
import { decimal, percent, whole } from "../../reports/format.ts";
import { createRandom, shuffled } from "../../stats/random.ts";
import { ascending, mean, quantile } from "../../stats/summary.ts";
import { beatsBaseline } from "../baseline.ts";
import { classCounts, commonest, placeOfLargest } from "../classes.ts";
import { selectNamed } from "../selection.ts";
import type { Findings, Study, StudyRow } from "../study.ts";
import { type Answers, readAnswers } from "./answers.ts";
import {
  importanceOf,
  NETWORK_NAMES,
  type NetworkName,
  type Performance,
  performanceOf,
  type TestSet,
  trainNetwork,
  whatIf,
} from "./networks.ts";
import type { SurveyOptions } from "./options.ts";

/** Answers are divided by `scale`. `levels` are the answers that what-if tries. */
type Item = { name: string; scale: number; levels: number[] };
type Input = Pick<Answers, "target" | "classes" | "ignored"> & {
  items: Item[];
  counts: number[];
  training: TrainingSet;
  test: TestSet;
};
type Work = { cost: number; learner: NetworkName; rows: number; seed: number };
/** Only a network trained on every training row is explained. */
type Result = Performance & { explanation?: { curve: EpochError[]; importance: number[]; whatIf: number[][] } };

export type Row = StudyRow<"study_survey">;
export type Details = Pick<Input, "target" | "classes" | "ignored" | "counts"> & {
  commonest: string;
  epochs: EpochError[];
  sizes: { learner: string; rows: number; auc: number | null }[];
  /** Those that matter most to the better network come first. */
  importance: { item: string; learner: string; aucLost: number }[];
  whatIf: { item: string; learner: string; answer: number; chance: number }[];
  charted: string[];
};
export type SurveyFindings = Findings<"study_survey", Details>;

const PAPER_SPLIT = { train: 4000, test: 1500 };
const LEAST_ROWS = 50;
const TRAINING_SHARES = [1 / 8, 1 / 4, 1 / 2, 1];
const MOST_LEVELS = 11;

export const surveyStudy: Study<SurveyOptions, Input, Work, Result, "study_survey", Details> = {
  table: "study_survey",
  version: 1,

  async plan({ files }, options) {
    const input = prepare(await readAnswers(files, options), options);
    if (options.whatIf) selectNamed(input.items, options.whatIf, "item", ({ name }) => name);
    const { rows: all, columns } = input.training.features;
    const sizes = TRAINING_SHARES.map((share) => Math.round(share * all)).filter(
      (rows) => rows >= LEAST_ROWS || rows === all,
    );
    const tasks = NETWORK_NAMES.flatMap((learner) =>
      sizes.map((rows) => ({ cost: rows * columns * 3e-6, learner, rows, seed: options.seed })),
    );
    return { input, tasks };
  },

  run({ learner, rows, seed }, { training, test, items }) {
    const network = trainNetwork(learner, selectTraining(training, [...training.labels.keys()].slice(0, rows)), seed);
    const performance = performanceOf(network, test);
    if (rows < training.labels.length) return performance;
    const explanation = {
      curve: network.curve,
      importance: importanceOf(network, test, createRandom(seed)),
      whatIf: items.map(({ levels, scale }, item) => levels.map((level) => whatIf(network, test, item, level / scale))),
    };
    return { ...performance, explanation };
  },

  combine(done, { target, classes, ignored, counts, items, test }, options) {
    const full = done.flatMap(({ task, result: { explanation, ...performance } }) =>
      explanation ? { ...task, ...performance, ...explanation } : [],
    );
    const baseline = mean(test.labels.map((label) => Number(label === test.commonest)));
    const results = full.map(({ learner, rows, accuracy, balancedAccuracy, auc }) => ({
      target,
      learner,
      n_train: rows,
      n_test: test.labels.length,
      accuracy,
      baseline,
      balanced_accuracy: balancedAccuracy,
      auc,
    }));
    const best = full[placeOfLargest(full.map(({ auc }) => auc ?? 0))]!;
    const ranked = [...items.entries()].sort(([a], [b]) => best.importance[b]! - best.importance[a]!);
    const charted = options.whatIf ? selectNamed(items, options.whatIf, "item", ({ name }) => name) : [ranked[0]![1]];
    const details: Details = {
      target,
      classes,
      ignored,
      counts,
      commonest: classes[test.commonest]!,
      epochs: full[0]!.curve,
      sizes: done.map(({ task: { learner, rows }, result: { auc } }) => ({ learner, rows, auc })),
      importance: ranked.flatMap(([at, { name }]) =>
        full.map(({ learner, importance }) => ({ item: name, learner, aucLost: importance[at]! })),
      ),
      whatIf: ranked.flatMap(([at, { name, levels }]) =>
        full.flatMap(({ learner, whatIf: chances }) =>
          levels.map((answer, level) => ({ item: name, learner, answer, chance: chances[at]![level]! })),
        ),
      ),
      charted: charted.map(({ name }) => name),
    };
    return { finding: findingOf(results, details), results, details };
  },

  report: async (findings) => (await import("./report.ts")).surveyReport(findings),
};

/** Rows are shuffled, since files often come sorted. A blank takes the mean of the item's answers in training. */
function prepare({ labels, items: columns, ...rest }: Answers, options: SurveyOptions): Input {
  const order = shuffled(labels.keys(), createRandom(options.seed));
  const sizes = splitOf(order.length, options);
  const [training, test] = [order.slice(0, sizes.train), order.slice(sizes.train, sizes.train + sizes.test)];
  if (new Set(training.map((row) => labels[row])).size < 2) {
    throw new InputError(`Nearly every row has the same "${rest.target}", so there is nothing to learn from.`);
  }
  const values = new Float32Array(order.length * columns.length);
  const items = columns.map(({ name, values: answers }, item): Item => {
    const given = ascending(training.map((row) => answers[row]!).filter((answer) => !Number.isNaN(answer)));
    const [scale, usual] = [Math.max(-given[0]!, given.at(-1)!) || 1, mean(given) || 0];
    for (const [row, answer] of answers.entries())
      values[row * columns.length + item] = (Number.isNaN(answer) ? usual : answer) / scale;
    const distinct = [...new Set(given)];
    const spread = () => Array.from({ length: MOST_LEVELS }, (_, at) => quantile(given, at / (MOST_LEVELS - 1)));
    return { name, scale, levels: distinct.length <= MOST_LEVELS ? distinct : [...new Set(spread())] };
  });
  const all = { features: { rows: order.length, columns: columns.length, values }, labels: Uint8Array.from(labels) };
  return {
    ...rest,
    items,
    counts: classCounts(labels, rest.classes.length),
    training: selectTraining(all, training),
    test: { ...selectTraining(all, test), commonest: commonest(training.map((row) => labels[row]!)) },
  };
}

function splitOf(rows: number, options: SurveyOptions): typeof PAPER_SPLIT {
  if (rows < LEAST_ROWS)
    throw new InputError(`The study needs ${LEAST_ROWS} rows with a target, and the table has ${rows}.`);
  const share = PAPER_SPLIT.train / (PAPER_SPLIT.train + PAPER_SPLIT.test);
  const train =
    options.train ?? Math.min(PAPER_SPLIT.train, options.test ? rows - options.test : Math.round(share * rows));
  const test = options.test ?? Math.min(PAPER_SPLIT.test, rows - train);
  if (train >= 20 && test >= 10 && train + test <= rows) return { train, test };
  throw new InputError(
    `The table's ${rows} rows are too few for that split. It needs at least 20 to train on and 10 to test on.`,
  );
}

function findingOf(results: Row[], { target, commonest: usual, importance }: Details): string {
  const [bpnn, rbfn] = results as [Row, Row];
  const [baseline, n] = [bpnn.baseline!, bpnn.n_test!];
  const beats = results.some((row) => beatsBaseline([{ ...row, n }]));
  const auc = Math.max(bpnn.auc ?? 0, rbfn.auc ?? 0);
  // The standard error of an AUC when the answers say nothing.
  const hasSignal = auc > 0.5 + 1.96 * Math.sqrt((n + 1) / (12 * baseline * (1 - baseline) * n * n));
  return [
    `The answers predict ${target} ${beats ? "better" : "no more accurately"} than always guessing “${usual}”.`,
    `On ${whole(n)} unseen rows the back-propagation network is right for ${percent(bpnn.accuracy, 1)} and the radial basis network for ${percent(rbfn.accuracy, 1)}, against ${percent(baseline, 1)} for that guess.`,
    hasSignal
      ? `The answers do help to rank who is not “${usual}” (AUC ${decimal(auc, 2)}, where 0.5 is chance), and ${importance[0]!.item} matters most.`
      : "Neither ranks the rows clearly better than chance, so no item can be said to matter.",
  ].join(" ");
}
