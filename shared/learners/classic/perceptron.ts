/**
 * A multilayer perceptron: one hidden layer of logistic units, trained a row at a time by back-propagation of squared
 * error with momentum (Rumelhart, Hinton and Williams, 1986). Labels may be any of 0 to 255.
 */
import { createRandom, type Random, shuffled } from "../../stats/random.ts";
import { mean } from "../../stats/summary.ts";
import { selectRows } from "../examples.ts";
import type { Examples, TrainingSet } from "../learner.ts";
import { quickSigmoid } from "./curves.ts";
import type { Immediate } from "./immediate.ts";
import {
  classCount,
  normaliseRows,
  positiveShare,
  relativeWeightsOf,
  type Scaling,
  type ScalingKind,
  scale,
  scalingOf,
  type Weighted,
} from "./preparation.ts";

export type PerceptronSettings = {
  /** Null is half of the columns and classes together. */
  hiddenUnits: number | null;
  learningRate: number;
  momentum: number;
  epochs: number;
  /** The share of rows held out to stop early on. With 0, every epoch runs. */
  validationShare: number;
  /** How many epochs may pass without a new lowest validation error. The weights that gave it are kept. */
  patience: number;
  scaling: ScalingKind;
};

/** Mean squared error of an output. The training figure is gathered during the epoch, as the weights move. */
export type EpochError = { training: number; validation: number | null };

export type PerceptronState = {
  scaling: Scaling;
  classes: number;
  hiddenUnits: number;
  /** Each hidden unit's weights and then its bias, followed by each output's. */
  weights: number[];
  curve: EpochError[];
};

const INITIAL_RANGE = 0.1;

class Network {
  readonly weights: Float64Array;
  readonly outputs: Float64Array;
  private readonly moves: Float64Array;
  private readonly hidden: Float64Array;
  /** What the last row asks of each hidden unit's weights, for each unit of input. */
  private readonly owed: Float64Array;
  private readonly columns: number;

  /** Two classes share one output, for the second. An output for the first would be its mirror image. */
  constructor(columns: number, hiddenUnits: number, classes: number) {
    this.columns = columns;
    this.hidden = new Float64Array(hiddenUnits);
    this.owed = new Float64Array(hiddenUnits);
    this.outputs = new Float64Array(classes === 2 ? 1 : classes);
    this.weights = new Float64Array(hiddenUnits * (columns + 1) + this.outputs.length * (hiddenUnits + 1));
    this.moves = new Float64Array(this.weights.length);
  }

  forward(values: Float32Array, row: number): void {
    const { weights, hidden, outputs, columns } = this;
    let at = 0;
    for (let unit = 0; unit < hidden.length; unit++) {
      let sum = 0;
      for (let column = 0; column < columns; column++) sum += weights[at++]! * values[row * columns + column]!;
      hidden[unit] = quickSigmoid(sum + weights[at++]!);
    }
    for (let output = 0; output < outputs.length; output++) {
      let sum = 0;
      for (let unit = 0; unit < hidden.length; unit++) sum += weights[at++]! * hidden[unit]!;
      outputs[output] = quickSigmoid(sum + weights[at++]!);
    }
  }

  measure({ features, labels, weights }: Weighted): number {
    const firstClass = this.outputs.length === 1 ? 1 : 0;
    const errors = weights.map((weight, row) => {
      this.forward(features.values, row);
      return weight * mean(this.outputs.map((value, output) => (+(labels[row] === output + firstClass) - value) ** 2));
    });
    return mean(errors) / mean(weights);
  }

