/** Linear learners. Each replaces a missing value by its column's mean. */
import { sigmoid } from "../../stats/log-odds.ts";
import { createRandom, shuffled } from "../../stats/random.ts";
import { selectRows } from "../examples.ts";
import type { Matrix, TrainingSet } from "../learner.ts";
import { minimise } from "../logistic/fit.ts";
import type { Immediate } from "./immediate.ts";
import { relativeWeightsOf, type Scaling, scale, scalingOf, weightsOf } from "./preparation.ts";
import { type SvmState, svm } from "./svm.ts";

/** The first coefficient is the intercept. The others belong to the columns that varied in training. */
export type RidgeLogisticState = { scaling: Scaling; coefficients: number[] };

/** Keeps the intercept finite when there is only one class. */
const INTERCEPT_PENALTY = 1e-6;

function designOf(features: Matrix, scaling: Scaling): Matrix {
  const { rows, columns, values } = scale(features, scaling);
  const varying = [...scaling.keys()].filter((column) => scaling[column]!.factor > 0);
  const width = varying.length + 1;
  const design = new Float32Array(rows * width).fill(1);
  varying.forEach((column, at) => {
    for (let row = 0; row < rows; row++) design[row * width + at + 1] = values[row * columns + column]!;
  });
  return { rows, columns: width, values: design };
}

/** Ridge logistic regression (le Cessie and van Houwelingen, 1992), with no flags for gaps and no limit on a value. */
export const ridgeLogistic: Immediate<{ penalty: number }, RidgeLogisticState> = {
  name: "ridge-logistic",
  version: 1,
  defaults: { penalty: 1e-8 },
  fit(data, { penalty }) {
    const scaling = scalingOf(data.features, weightsOf(data), "standard");
    const design = designOf(data.features, scaling);
    const ridge = new Float64Array(design.columns).fill(penalty).fill(INTERCEPT_PENALTY, 0, 1);
    // A sample would miss the rare, far-out values that matter most to the curvature.
    const curvatureRows = Number.POSITIVE_INFINITY;
    const coefficients = minimise({ design, labels: data.labels, weights: data.weights, ridge, curvatureRows }, 1e-7);
    return { scaling, coefficients: [...coefficients] };
  },
  predict({ scaling, coefficients }, { features }) {
    const { rows, columns, values } = designOf(features, scaling);
    return new Float64Array(rows).map((_, row) =>
      sigmoid(coefficients.reduce((total, slope, column) => total + slope * values[row * columns + column]!, 0)),
    );
  },
};

type Descent = {
  epochs: number;
  /** The step after this many, counted from 1. */
  rateAt(step: number): number;
  /** The share of the normal that a step of rate 1 takes away. */
  decay: number;
  /** The normal is scaled back whenever its squared length passes this. */
  longest: number;
};

/** Stochastic subgradient descent on the hinge loss, over columns scaled to their ranges. */
function descend(data: TrainingSet, { epochs, rateAt, decay, longest }: Descent, seed: number): SvmState {
  const weights = relativeWeightsOf(data);
  const scaling = scalingOf(data.features, weights, "range");
  const order = shuffled(weights.keys(), createRandom(seed));
  const { rows, columns, values } = selectRows(scale(data.features, scaling), order);
  const signs = new Float64Array(order.map((row) => 2 * data.labels[row]! - 1));
  const pushes = signs.map((sign, at) => sign * weights[order[at]!]!);
  // The normal is `size` times `direction`, so that shrinking it at every step is one multiplication.
  const direction = new Float64Array(columns);
  let size = 1;
  let bias = 0;
  for (let epoch = 0; epoch < epochs; epoch++) {
    for (let row = 0, start = 0; row < rows; row++, start += columns) {
      const rate = rateAt(epoch * rows + row + 1);
      let product = 0;
      for (let column = 0; column < columns; column++) product += direction[column]! * values[start + column]!;
      const margin = signs[row]! * (size * product + bias);
      size *= 1 - rate * decay;
      if (margin >= 1) continue;
      const push = (rate * pushes[row]!) / size;
      let length = 0;
      for (let column = 0; column < columns; column++) {
        const moved = direction[column]! + push * values[start + column]!;
        direction[column] = moved;
        length += moved * moved;
      }
      bias += rate * pushes[row]!;
      if (size * size * length > longest) size = Math.sqrt(longest / length);
      if (size > 1e-50) continue;
      for (let column = 0; column < columns; column++) direction[column]! *= size;
      size = 1;
    }
  }
  const kernel = { kind: "linear", gamma: 1, degree: 1, offset: 0 } as const;
  return { scaling, kernel, vectors: Array.from(direction, (part) => part * size), coefficients: [1], bias };
}

/** Pegasos (Shalev-Shwartz, Singer and Srebro, 2007), a row at a time, with a bias that is not penalised. */
export const pegasos: Immediate<{ epochs: number; lambda: number }, SvmState> = {
  name: "pegasos",
  version: 1,
  defaults: { epochs: 500, lambda: 1e-4 },
  fit: (data, { epochs, lambda }, seed) =>
    descend(data, { epochs, rateAt: (step) => 1 / (lambda * (step + 1)), decay: lambda, longest: 1 / lambda }, seed),
  predict: svm.predict,
};

/** A fixed rate. `lambda` weighs the penalty against the loss of all the rows together. */
export const hingeSgd: Immediate<{ epochs: number; lambda: number; learningRate: number }, SvmState> = {
  name: "hinge-sgd",
  version: 1,
  defaults: { epochs: 500, lambda: 1e-4, learningRate: 0.01 },
  fit(data, { epochs, lambda, learningRate }, seed) {
    const decay = lambda / data.labels.length;
    return descend(data, { epochs, rateAt: () => learningRate, decay, longest: Number.POSITIVE_INFINITY }, seed);
  },
  predict: svm.predict,
};
