/** Stratified ten-fold accuracy on Musk1: node bench/network/musk.ts musk1.arff [REPEATS] [nested] */
import { readFileSync } from "node:fs";
import { type AttentionSettings, attentionLearner } from "../../shared/learners/attention/fit.ts";
import { selectExamples, selectTraining } from "../../shared/learners/examples.ts";
import type { TrainingSet } from "../../shared/learners/learner.ts";
import { createRandom, shuffled } from "../../shared/stats/random.ts";
import { readArff } from "../../shared/studies/arff.ts";

const FOLDS = 10;
const INNER_FOLDS = 3;
/** What a nested run chooses among, within each training fold. Otherwise the learner's defaults are used. */
const GRID = [0.001, 0.01].flatMap((learningRate) =>
  [0, 1].map((weightDecay) => ({ ...attentionLearner.defaults, learningRate, weightDecay })),
);

/** Each row is a name, a bag and a class. The name gives the class away, so it is left out. */
export function readMusk(path: string): TrainingSet {
  const rows = readArff(readFileSync(path, "utf8")).rows as [string, number[][], string][];
  const offsets = new Int32Array(rows.length + 1);
  for (const [row, [, bag]] of rows.entries()) offsets[row + 1] = offsets[row]! + bag.length;
  const instances = rows.flatMap(([, bag]) => bag);
  const values = Float32Array.from(instances.flat());
  return {
    features: { rows: rows.length, columns: 0, values: new Float32Array() },
    bags: { offsets, instances: { rows: instances.length, columns: instances[0]!.length, values } },
    labels: Uint8Array.from(rows, ([, , label]) => Number(label)),
  };
}

export async function crossValidatedAccuracy(
  data: TrainingSet,
  seed: number,
  choices = [attentionLearner.defaults],
  folds = FOLDS,
): Promise<number> {
  const { labels } = data;
  const byClass = shuffled(labels.keys(), createRandom(seed)).sort((a, b) => labels[a]! - labels[b]!);
  let correct = 0;
  for (let fold = 0; fold < folds; fold++) {
    const test = byClass.filter((_, at) => at % folds === fold);
    const training = selectTraining(
      data,
      byClass.filter((_, at) => at % folds !== fold),
    );
    const state = await attentionLearner.fit(training, await bestOf(choices, training, seed), seed);
    const predicted = attentionLearner.predict(state, selectExamples(data, test));
    correct += test.filter((row, at) => Number(predicted[at]! > 0.5) === labels[row]).length;
  }
  return correct / labels.length;
}

async function bestOf(choices: AttentionSettings[], training: TrainingSet, seed: number): Promise<AttentionSettings> {
  if (choices.length === 1) return choices[0]!;
  const accuracies: number[] = [];
  for (const choice of choices) accuracies.push(await crossValidatedAccuracy(training, seed, [choice], INNER_FOLDS));
  return choices[accuracies.indexOf(Math.max(...accuracies))]!;
}

if (import.meta.main) {
  const data = readMusk(process.argv[2]!);
  const repeats = Number(process.argv[3] ?? 10);
  let total = 0;
  for (let seed = 1; seed <= repeats; seed++) {
    const accuracy = await crossValidatedAccuracy(data, seed, process.argv[4] === "nested" ? GRID : undefined);
    total += accuracy;
    console.log(`seed ${seed}: ${accuracy.toFixed(3)}`);
  }
  console.log(`mean: ${(total / repeats).toFixed(3)}`);
}
