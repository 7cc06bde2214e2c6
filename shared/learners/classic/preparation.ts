/** What the classic learners do to their data before they learn from it. */
import { mean } from "../../stats/summary.ts";
import type { Matrix, TrainingSet } from "../learner.ts";

/** A training set that always has weights, each of them above zero. */
export type Weighted = { features: Matrix; labels: Uint8Array; weights: Float64Array };

/** `range` maps each column onto 0 to 1, `centred` onto -1 to 1, and `standard` to mean 0 and deviation 1. */
export type ScalingKind = "none" | "range" | "centred" | "standard";

/** A value becomes `(value - offset) * factor`. A missing one is first replaced by its column's mean. */
export type Scaling = { mean: number; offset: number; factor: number }[];

export function weightsOf({ labels, weights }: Pick<TrainingSet, "labels" | "weights">): Float64Array {
  return weights ? new Float64Array(weights) : new Float64Array(labels.length).fill(1);
}

/** For learners that take a step a row, so that the scale of the weights does not become a learning rate. */
export function relativeWeightsOf(data: Pick<TrainingSet, "labels" | "weights">): Float64Array {
  const weights = weightsOf(data);
  const average = mean(weights);
  for (let row = 0; row < weights.length; row++) weights[row]! /= average;
  return weights;
}

export function scalingOf({ rows, columns, values }: Matrix, weights: Float64Array, kind: ScalingKind): Scaling {
  return Array.from({ length: columns }, (_, column) => {
    let least = Number.POSITIVE_INFINITY;
    let most = Number.NEGATIVE_INFINITY;
    let mass = 0;
    let total = 0;
    let squares = 0;
    for (let row = 0; row < rows; row++) {
      const value = values[row * columns + column]!;
      const weight = weights[row]!;
      if (Number.isNaN(value) || weight === 0) continue;
      if (value < least) least = value;
      if (value > most) most = value;
      mass += weight;
      total += weight * value;
      squares += weight * value * value;
    }
    const mean = least < most ? total / mass : mass > 0 ? least + 0 : 0;
    if (kind === "none") return { mean, offset: 0, factor: 1 };
    if (!(least < most)) return { mean, offset: mean, factor: 0 };
    if (kind === "range") return { mean, offset: least + 0, factor: 1 / (most - least) };
    if (kind === "centred") return { mean, offset: (least + most) / 2, factor: 2 / (most - least) };
    return { mean, offset: mean, factor: 1 / Math.sqrt(Math.max(squares / mass - mean * mean, 1e-24)) };
  });
}

export function scale({ rows, columns, values }: Matrix, scaling: Scaling): Matrix {
  const scaled = new Float32Array(values.length);
  scaling.forEach(({ mean, offset, factor }, column) => {
    for (let cell = column; cell < values.length; cell += columns) {
      const value = values[cell]!;
      scaled[cell] = ((Number.isNaN(value) ? mean : value) - offset) * factor;
    }
  });
  return { rows, columns, values: scaled };
}

/** Rows with the same values and label become one that carries their weight. Rows of no weight are left out. */
export function mergeRepeats({ rows, columns, values }: Matrix, labels: Uint8Array, weights: Float64Array): Weighted {
  const bits = new Int32Array(values.buffer, values.byteOffset, values.length);
  const kept = { bits: new Int32Array(bits.length), labels: new Uint8Array(rows), weights: new Float64Array(rows) };
  const slots = new Int32Array(2 ** (33 - Math.clz32(rows))).fill(-1);
  const mask = slots.length - 1;
  const isSame = (row: number, other: number): boolean => {
    for (let at = 0; at < columns; at++) if (bits[row * columns + at] !== kept.bits[other * columns + at]) return false;
    return labels[row] === kept.labels[other];
  };
  let count = 0;
  for (let row = 0; row < rows; row++) {
    if (weights[row] === 0) continue;
    let hash = labels[row]!;
    for (let at = row * columns; at < (row + 1) * columns; at++) {
      hash = Math.imul(hash ^ bits[at]!, 0x9e3779b1);
      hash ^= hash >>> 15;
    }
    let slot = hash & mask;
    while (slots[slot] !== -1 && !isSame(row, slots[slot]!)) slot = (slot + 1) & mask;
    if (slots[slot] === -1) {
      for (let at = 0; at < columns; at++) kept.bits[count * columns + at] = bits[row * columns + at]!;
      kept.labels[count] = labels[row]!;
      slots[slot] = count++;
    }
    kept.weights[slots[slot]!]! += weights[row]!;
  }
  return {
    features: { rows: count, columns, values: new Float32Array(kept.bits.buffer, 0, count * columns) },
    labels: kept.labels.subarray(0, count),
    weights: kept.weights.subarray(0, count),
  };
}

/** One more than the highest label, and at least two. */
export function classCount(labels: Uint8Array): number {
  return labels.reduce((most, label) => Math.max(most, label), 1) + 1;
}

/** The second column of class probabilities, which are row-major with `classes` to a row. */
export function positiveShare(probabilities: Float64Array, classes: number): Float64Array {
  return new Float64Array(probabilities.length / classes).map((_, row) => probabilities[row * classes + 1]!);
}

/** Divides each row, in place, by its total. */
export function normaliseRows(values: Float64Array, width: number): Float64Array {
  for (let start = 0; start < values.length; start += width) {
    let total = 0;
    for (let at = start; at < start + width; at++) total += values[at]!;
    for (let at = start; at < start + width; at++) values[at] = total > 0 ? values[at]! / total : 1 / width;
  }
  return values;
}
