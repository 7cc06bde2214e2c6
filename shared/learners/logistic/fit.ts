import { sigmoid } from "../../stats/log-odds.ts";
import { Tally } from "../../stats/summary.ts";
import type { Learner, Matrix, TrainingSet } from "../learner.ts";
import { type LogisticState, logisticPredictor, modifierOf, standardScore } from "./predict.ts";

export type LogisticSettings = {
  /** The ridge on standardised columns: 1 / C in scikit-learn. */
  penalty: number;
  /** In log loss an example. */
  tolerance: number;
  /** A column along which every slope may drift, such as time. */
  modifier?: number;
};

/** An offset is a part of an example's log-odds that is known already, and so is left out of the fitted model. */
type OffsetTrainingSet = TrainingSet & { offsets?: Float64Array };

type Scaling = { centre: number; scale: number; hasGaps: boolean };
type Problem = {
  design: Matrix;
  labels: Uint8Array;
  weights: Float32Array | undefined;
  offsets?: Float64Array | undefined;
  ridge: Float64Array;
  /** How many rows the curvature comes from. A design with rare, extreme values needs them all. */
  curvatureRows?: number;
};

const MOST_STEPS = 50;
/** Curvature costs the square of the columns, so it comes from a sample. Gradients use every row, so the optimum is exact. */
const CURVATURE_ROWS = 2000;
/** Keeps the intercept finite when there is only one class. */
const INTERCEPT_PENALTY = 1e-3;
/** Drifts are expected to be about this share of the slopes, which makes their ridge that much stiffer. */
const DRIFT_SCALE = 0.5;

export const logisticRegression = {
  ...logisticPredictor,
  defaults: { penalty: 1, tolerance: 1e-9 },
  fit({ features, labels, weights, offsets }: OffsetTrainingSet, settings: LogisticSettings): LogisticState {
    const { penalty, tolerance, modifier = null } = settings;
    const scalings = scalingsOf(features);
    const design = designOf(features, scalings, modifier);
    const ridge = new Float64Array(design.columns).fill(penalty).fill(INTERCEPT_PENALTY, 0, 1);
    const coefficients = minimise({ design, labels, weights, offsets, ridge }, tolerance);
    let next = 1;
    const terms = scalings.map(({ centre, scale, hasGaps }) => ({
      centre,
      scale,
      slope: scale > 0 ? coefficients[next++]! : 0,
      drift: scale > 0 && modifier !== null ? DRIFT_SCALE * coefficients[next++]! : 0,
      ifMissing: hasGaps ? coefficients[next++]! : 0,
    }));
    return { intercept: coefficients[0]!, terms, modifier };
  },
} satisfies Learner<LogisticSettings, LogisticState>;

/** A column that never varies has scale 0 and stays out of the design. */
function scalingsOf({ rows, columns, values }: Matrix): Scaling[] {
  const tallies = Array.from({ length: columns }, () => new Tally());
  for (let start = 0; start < values.length; start += columns) {
    for (let column = 0; column < columns; column++) tallies[column]!.add(values[start + column]!);
  }
  return tallies.map(({ count, mean, spread }) => ({
    centre: count > 0 ? mean : 0,
    scale: spread > 1e-5 * Math.abs(mean) ? 1 / spread : 0,
    hasGaps: count > 0 && count < rows,
  }));
}

/** A column of ones, then each column's standard score, its product with the modifier, and a flag for its gaps. */
function designOf({ rows, columns, values }: Matrix, scalings: Scaling[], modifier: number | null): Matrix {
  const each = modifier === null ? 1 : 2;
  const width = scalings.reduce((total, { scale, hasGaps }) => total + each * Number(scale > 0) + Number(hasGaps), 1);
  const design = new Float32Array(rows * width);
  for (let row = 0, next = 0; row < rows; row++) {
    design[next++] = 1;
    const along = modifier === null ? 0 : modifierOf(scalings[modifier], values[row * columns + modifier]!);
    for (let column = 0; column < columns; column++) {
      const { centre, scale, hasGaps } = scalings[column]!;
      const value = values[row * columns + column]!;
      const missing = Number.isNaN(value);
      const score = missing ? 0 : standardScore(value, centre, scale);
      if (scale > 0) design[next++] = score;
      if (scale > 0 && modifier !== null) design[next++] = DRIFT_SCALE * score * along;
      if (hasGaps) design[next++] = missing ? 1 : 0;
    }
  }
  return { rows, columns: width, values: design };
}

