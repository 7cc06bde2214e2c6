/**
 * The dual of the soft-margin SVM, by decomposition (Joachims, 1999): take the rows that most break the optimality
 * conditions, solve for those alone by sequential minimal optimisation (Platt, 1998) with pairs chosen by second-order
 * gain (Fan, Chen and Lin, 2005), and repeat. Memory is linear in the rows, plus a cache of fixed size.
 */
import { LRUCache } from "lru-cache";
import { selectRows } from "../examples.ts";
import type { Matrix } from "../learner.ts";
import { type Kernel, kernelRow, type SparseRow, sparseKernel } from "./kernels.ts";
import type { Weighted } from "./preparation.ts";

/**
 * A row's coefficient is its multiplier times its sign, so it lies between `least` and `most`, one of which is 0.
 * Its `pull` is its sign less its decision value without the bias: the rate at which raising the coefficient gains.
 */
type Dual = { coefficients: Float64Array; least: Float64Array; most: Float64Array; pulls: Float64Array };

const NEW_EACH_WAY = 16;
const WORKING_ROWS = 64;
/** 12 bytes each. */
const CACHED_VALUES = 10_000_000;
/** Stands in for the curvature along a pair where the kernel gives none. */
const FLATTEST = 1e-12;

export function solveDual(
  { features, labels, weights }: Weighted,
  kernel: Kernel,
  cost: number,
  tolerance: number,
): { coefficients: Float64Array; bias: number } {
  const dual: Dual = {
    coefficients: new Float64Array(labels.length),
    least: weights.map((weight, row) => (labels[row] ? 0 : -cost * weight)),
    most: weights.map((weight, row) => (labels[row] ? cost * weight : 0)),
    pulls: weights.map((_, row) => (labels[row] ? 1 : -1)),
  };
  const applyChanges = kernel.kind === "linear" ? linearUpdater(features) : cachedUpdater(features, kernel);
  let working: number[] = [];
  // The limit only guards against rounding error that keeps a badly scaled problem from ever meeting the tolerance.
  for (let roundsLeft = 1000 + 10 * labels.length; ; roundsLeft--) {
    const rising = strongest(dual, dual.most, 1);
    const falling = strongest(dual, dual.least, -1);
    const top = dual.pulls[rising[0] ?? falling[0]!] ?? 0;
    const bottom = dual.pulls[falling[0] ?? rising[0]!] ?? 0;
    if (top - bottom <= tolerance || roundsLeft === 0) return { ...dual, bias: (top + bottom) / 2 };
    // Rows still between their bounds stay, or successive rounds would undo each other's work.
    const free = working.filter((row) => dual.coefficients[row] !== dual.least[row] && canRise(dual, row));
    working = [...new Set([...rising, ...falling, ...free])].slice(0, WORKING_ROWS);
    const gram = gramOf(selectRows(features, working), kernel);
    const changes = optimise(dual, working, gram, Math.max(tolerance / 2, (top - bottom) / 10));
    applyChanges(dual.pulls, working, changes);
  }
}

const canRise = ({ coefficients, most }: Dual, row: number): boolean => coefficients[row]! < most[row]!;

/** The rows pulled hardest in `direction` that have not reached its `bounds`, hardest first. */
function strongest({ coefficients, pulls }: Dual, bounds: Float64Array, direction: number): number[] {
  const rows: number[] = [];
  let weakest = Number.NEGATIVE_INFINITY;
  for (let row = 0; row < pulls.length; row++) {
    const pull = direction * pulls[row]!;
    if (!(+(pull > weakest) & +(coefficients[row] !== bounds[row]))) continue;
    let at = Math.min(rows.length, NEW_EACH_WAY - 1);
    for (; at > 0 && direction * pulls[rows[at - 1]!]! < pull; at--) rows[at] = rows[at - 1]!;
    rows[at] = row;
    if (rows.length === NEW_EACH_WAY) weakest = direction * pulls[rows[NEW_EACH_WAY - 1]!]!;
  }
  return rows;
}

