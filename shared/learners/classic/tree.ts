import type { Matrix } from "../learner.ts";
import type { Names } from "./immediate.ts";
import type { Counts } from "./splitter.ts";
import { conditionText, verdictText } from "./wording.ts";

/**
 * A binary tree as one list, since a forest has millions of nodes. A leaf is LEAF and the weights of the positive and
 * the negative class. A fork is its column, its threshold, the share of a missing value that goes low and the position
 * of its high branch; its low branch follows at once.
 */
export type Tree = number[];

const LEAF = -1;
const FORK_LENGTH = 4;

export function addLeaf(tree: Tree, { positive, negative }: Counts): void {
  tree.push(LEAF, positive, negative);
}

/** Add the low branch next, then call `startHighBranch` with what this returns. */
export function addFork(tree: Tree, column: number, threshold: number, lowShare: number): number {
  return tree.push(column, threshold, lowShare, 0) - 1;
}

export function startHighBranch(tree: Tree, fork: number): void {
  tree[fork] = tree.length;
}

export function shareOf(positive: number, negative: number): number {
  return positive + negative > 0 ? positive / (positive + negative) : 0.5;
}

function probabilityBelow(tree: Tree, node: number, values: Float32Array, start: number): number {
  let at = node;
  while (tree[at] !== LEAF) {
    const value = values[start + tree[at]!]!;
    const high = tree[at + 3]!;
    if (Number.isNaN(value)) {
      const ifHigh = probabilityBelow(tree, high, values, start);
      return ifHigh + tree[at + 2]! * (probabilityBelow(tree, at + FORK_LENGTH, values, start) - ifHigh);
    }
    at = value > tree[at + 1]! ? high : at + FORK_LENGTH;
  }
  return shareOf(tree[at + 1]!, tree[at + 2]!);
}

/** The mean over the trees. */
export function predictTrees(trees: Tree[], { rows, columns, values }: Matrix): Float64Array {
  const totals = new Float64Array(rows);
  for (const tree of trees) {
    for (let row = 0; row < rows; row++) totals[row]! += probabilityBelow(tree, 0, values, row * columns);
  }
  return totals.map((total) => total / trees.length);
}

export function describeTree(tree: Tree, names: Names): string {
  const verdictAt = (at: number): string => verdictText({ positive: tree[at + 1]!, negative: tree[at + 2]! }, names);
  const linesAt = (at: number, indent: string): string[] =>
    [false, true].flatMap((high) => {
      const line = indent + conditionText({ column: tree[at]!, threshold: tree[at + 1]!, high }, names);
      const branch = high ? tree[at + 3]! : at + FORK_LENGTH;
      return tree[branch] === LEAF ? [`${line}: ${verdictAt(branch)}`] : [line, ...linesAt(branch, `${indent}|  `)];
    });
  return tree[0] === LEAF ? `always ${verdictAt(0)}` : linesAt(0, "").join("\n");
}
