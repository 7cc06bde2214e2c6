/** Each learner that the study can run. The classic learners' defaults are the paper's settings. */

import { attentionLearner } from "../../learners/attention/fit.ts";
import { c45 } from "../../learners/classic/c45.ts";
import { adaBoost, bagging } from "../../learners/classic/ensembles.ts";
import { randomForest, randomTree } from "../../learners/classic/forest.ts";
import type { Names } from "../../learners/classic/immediate.ts";
import { hingeSgd, pegasos, ridgeLogistic } from "../../learners/classic/linear.ts";
import { naiveBayes } from "../../learners/classic/naive-bayes.ts";
import { nnge } from "../../learners/classic/nnge.ts";
import { decisionStump, oneR, zeroR } from "../../learners/classic/one-column.ts";
import { part } from "../../learners/classic/part.ts";
import { perceptron } from "../../learners/classic/perceptron.ts";
import { rbfNetwork } from "../../learners/classic/rbf-network.ts";
import { ridor } from "../../learners/classic/ridor.ts";
import { svm } from "../../learners/classic/svm.ts";
import type { Learner } from "../../learners/learner.ts";
import { boostedTrees } from "../../learners/trees/fit.ts";
import type { LearnerName } from "./options.ts";

export type AnyLearner = Learner<unknown, unknown> & { describe?(state: unknown, names: Names): string };

type Entry = {
  learner: AnyLearner;
  /** Whether its seed changes its answers. */
  isRandom: boolean;
  /** Roughly, from OULAD: CPU seconds for ten folds of 5,000 rows and 5 columns. */
  seconds: number;
  /** The powers of the rows and of the columns by which that grows. */
  growth: [rows: number, columns: number];
};

const fixed = (learner: AnyLearner, seconds: number, growth: Entry["growth"]): Entry => ({
  learner,
  isRandom: false,
  seconds,
  growth,
});
const random = (...parts: Parameters<typeof fixed>): Entry => ({ ...fixed(...parts), isRandom: true });
const tuned = <Settings, State>(learner: Learner<Settings, State>, settings: Partial<Settings>): AnyLearner => ({
  ...learner,
  defaults: { ...learner.defaults, ...settings },
});

export const ENTRIES: Record<LearnerName, Entry> = {
  DecisionStump: fixed(decisionStump, 0.035, [1, 0.7]),
  J48: fixed(c45, 0.05, [0.8, 1.1]),
  RandomTree: random(randomTree, 0.05, [1, 1.3]),
  RandomForest: random(randomForest, 1.3, [1, 1.6]),
  ZeroR: fixed(zeroR, 0.015, [1, 0.2]),
  OneR: fixed(oneR, 0.035, [1, 0.7]),
  NNge: random(nnge, 0.35, [1.6, 0.3]),
  PART: fixed(part, 0.06, [0.9, 1.5]),
  Ridor: random(ridor, 0.09, [1.2, 0.7]),
  NaiveBayes: fixed(naiveBayes, 0.03, [1, 0.7]),
  Logistic: fixed(ridgeLogistic, 0.05, [1, 1]),
  LibSVM: fixed(svm, 2.5, [1.2, 0.4]),
  SPegasos: random(pegasos, 0.6, [1, 0.7]),
  SGD: random(hingeSgd, 0.6, [1, 0.7]),
  SMO: fixed(tuned(svm, { kernel: "linear", scaling: "range" }), 0.2, [1, 0.5]),
  RBFNetwork: random(rbfNetwork, 0.13, [1, 0.5]),
  MultilayerPerceptron: random(perceptron, 3, [1, 1.6]),
  "AdaBoost-RandomForest": random(adaBoost(randomForest), 13, [1, 1.6]),
  "AdaBoost-PART": fixed(adaBoost(part), 0.9, [0.9, 1.5]),
  "AdaBoost-NaiveBayes": fixed(adaBoost(naiveBayes), 0.2, [1, 0.7]),
  "Bagging-RandomForest": random(bagging(randomForest), 10, [1, 1.6]),
  "Bagging-PART": random(bagging(part), 0.4, [0.9, 1.5]),
  "Bagging-NaiveBayes": random(bagging(naiveBayes), 0.2, [1, 0.7]),
  BoostedTrees: random(boostedTrees, 0.25, [1, 1]),
  Attention: random(attentionLearner, 50, [1, 0.3]),
};

export function secondsFor(name: LearnerName, rows: number, columns: number): number {
  const { seconds, growth } = ENTRIES[name];
  return seconds * (rows / 5000) ** growth[0] * (columns / 5) ** growth[1];
}