/** Newton's method, halving any step that does not lower the loss. */
export function minimise(problem: Problem, tolerance: number): Float64Array {
  let best = evaluate(problem, new Float64Array(problem.design.columns));
  for (let steps = 0; steps < MOST_STEPS; steps++) {
    const from = best;
    const step = solve(curvature(problem, from.probabilities), from.gradient);
    for (let length = 1; best === from && length > 1e-3; length /= 2) {
      const moved = from.coefficients.map((coefficient, column) => coefficient - length * step[column]!);
      const tried = evaluate(problem, moved);
      if (tried.loss <= from.loss) best = tried;
    }
    if (from.loss - best.loss <= tolerance * problem.design.rows) break;
  }
  return best.coefficients;
}

function evaluate({ design, labels, weights, offsets, ridge }: Problem, coefficients: Float64Array) {
  const { rows, columns, values } = design;
  const gradient = coefficients.map((coefficient, column) => coefficient * ridge[column]!);
  const probabilities = new Float64Array(rows);
  let loss = gradient.reduce((total, pull, column) => total + (pull * coefficients[column]!) / 2, 0);
  for (let row = 0, start = 0; row < rows; row++, start += columns) {
    let logOdds = offsets ? offsets[row]! : 0;
    for (let column = 0; column < columns; column++) logOdds += coefficients[column]! * values[start + column]!;
    const probability = sigmoid(logOdds);
    const weight = weights ? weights[row]! : 1;
    const error = weight * (probability - labels[row]!);
    for (let column = 0; column < columns; column++) gradient[column]! += error * values[start + column]!;
    loss -= weight * Math.log((labels[row] ? probability : 1 - probability) + Number.MIN_VALUE);
    probabilities[row] = probability;
  }
  return { coefficients, loss, gradient, probabilities };
}

/** The lower triangle of the Hessian, a row each. */
function curvature(
  { design, weights, ridge, curvatureRows = CURVATURE_ROWS }: Problem,
  probabilities: Float64Array,
): Float64Array[] {
  const { rows, columns, values } = design;
  const stride = Math.max(1, Math.ceil(rows / curvatureRows));
  // Adding what one unsampled row might have brought keeps steps short along columns too rare to be in the sample.
  const hessian = Array.from(ridge, (penalty, i) => new Float64Array(i + 1).fill(penalty + (stride - 1) / 4, i));
  for (let row = 0; row < rows; row += stride) {
    const weight = stride * (weights ? weights[row]! : 1) * probabilities[row]! * (1 - probabilities[row]!);
    const start = row * columns;
    for (let i = 0; i < columns; i++) {
      const scaled = weight * values[start + i]!;
      if (scaled === 0) continue;
      const line = hessian[i]!;
      for (let j = 0; j <= i; j++) line[j]! += scaled * values[start + j]!;
    }
  }
  return hessian;
}

/** Solves by Cholesky factors, which overwrite the triangle. */
function solve(lower: Float64Array[], target: Float64Array): Float64Array {
  const solution = target.slice();
  lower.forEach((line, i) => {
    for (let j = 0; j <= i; j++) {
      const earlier = lower[j]!;
      let rest = line[j]!;
      for (let k = 0; k < j; k++) rest -= line[k]! * earlier[k]!;
      line[j] = j < i ? rest / earlier[j]! : Math.sqrt(Math.max(rest, 1e-12));
      solution[i] = j < i ? solution[i]! - line[j]! * solution[j]! : solution[i]! / line[i]!;
    }
  });
  for (let i = lower.length - 1; i >= 0; i--) {
    solution[i]! /= lower[i]![i]!;
    for (let j = 0; j < i; j++) solution[j]! -= lower[i]![j]! * solution[i]!;
  }
  return solution;
}
