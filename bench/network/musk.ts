/** Stratified ten-fold accuracy on Musk1 with the learner's defaults: node bench/network/musk.ts musk1.arff [REPEATS] */
import { readFileSync } from "node:fs";
import { attentionLearner } from "../../shared/learners/attention/fit.ts";
import { selectExamples, selectTraining } from "../../shared/learners/examples.ts";
import type { TrainingSet } from "../../shared/learners/learner.ts";
import { createRandom, shuffled } from "../../shared/stats/random.ts";
import { readArff } from "../../shared/studies/arff.ts";

const FOLDS = 10;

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

export async function crossValidatedAccuracy(data: TrainingSet, seed: number): Promise<number> {
  const { labels } = data;
  const byClass = shuffled(labels.keys(), createRandom(seed)).sort((a, b) => labels[a]! - labels[b]!);
  let correct = 0;
  for (let fold = 0; fold < FOLDS; fold++) {
    const test = byClass.filter((_, at) => at % FOLDS === fold);
    const rest = byClass.filter((_, at) => at % FOLDS !== fold);
    const state = await attentionLearner.fit(selectTraining(data, rest), attentionLearner.defaults, seed);
    const predicted = attentionLearner.predict(state, selectExamples(data, test));
    correct += test.filter((row, at) => Number(predicted[at]! > 0.5) === labels[row]).length;
  }
  return correct / labels.length;
}

if (import.meta.main) {
  const data = readMusk(process.argv[2]!);
  const repeats = Number(process.argv[3] ?? 10);
  let total = 0;
  for (let seed = 1; seed <= repeats; seed++) {
    const accuracy = await crossValidatedAccuracy(data, seed);
    total += accuracy;
    console.log(`seed ${seed}: ${accuracy.toFixed(3)}`);
  }
  console.log(`mean: ${(total / repeats).toFixed(3)}`);
}
