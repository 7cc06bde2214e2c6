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
  /** CPU seconds for ten folds of 5,000 rows and 5 columns. */
  seconds: number;
  /** The powers of the rows and of the columns by which that grows. */
  growth: [rows: number, columns: number];
};

const fixed = (learner: AnyLearner, seconds: number, growth: Entry["growth"] = [1, 1]): Entry => ({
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
  DecisionStump: fixed(decisionStump, 0.03),
  J48: fixed(c45, 0.1),
  RandomTree: random(randomTree, 0.1),
  RandomForest: random(randomForest, 1),
  ZeroR: fixed(zeroR, 0.01),
  OneR: fixed(oneR, 0.03),
  NNge: random(nnge, 1),
  PART: fixed(part, 0.1),
  Ridor: random(ridor, 0.1),
  NaiveBayes: fixed(naiveBayes, 0.03),
  Logistic: fixed(ridgeLogistic, 0.1),
  LibSVM: fixed(svm, 1),
  SPegasos: random(pegasos, 1),
  SGD: random(hingeSgd, 1),
  SMO: fixed(tuned(svm, { kernel: "linear", scaling: "range" }), 1),
  RBFNetwork: random(rbfNetwork, 1),
  MultilayerPerceptron: random(perceptron, 1),
  "AdaBoost-RandomForest": random(adaBoost(randomForest), 10),
  "AdaBoost-PART": fixed(adaBoost(part), 1),
  "AdaBoost-NaiveBayes": fixed(adaBoost(naiveBayes), 1),
  "Bagging-RandomForest": random(bagging(randomForest), 10),
  "Bagging-PART": random(bagging(part), 1),
  "Bagging-NaiveBayes": random(bagging(naiveBayes), 1),
  BoostedTrees: random(boostedTrees, 1),
  Attention: random(attentionLearner, 1),
};

export function secondsFor(name: LearnerName, rows: number, columns: number): number {
  const { seconds, growth } = ENTRIES[name];
  return seconds * (rows / 5000) ** growth[0] * (columns / 5) ** growth[1];
}