  /** Returns the epoch's error. The hidden layer takes each row's correction in the sweep that reads the next row. */
  train({ features: { values }, labels, weights: rowWeights }: Weighted, rate: number, momentum: number): number {
    const { weights, moves, hidden, owed, columns } = this;
    const units = hidden.length;
    const outputs = this.outputs.length;
    const firstClass = outputs === 1 ? 1 : 0;
    // A shared output passes back the blame of both of the outputs that it stands for.
    const mirrored = firstClass + 1;
    let squares = 0;
    for (let row = 0, last = labels.length - 1; row < labels.length; last = row++) {
      const back = (last - row) * columns;
      let at = 0;
      for (let unit = 0; unit < units; unit++, at++) {
        const delta = owed[unit]!;
        owed[unit] = 0;
        let sum = 0;
        for (let cell = row * columns, end = cell + columns; cell < end; cell++, at++) {
          const move = delta * values[cell + back]! + momentum * moves[at]!;
          const weight = weights[at]! + move;
          moves[at] = move;
          weights[at] = weight;
          sum += weight * values[cell]!;
        }
        weights[at]! += moves[at] = delta + momentum * moves[at]!;
        hidden[unit] = quickSigmoid(sum + weights[at]!);
      }
      for (let output = 0; output < outputs; output++, at++) {
        let sum = weights[at + units]!;
        for (let unit = 0; unit < units; unit++) sum += weights[at + unit]! * hidden[unit]!;
        const value = quickSigmoid(sum);
        const error = +(labels[row] === output + firstClass) - value;
        squares += rowWeights[row]! * error * error;
        const delta = rate * rowWeights[row]! * error * (value * (1 - value));
        for (let unit = 0; unit < units; unit++, at++) {
          const level = hidden[unit]!;
          owed[unit]! += delta * (mirrored * weights[at]! * level * (1 - level));
          weights[at]! += moves[at] = delta * level + momentum * moves[at]!;
        }
        weights[at]! += moves[at] = delta + momentum * moves[at]!;
      }
    }
    return squares / (outputs * labels.length * mean(rowWeights));
  }
}

/** The rows in a random order, as those to train on and those held out. */
function divide({ features, labels, weights }: Weighted, share: number, random: Random): [Weighted, Weighted] {
  const order = shuffled(labels.keys(), random).filter((row) => weights[row]! > 0);
  const held = Math.floor(order.length * share);
  const part = (rows: number[]): Weighted => ({
    features: selectRows(features, rows),
    labels: new Uint8Array(rows.map((row) => labels[row]!)),
    weights: new Float64Array(rows.map((row) => weights[row]!)),
  });
  return [part(order.slice(held)), part(order.slice(0, held))];
}

function fit(data: TrainingSet, settings: PerceptronSettings, seed: number): PerceptronState {
  const random = createRandom(seed);
  const weights = relativeWeightsOf(data);
  const scaling = scalingOf(data.features, weights, settings.scaling);
  const scaled = { features: scale(data.features, scaling), labels: data.labels, weights };
  const [training, validation] = divide(scaled, settings.validationShare, random);
  const classes = classCount(data.labels);
  const hiddenUnits = settings.hiddenUnits ?? Math.floor((scaling.length + classes) / 2);
  const network = new Network(scaling.length, hiddenUnits, classes);
  network.weights.set(network.weights.map(() => (random() - 0.5) * INITIAL_RANGE));
  const curve: EpochError[] = [];
  let best = { epoch: 0, error: Number.POSITIVE_INFINITY, weights: network.weights };
  for (let epoch = 0; epoch < settings.epochs; epoch++) {
    const trainingError = network.train(training, settings.learningRate, settings.momentum);
    const error = validation.labels.length > 0 ? network.measure(validation) : null;
    curve.push({ training: trainingError, validation: error });
    if (error === null) continue;
    if (error < best.error) best = { epoch, error, weights: network.weights.slice() };
    else if (epoch - best.epoch >= settings.patience) break;
  }
  return { scaling, classes, hiddenUnits, weights: [...best.weights], curve };
}

/** Row-major, with `state.classes` to a row. */
export function perceptronProbabilities(state: PerceptronState, { features }: Examples): Float64Array {
  const { classes } = state;
  const { rows, columns, values } = scale(features, state.scaling);
  const network = new Network(columns, state.hiddenUnits, classes);
  network.weights.set(state.weights);
  const probabilities = new Float64Array(rows * classes);
  for (let row = 0; row < rows; row++) {
    network.forward(values, row);
    const { outputs } = network;
    probabilities.set(classes === 2 ? [1 - outputs[0]!, outputs[0]!] : outputs, row * classes);
  }
  return normaliseRows(probabilities, classes);
}

export const perceptron: Immediate<PerceptronSettings, PerceptronState> = {
  name: "perceptron",
  version: 1,
  defaults: {
    hiddenUnits: null,
    learningRate: 0.3,
    momentum: 0.2,
    epochs: 500,
    validationShare: 0,
    patience: 20,
    scaling: "centred",
  },
  fit,
  predict: (state, examples) => positiveShare(perceptronProbabilities(state, examples), state.classes),
};