function gramOf({ rows, columns, values }: Matrix, kernel: Kernel): Float64Array {
  const gram = new Float64Array(rows * rows);
  for (let row = 0; row < rows; row++) {
    const point = values.subarray(row * columns, (row + 1) * columns);
    kernelRow(kernel, point, values, gram.subarray(row * rows, row * rows + row + 1));
    for (let other = 0; other < row; other++) gram[other * rows + row] = gram[row * rows + other]!;
  }
  return gram;
}

/** Moves pairs of the working rows' coefficients, and returns how far each went. */
function optimise(dual: Dual, working: number[], gram: Float64Array, tolerance: number): number[] {
  const { coefficients, least, most } = dual;
  const size = working.length;
  const before = working.map((row) => coefficients[row]!);
  const pulls = working.map((row) => dual.pulls[row]!);
  for (let stepsLeft = 100 * size; stepsLeft > 0; stepsLeft--) {
    let up = -1;
    for (let at = 0; at < size; at++) if ((up < 0 || pulls[at]! > pulls[up]!) && canRise(dual, working[at]!)) up = at;
    if (up < 0) break;
    let down = -1;
    let widest = 0;
    let bestGain = 0;
    let step = 0;
    for (let at = 0; at < size; at++) {
      const gap = pulls[up]! - pulls[at]!;
      if (gap <= 0 || coefficients[working[at]!] === least[working[at]!]) continue;
      if (gap > widest) widest = gap;
      const curvature = gram[up * size + up]! + gram[at * size + at]! - 2 * gram[up * size + at]!;
      const length = gap / Math.max(curvature, FLATTEST);
      if (gap * length <= bestGain) continue;
      bestGain = gap * length;
      down = at;
      step = length;
    }
    if (widest <= tolerance) break;
    const raised = working[up]!;
    const lowered = working[down]!;
    const roomUp = most[raised]! - coefficients[raised]!;
    const roomDown = coefficients[lowered]! - least[lowered]!;
    step = Math.min(step, roomUp, roomDown);
    coefficients[raised] = step === roomUp ? most[raised]! : coefficients[raised]! + step;
    coefficients[lowered] = step === roomDown ? least[lowered]! : coefficients[lowered]! - step;
    for (let at = 0; at < size; at++) pulls[at]! -= step * (gram[up * size + at]! - gram[down * size + at]!);
  }
  return working.map((row, at) => coefficients[row]! - before[at]!);
}

type Updater = (pulls: Float64Array, rows: number[], changes: number[]) => void;

/** The sum of the given rows, each times its coefficient. */
export function combineRows({ columns, values }: Matrix, rows: number[], coefficients: number[]): Float64Array {
  const sum = new Float64Array(columns);
  rows.forEach((row, at) => {
    for (let column = 0; column < columns; column++)
      sum[column]! += coefficients[at]! * values[row * columns + column]!;
  });
  return sum;
}

/** With a linear kernel, any number of changes add up to one direction. */
function linearUpdater(features: Matrix): Updater {
  const { columns, values } = features;
  return (pulls, rows, changes) => {
    const direction = combineRows(features, rows, changes);
    for (let row = 0, cell = 0; row < pulls.length; row++) {
      let product = 0;
      for (let column = 0; column < columns; column++) product += direction[column]! * values[cell++]!;
      pulls[row]! -= product;
    }
  };
}

function cachedUpdater(features: Matrix, kernel: Kernel): Updater {
  const { columns, values } = features;
  const sparseRow = sparseKernel(kernel, features);
  const cache = new LRUCache<number, SparseRow>({
    maxSize: CACHED_VALUES,
    sizeCalculation: ({ rows }) => rows.length + 1,
    memoMethod: (row) => sparseRow(values.subarray(row * columns, (row + 1) * columns)),
  });
  return (pulls, rows, changes) => {
    rows.forEach((row, at) => {
      if (changes[at] !== 0) subtract(pulls, cache.memo(row), changes[at]!);
    });
  };
}

function subtract(pulls: Float64Array, { rows, values }: SparseRow, times: number): void {
  for (let at = 0; at < rows.length; at++) pulls[rows[at]!]! -= times * values[at]!;
}
