/** Linear learners. Each replaces a missing value by its column's mean. */
import { createRandom, shuffled } from "../../stats/random.ts";
import { selectRows } from "../examples.ts";
import type { Examples, TrainingSet } from "../learner.ts";
import { logisticRegression } from "../logistic/fit.ts";
import type { LogisticState } from "../logistic/predict.ts";
import type { Immediate } from "./immediate.ts";
import { relativeWeightsOf, type Scaling, scale, scalingOf, weightsOf } from "./preparation.ts";
import { type SvmState, svm } from "./svm.ts";

/** Ridge logistic regression (le Cessie and van Houwelingen, 1992). */
export const ridgeLogistic: Immediate<{ penalty: number }, { scaling: Scaling; model: LogisticState }> = {
  name: "ridge-logistic",
  version: 1,
  defaults: { penalty: 1e-8 },
  fit(data, { penalty }) {
    const scaling = scalingOf(data.features, weightsOf(data), "standard");
    const features = scale(data.features, scaling);
    return { scaling, model: logisticRegression.fit({ ...data, features }, { penalty, tolerance: 1e-8 }) };
  },
  predict: ({ scaling, model }, { features }: Examples) =>
    logisticRegression.predict(model, { features: scale(features, scaling) }),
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
