/** The paper's two networks, and what can be asked of one once it is trained. */
import { type EpochError, perceptron, perceptronProbabilities } from "../../learners/classic/perceptron.ts";
import { rbfNetwork, rbfProbabilities } from "../../learners/classic/rbf-network.ts";
import type { Matrix, TrainingSet } from "../../learners/learner.ts";
import { classMeasuresOf } from "../../stats/confusion.ts";
import { measure } from "../../stats/metrics.ts";
import { type Random, shuffled } from "../../stats/random.ts";
import { mean } from "../../stats/summary.ts";
import { placeOfLargest } from "../classes.ts";

export const NETWORK_NAMES = ["BPNN", "RBFN"] as const;
export type NetworkName = (typeof NETWORK_NAMES)[number];

/** `chances` is row-major, with `classes` to a row. That leaves out any last classes that training never saw. */
export type Network = { classes: number; chances(features: Matrix): Float64Array; curve: EpochError[] };

export type TestSet = TrainingSet & { commonest: number };

/** AUC is for any other class against the commonest, such as repeated against not. */
export type Performance = { accuracy: number; balancedAccuracy: number; auc: number | null };

const BPNN = { hiddenUnits: 6, learningRate: 0.2, momentum: 0.9, epochs: 2000, validationShare: 0.15, patience: 50 };
const RBFN = { units: 8, perClass: false, spread: 1 };
const SHUFFLES = 5;

export function trainNetwork(name: NetworkName, data: TrainingSet, seed: number): Network {
  if (name === "BPNN") {
    const state = perceptron.fit(data, { ...BPNN, scaling: "none" }, seed);
    return {
      classes: state.classes,
      chances: (features) => perceptronProbabilities(state, { features }),
      curve: state.curve,
    };
  }
  const state = rbfNetwork.fit(data, { ...rbfNetwork.defaults, ...RBFN, scaling: "none" }, seed);
  return { classes: state.classes, chances: (features) => rbfProbabilities(state, { features }), curve: [] };
}

export function performanceOf(network: Network, test: TestSet): Performance {
  const { classes } = network;
  const chances = network.chances(test.features);
  const predicted = test.labels.map((_, row) => placeOfLargest(chances.subarray(row * classes, (row + 1) * classes)));
  const { accuracy, balancedAccuracy } = classMeasuresOf(test.labels, predicted);
  return { accuracy: accuracy!, balancedAccuracy: balancedAccuracy!, auc: aucOf(network, test) };
}

function chancesOfOther({ classes, chances }: Network, { features, commonest }: TestSet): number[] {
  const all = chances(features);
  return Array.from(
    { length: features.rows },
    (_, row) => 1 - (commonest < classes ? all[row * classes + commonest]! : 0),
  );
}

function aucOf(network: Network, test: TestSet): number | null {
  return measure(
    test.labels.map((label) => Number(label !== test.commonest)),
    chancesOfOther(network, test),
  ).auc;
}

function withItem(test: TestSet, item: number, answerIn: (row: number) => number): TestSet {
  const { rows, columns } = test.features;
  const values = test.features.values.slice();
  for (let row = 0; row < rows; row++) values[row * columns + item] = answerIn(row);
  return { ...test, features: { rows, columns, values } };
}

/** How much AUC is lost when an item's answers are shuffled among the test rows. */
export function importanceOf(network: Network, test: TestSet, random: Random): number[] {
  const { columns, values } = test.features;
  const whole = aucOf(network, test) ?? 0;
  const orders = Array.from({ length: SHUFFLES }, () => shuffled(test.labels.keys(), random));
  return Array.from({ length: columns }, (_, item) =>
    mean(
      orders.map(
        (order) =>
          whole -
          (aucOf(
            network,
            withItem(test, item, (row) => values[order[row]! * columns + item]!),
          ) ?? 0),
      ),
    ),
  );
}

/** The mean chance of a class other than the commonest, had everyone given this answer. */
export function whatIf(network: Network, test: TestSet, item: number, answer: number): number {
  return mean(
    chancesOfOther(
      network,
      withItem(test, item, () => answer),
    ),
  );
}
