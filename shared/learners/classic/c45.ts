/** C4.5 (Quinlan, 1993), with Release 8's charge for choosing a threshold (Quinlan, 1996). Weka calls it J48. */
import type { TrainingSet } from "../learner.ts";
import type { Immediate } from "./immediate.ts";
import { bestCut, midpoint, ROUNDING, weightedLog } from "./information.ts";
import { mergeRepeats, weightsOf } from "./preparation.ts";
import { type Counts, massOf, rankOf, Splitter, type Subset } from "./splitter.ts";
import { addFork, addLeaf, describeTree, predictTrees, startHighBranch, type Tree } from "./tree.ts";

/** `leastInLeaf` is a weight. */
export type C45Settings = { leastInLeaf: number };

export type Test = { column: number; rank: number };
type Node = { counts: Counts; fork: (Test & { lowShare: number; low: Node; high: Node }) | null };

const CONFIDENCE = 0.25;
/** The standard normal deviate that leaves CONFIDENCE in the upper tail. */
const DEVIATE = 0.6744897501960817;
/** The simpler of two trees wins unless it is expected to make this many more errors. */
export const SIMPLICITY = 0.1;

export const errorsOf = ({ positive, negative }: Counts): number => Math.min(positive, negative);

/** Of the tests with at least the average gain, the one with the best gain ratio. Null makes a leaf. */
export function chooseTest(splitter: Splitter, subset: Subset, { leastInLeaf }: C45Settings): Test | null {
  const mass = massOf(subset);
  if (mass < 2 * leastInLeaf - ROUNDING || errorsOf(subset) < ROUNDING) return null;
  const tests: (Test & { gain: number; ratio: number })[] = [];
  splitter.values.forEach((values, column) => {
    if (values.length <= 2) return;
    const profile = splitter.profile(subset, column);
    const known = massOf(profile.known);
    // A branch must hold a tenth of an average class, though never more than 25.
    const cut = bestCut(profile, Math.max(leastInLeaf, Math.min(25, known / 20)) - ROUNDING);
    const gain = cut ? cut.gain - Math.log(cut.candidates) : 0;
    if (cut === null || gain < ROUNDING) return;
    const branches = weightedLog(cut.lowMass) + weightedLog(known - cut.lowMass) + weightedLog(massOf(profile.missing));
    const rank = rankOf(values, midpoint(values, profile, cut.after));
    tests.push({ column, rank, gain, ratio: gain / (weightedLog(mass) - branches) });
  });
  const average = tests.reduce((total, { gain }) => total + gain, 0) / tests.length;
  let best: (typeof tests)[number] | null = null;
  for (const test of tests) if (test.gain >= average - ROUNDING && test.ratio > (best?.ratio ?? 0)) best = test;
  return best;
}

/** The upper confidence limit of the errors that a leaf would make on as many new rows. */
export function expectedErrors(counts: Counts): number {
  const mass = massOf(counts);
  const errors = errorsOf(counts);
  if (mass === 0) return 0;
  if (errors >= 1) return upperLimit(mass, errors);
  // The normal approximation fails below one error. With none, the binomial limit has a closed form.
  const withNone = mass * (1 - CONFIDENCE ** (1 / mass));
  return withNone + errors * (upperLimit(mass, 1) - withNone);
}

/** Wilson's score limit, with a continuity correction. */
function upperLimit(mass: number, errors: number): number {
  const corrected = errors + 0.5;
  if (corrected >= mass) return mass;
  const square = DEVIATE * DEVIATE;
  const margin = DEVIATE * Math.sqrt(corrected * (1 - corrected / mass) + square / 4);
  return (mass * (corrected + square / 2 + margin)) / (mass + square);
}

/** A subtree that makes no fewer errors on its own rows than a leaf would is collapsed at once. */
function grow(splitter: Splitter, subset: Subset, settings: C45Settings): { node: Node; errors: number } {
  const leaf = { node: { counts: subset, fork: null }, errors: errorsOf(subset) };
  const test = chooseTest(splitter, subset, settings);
  if (test === null) return leaf;
  const { top } = splitter;
  const { column, rank } = test;
  const parts = splitter.split(subset, column, rank);
  const low = grow(splitter, parts.low, settings);
  const high = grow(splitter, parts.high, settings);
  splitter.top = top;
  const errors = low.errors + high.errors;
  if (errors >= leaf.errors - 1e-3) return leaf;
  const fork = { column, rank, lowShare: parts.lowShare, low: low.node, high: high.node };
  return { node: { counts: subset, fork }, errors };
}

/** The errors expected of a subtree if these were its rows. */
function expectedOf(splitter: Splitter, { fork }: Node, subset: Subset): number {
  if (fork === null) return expectedErrors(subset);
  const { top } = splitter;
  const { low, high } = splitter.split(subset, fork.column, fork.rank);
  const errors = expectedOf(splitter, fork.low, low) + expectedOf(splitter, fork.high, high);
  splitter.top = top;
  return errors;
}

/** From the bottom up, puts a leaf or the larger branch in a subtree's place. Returns the errors then expected. */
function prune(splitter: Splitter, node: Node, subset: Subset): number {
  const { fork } = node;
  const asLeaf = expectedErrors(subset);
  node.counts = subset;
  if (fork === null) return asLeaf;
  const { top } = splitter;
  const { low, high, lowShare } = splitter.split(subset, fork.column, fork.rank);
  fork.lowShare = lowShare;
  const asTree = prune(splitter, fork.low, low) + prune(splitter, fork.high, high);
  splitter.top = top;
  const larger = lowShare >= 0.5 ? fork.low : fork.high;
  const asBranch = expectedOf(splitter, larger, subset);
  if (asLeaf <= Math.min(asTree, asBranch) + SIMPLICITY) {
    node.fork = null;
    return asLeaf;
  }
  if (asBranch > asTree + SIMPLICITY) return asTree;
  node.fork = larger.fork;
  return prune(splitter, node, subset);
}

function flatten(splitter: Splitter, { counts, fork }: Node, tree: Tree): Tree {
  if (fork === null) addLeaf(tree, counts);
  else {
    const added = addFork(tree, fork.column, splitter.values[fork.column]![fork.rank]!, fork.lowShare);
    flatten(splitter, fork.low, tree);
    startHighBranch(tree, added);
    flatten(splitter, fork.high, tree);
  }
  return tree;
}

export const c45: Immediate<C45Settings, Tree> = {
  name: "c45",
  version: 1,
  defaults: { leastInLeaf: 2 },
  fit(data: TrainingSet, settings: C45Settings): Tree {
    const merged = mergeRepeats(data.features, data.labels, weightsOf(data));
    const splitter = new Splitter(merged);
    const all = splitter.subset(merged.weights);
    const { node } = grow(splitter, all, settings);
    prune(splitter, node, all);
    return flatten(splitter, node, []);
  },
  predict: (tree, { features }) => predictTrees([tree], features),
  describe: describeTree,
};
