import { selectExamples, selectTraining } from "../../learners/examples.ts";
import type { TrainingSet } from "../../learners/learner.ts";
import { type Confusion, confusionOf } from "../../stats/confusion.ts";
import { createRandom, shuffled } from "../../stats/random.ts";
import type { AnyLearner } from "./learners.ts";
import type { Representation } from "./options.ts";
import { answersFor, asInstances, type Layout } from "./representations.ts";

export const FOLDS = 10;

export type Confusions = { [Name in Representation]?: Confusion };

/** Stratified. They depend on the labels alone, so every learner meets the same folds of the same students. */
export function foldsOf(labels: Uint8Array, seed = 1): { training: number[]; test: number[] }[] {
  const order = shuffled(labels.keys(), createRandom(seed));
  const foldOf = new Uint8Array(labels.length);
  let dealt = 0;
  for (const label of [0, 1]) for (const row of order) if (labels[row] === label) foldOf[row] = dealt++ % FOLDS;
  return Array.from({ length: FOLDS }, (_, fold) => ({
    training: order.filter((row) => foldOf[row] !== fold),
    test: order.filter((row) => foldOf[row] === fold),
  }));
}

export function fitOn(layout: Layout, data: TrainingSet, learner: AnyLearner, seed: number): unknown {
  return learner.fit(layout === "miwrapper" ? asInstances(data) : data, learner.defaults, seed);
}

/** Every student is predicted once, by a model that never saw them. The counts are over all of the folds. */
export async function crossValidate(
  layout: Layout,
  data: TrainingSet,
  learner: AnyLearner,
  seed: number,
): Promise<Confusions> {
  const predicted = new Map<Representation, Uint8Array>();
  for (const [fold, { training, test }] of foldsOf(data.labels).entries()) {
    const state = await fitOn(layout, selectTraining(data, training), learner, seed * FOLDS + fold);
    const answers = answersFor(layout, selectExamples(data, test), (examples) => learner.predict(state, examples));
    for (const [representation, probabilities] of answers) {
      const labels = predicted.get(representation) ?? new Uint8Array(data.labels.length);
      // Under MIWrapper a bag's instances often vote half and half. In the paper's files that is a pass, the first class.
      for (const [at, row] of test.entries()) labels[row] = Number(probabilities[at]! >= 0.5);
      predicted.set(representation, labels);
    }
  }
  return Object.fromEntries([...predicted].map(([name, labels]) => [name, confusionOf(data.labels, labels, 1)]));
}
