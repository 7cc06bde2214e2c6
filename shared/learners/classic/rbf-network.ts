/**
 * A radial basis function network (Moody and Darken, 1989): Gaussian units placed by k-means, and a logistic regression
 * on their outputs, one for each class against the rest. Labels may be any of 0 to 255.
 */
import { createRandom, type Random } from "../../stats/random.ts";
import { sum } from "../../stats/summary.ts";
import { kMeans } from "../clusters/k-means.ts";
import { selectRows } from "../examples.ts";
import type { Examples, Matrix, TrainingSet } from "../learner.ts";
import { logisticRegression } from "../logistic/fit.ts";
import type { LogisticState } from "../logistic/predict.ts";
import type { Immediate } from "./immediate.ts";
import {
  classCount,
  normaliseRows,
  positiveShare,
  type Scaling,
  type ScalingKind,
  scale,
  scalingOf,
  weightsOf,
} from "./preparation.ts";

export type RbfSettings = {
  units: number;
  /** Whether each class gets that many units, placed among its own rows. */
  perClass: boolean;
  /**
   * Every unit's standard deviation. With null, a unit takes its cluster's in each column, at least `leastSpread`,
   * and its output is the probability that a row came from it.
   */
  spread: number | null;
  leastSpread: number;
  penalty: number;
  scaling: ScalingKind;
};

type Unit = { centre: number[]; spreads: number[]; logHeight: number };
type Basis = { units: Unit[]; normalised: boolean };

/** `outputs` holds a regression for each class, or for the second alone when there are two. */
export type RbfState = Basis & { scaling: Scaling; classes: number; outputs: LogisticState[] };

function placeUnits(points: Matrix, weights: Float64Array, settings: RbfSettings, random: Random): Unit[] {
  const { centres, labels } = kMeans(points, { k: settings.units, starts: 1, weights }, random);
  return Array.from({ length: centres.rows }, (_, cluster) => {
    const members = weights.map((weight, row) => (labels[row] === cluster ? weight : 0));
    const columns = scalingOf(points, members, "standard");
    const spreads = columns.map(
      ({ factor }) => settings.spread ?? Math.max(settings.leastSpread, factor > 0 ? 1 / factor : 0),
    );
    const logHeight = Math.log(sum(members)) - sum(spreads.map(Math.log));
    return { centre: columns.map(({ mean }) => mean), spreads, logHeight };
  }).filter(({ logHeight }) => Number.isFinite(logHeight));
}

function activate({ units, normalised }: Basis, { rows, columns, values }: Matrix): Matrix {
  const activations = new Float64Array(rows * units.length);
  for (let row = 0, start = 0; row < rows; row++, start += units.length) {
    let highest = normalised ? Number.NEGATIVE_INFINITY : 0;
    for (let unit = 0; unit < units.length; unit++) {
      const { centre, spreads, logHeight } = units[unit]!;
      let logDensity = normalised ? logHeight : 0;
      for (let column = 0; column < columns; column++) {
        const score = (values[row * columns + column]! - centre[column]!) / spreads[column]!;
        logDensity -= (score * score) / 2;
      }
      activations[start + unit] = logDensity;
      if (logDensity > highest) highest = logDensity;
    }
    for (let at = start; at < start + units.length; at++) activations[at] = Math.exp(activations[at]! - highest);
  }
  if (normalised) normaliseRows(activations, units.length);
  return { rows, columns: units.length, values: new Float32Array(activations) };
}

function fit(data: TrainingSet, settings: RbfSettings, seed: number): RbfState {
  const random = createRandom(seed);
  const weights = weightsOf(data);
  const scaling = scalingOf(data.features, weights, settings.scaling);
  const points = scale(data.features, scaling);
  const classes = classCount(data.labels);
  const everyClass = Array.from({ length: classes }, (_, label) => label);
  const everyRow = [...weights.keys()].filter((row) => weights[row]! > 0);
  const groups = settings.perClass
    ? everyClass.map((label) => everyRow.filter((row) => data.labels[row] === label))
    : [everyRow];
  const units = groups
    .filter((rows) => rows.length > 0)
    .flatMap((rows) =>
      placeUnits(selectRows(points, rows), new Float64Array(rows.map((row) => weights[row]!)), settings, random),
    );
  const basis = { units, normalised: settings.spread === null };
  const features = activate(basis, points);
  const outputs = (classes === 2 ? [1] : everyClass).map((wanted) =>
    logisticRegression.fit(
      { features, labels: data.labels.map((label) => Number(label === wanted)), weights: data.weights },
      { penalty: settings.penalty, tolerance: 1e-7 },
    ),
  );
  return { ...basis, scaling, classes, outputs };
}

/** Row-major, with `state.classes` to a row. */
export function rbfProbabilities(state: RbfState, examples: Examples): Float64Array {
  const { classes } = state;
  const features = activate(state, scale(examples.features, state.scaling));
  const byClass = state.outputs.map((output) => logisticRegression.predict(output, { features }));
  if (classes === 2) byClass.unshift(byClass[0]!.map((probability) => 1 - probability));
  const probabilities = new Float64Array(features.rows * classes);
  return normaliseRows(
    probabilities.map((_, at) => byClass[at % classes]![Math.floor(at / classes)]!),
    classes,
  );
}

export const rbfNetwork: Immediate<RbfSettings, RbfState> = {
  name: "rbf-network",
  version: 1,
  defaults: { units: 2, perClass: true, spread: null, leastSpread: 0.1, penalty: 1e-8, scaling: "standard" },
  fit,
  predict: (state, examples) => positiveShare(rbfProbabilities(state, examples), state.classes),
};
