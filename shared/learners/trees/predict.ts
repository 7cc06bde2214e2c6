import { sigmoid } from "../../stats/log-odds.ts";
import type { Examples, Matrix } from "../learner.ts";

/** A value goes high if it is above the threshold. */
export type Split = { column: number; threshold: number; missingGoesHigh: boolean };

/**
 * A symmetric tree: every node of a level asks the same question, so the answers are the bits of a leaf's index, with
 * the first split lowest. `leaves` are log-odds; `covers` count the training rows that reached each.
 */
export type Tree = { splits: Split[]; leaves: number[]; covers: number[] };
export type TreesState = { base: number; trees: Tree[] };

/** Small enough for a block of rows to stay in the processor's cache while every tree visits it. */
const BLOCK_ROWS = 512;

/** Calls `visit` with the leaf that each row of a block reaches, for every block and tree. */
export function routeRows(
  trees: Tree[],
  { rows, columns, values }: Matrix,
  visit: (tree: number, firstRow: number, leaves: Uint8Array) => void,
): void {
  for (let first = 0; first < rows; first += BLOCK_ROWS) {
    const leaves = new Uint8Array(Math.min(BLOCK_ROWS, rows - first));
    const block = values.subarray(first * columns);
    for (let tree = 0; tree < trees.length; tree++) {
      leaves.fill(0);
      const { splits } = trees[tree]!;
      for (let level = 0; level < splits.length; level++) answer(splits[level]!, level, block, columns, leaves);
      visit(tree, first, leaves);
    }
  }
}

/** Every comparison with NaN is false, so the form of the comparison decides where missing values go. */
function answer(split: Split, level: number, block: Float32Array, columns: number, leaves: Uint8Array): void {
  const { column, threshold } = split;
  if (split.missingGoesHigh) {
    for (let row = 0; row < leaves.length; row++) {
      leaves[row]! |= (+(block[row * columns + column]! <= threshold) ^ 1) << level;
    }
  } else {
    for (let row = 0; row < leaves.length; row++)
      leaves[row]! |= +(block[row * columns + column]! > threshold) << level;
  }
}

function predict({ base, trees }: TreesState, { features }: Examples): Float64Array {
  const logOdds = new Float64Array(features.rows).fill(base);
  routeRows(trees, features, (tree, first, reached) => {
    const { leaves } = trees[tree]!;
    for (let row = 0; row < reached.length; row++) logOdds[first + row]! += leaves[reached[row]!]!;
  });
  return logOdds.map(sigmoid);
}

function isState({ base, trees }: TreesState, columns: number): boolean {
  const isSplit = (split: Split | null) =>
    Number.isInteger(split?.column) &&
    split!.column >= 0 &&
    split!.column < columns &&
    Number.isFinite(split!.threshold);
  const isFull = (values: number[], depth: number) =>
    Array.isArray(values) && values.length === 2 ** depth && values.every(Number.isFinite);
  const isTree = (tree: Tree | null) =>
    Array.isArray(tree?.splits) &&
    tree.splits.every(isSplit) &&
    [tree.leaves, tree.covers].every((values) => isFull(values, tree.splits.length));
  return Number.isFinite(base) && Array.isArray(trees) && trees.every(isTree);
}

export const treesPredictor = { name: "trees", version: 1, predict, isState };
