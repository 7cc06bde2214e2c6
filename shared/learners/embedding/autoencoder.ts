/**
 * A small dense autoencoder with a two-number code, trained by Adam on squared error. It takes tens of thousands of
 * tiny steps, where TensorFlow.js would spend nearly all its time between operations.
 */
import { type Random, shuffled } from "../../stats/random.ts";
import type { Points } from "../points.ts";

export type AutoencoderSettings = { epochs: number; batchSize: number; mostSteps: number };

export type Encoding = {
  codes: Points;
  /** The mean squared error of the rebuilt input. */
  loss: number;
  steps: number;
};

/** Its weights lie at `offset` in the network's one array: for each unit, a bias and then one weight an input. */
type Layer = { inputs: number; units: number; rectified: boolean; offset: number };

type Network = {
  layers: Layer[];
  weights: Float64Array;
  gradient: Float64Array;
  moments: [Float64Array, Float64Array];
  /** The input, then each layer's output. */
  outputs: Float64Array[];
  errors: Float64Array[];
  steps: number;
};

const CODE_WIDTH = 2;
const ADAM = { rate: 0.001, decay: 0.9, squareDecay: 0.999, epsilon: 1e-7 };
/** Layers this narrow often start with every unit dead. A few short starts find one that did not. */
const TRIALS = { count: 6, shareOfSteps: 0.04 };
const WIDEST_LAYER = 32;

/** Every layer's width, from the first hidden one to the output. */
export function layerWidths(features: number): number[] {
  const hidden = [8, 6, 4];
  const encoder = features > hidden[0]! ? [Math.min(features, WIDEST_LAYER), ...hidden] : hidden;
  return [...encoder, CODE_WIDTH, ...encoder.slice(1).reverse(), features];
}

export function autoencode(points: Points, settings: AutoencoderSettings, random: Random): Encoding {
  const steps = Math.min(settings.mostSteps, settings.epochs * Math.ceil(points.rows / settings.batchSize));
  const trials = Array.from({ length: TRIALS.count }, () => {
    const network = createNetwork(points.columns, random);
    train(network, points, settings.batchSize, Math.ceil(steps * TRIALS.shareOfSteps), random);
    return { network, loss: encode(network, points).loss };
  });
  const { network } = trials.reduce((best, trial) => (trial.loss < best.loss ? trial : best));
  train(network, points, settings.batchSize, steps, random);
  return encode(network, points);
}

function createNetwork(features: number, random: Random): Network {
  const widths = layerWidths(features);
  const start: number[] = [];
  const layers = widths.map((units, index): Layer => {
    const [inputs, offset] = [widths[index - 1] ?? features, start.length];
    const limit = Math.sqrt(6 / (inputs + units));
    for (let unit = 0; unit < units; unit++) {
      start.push(0, ...Array.from({ length: inputs }, () => limit * (2 * random() - 1)));
    }
    return { inputs, units, offset, rectified: index < widths.length - 1 && units !== CODE_WIDTH };
  });
  const zeros = () => new Float64Array(start.length);
  const vectors = () => [features, ...widths].map((width) => new Float64Array(width));
  const weights = Float64Array.from(start);
  return {
    layers,
    weights,
    gradient: zeros(),
    moments: [zeros(), zeros()],
    outputs: vectors(),
    errors: vectors(),
    steps: 0,
  };
}

function train(network: Network, points: Points, batchSize: number, untilStep: number, random: Random): void {
  while (network.steps < untilStep) {
    const order = shuffled(new Int32Array(points.rows).keys(), random);
    for (let start = 0; start < order.length && network.steps < untilStep; start += batchSize) {
      const end = Math.min(order.length, start + batchSize);
      for (let at = start; at < end; at++) {
        forward(network, points, order[at]!);
        backward(network);
      }
      takeStep(network, 2 / ((end - start) * points.columns));
    }
  }
}

/** Returns the summed squared error, and leaves each output's error for `backward`. */
function forward({ layers, weights, outputs, errors }: Network, { columns, values }: Points, row: number): number {
  const given = outputs[0]!;
  for (let column = 0; column < columns; column++) given[column] = values[row * columns + column]!;
  for (let index = 0; index < layers.length; index++) {
    const { inputs, units, rectified, offset } = layers[index]!;
    const input = outputs[index]!;
    const output = outputs[index + 1]!;
    for (let unit = 0, at = offset; unit < units; unit++) {
      let total = weights[at++]!;
      for (let from = 0; from < inputs; from++) total += weights[at++]! * input[from]!;
      output[unit] = rectified && total < 0 ? 0 : total;
    }
  }
  const rebuilt = outputs[layers.length]!;
  const error = errors[layers.length]!;
  let squares = 0;
  for (let column = 0; column < columns; column++) {
    error[column] = rebuilt[column]! - given[column]!;
    squares += error[column]! ** 2;
  }
  return squares;
}

function backward({ layers, weights, gradient, outputs, errors }: Network): void {
  for (let index = layers.length - 1; index >= 0; index--) {
    const { inputs, units, rectified, offset } = layers[index]!;
    const input = outputs[index]!;
    const output = outputs[index + 1]!;
    const above = errors[index + 1]!;
    const below = errors[index]!;
    for (let from = 0; from < inputs; from++) below[from] = 0;
    for (let unit = 0; unit < units; unit++) {
      if (rectified && output[unit] === 0) continue;
      const error = above[unit]!;
      let at = offset + unit * (inputs + 1);
      gradient[at++]! += error;
      for (let from = 0; from < inputs; from++, at++) {
        gradient[at]! += error * input[from]!;
        below[from]! += error * weights[at]!;
      }
    }
  }
}

function takeStep(network: Network, scale: number): void {
  const { weights, gradient } = network;
  const [means, squares] = network.moments;
  const step = ++network.steps;
  const rate = (ADAM.rate * Math.sqrt(1 - ADAM.squareDecay ** step)) / (1 - ADAM.decay ** step);
  for (let at = 0; at < weights.length; at++) {
    // The tiny term keeps a dead unit's moments from decaying into subnormal numbers, which are very slow.
    const slope = scale * gradient[at]! + 1e-30;
    means[at] = ADAM.decay * means[at]! + (1 - ADAM.decay) * slope;
    squares[at] = ADAM.squareDecay * squares[at]! + (1 - ADAM.squareDecay) * slope * slope;
    weights[at]! -= (rate * means[at]!) / (Math.sqrt(squares[at]!) + ADAM.epsilon);
    gradient[at] = 0;
  }
}

function encode(network: Network, points: Points): Encoding {
  const code = network.outputs[network.layers.findIndex(({ units }) => units === CODE_WIDTH) + 1]!;
  const values = new Float64Array(points.rows * CODE_WIDTH);
  let squares = 0;
  for (let row = 0; row < points.rows; row++) {
    squares += forward(network, points, row);
    values.set(code, row * CODE_WIDTH);
  }
  const codes = { rows: points.rows, columns: CODE_WIDTH, values };
  return { codes, loss: squares / (points.rows * points.columns), steps: network.steps };
}
