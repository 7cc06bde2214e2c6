/** Unpruned trees that try a few random columns at each node, alone and as a random forest (Breiman, 2001). */
import { createRandom, type Random, randomIndex } from "../../stats/random.ts";
import type { TrainingSet } from "../learner.ts";
import { bootstrapper } from "./bootstrap.ts";
import type { Immediate } from "./immediate.ts";
import { bestCut, midpoint, ROUNDING } from "./information.ts";
import { mergeRepeats, weightsOf } from "./preparation.ts";
import { massOf, Splitter, type Subset } from "./splitter.ts";
import { addFork, addLeaf, describeTree, predictTrees, startHighBranch, type Tree } from "./tree.ts";

/** `columnsTried` null is one more than the base-2 logarithm of their number. `leastInLeaf` is a weight. */
export type RandomTreeSettings = { columnsTried: number | null; leastInLeaf: number };
export type ForestSettings = RandomTreeSettings & { trees: number };

function growTree(splitter: Splitter, weights: Float64Array, settings: RandomTreeSettings, random: Random): Tree {
  const columns = [...splitter.values.keys()];
  const toTry = settings.columnsTried ?? Math.floor(Math.log2(columns.length)) + 1;
  const least = settings.leastInLeaf - ROUNDING;
  const tree: Tree = [];

  function grow(subset: Subset): void {
    let best = -1;
    let rank = 0;
    let threshold = 0;
    let gain = ROUNDING;
    const canSplit = massOf(subset) >= 2 * least && subset.positive > 0 && subset.negative > 0;
    // Columns go on being drawn until one gains something, so that useless ones do not end a branch.
    for (let tried = 0; canSplit && tried < columns.length && (tried < toTry || best < 0); tried++) {
      const drawn = tried + randomIndex(random, columns.length - tried);
      const column = columns[drawn]!;
      columns[drawn] = columns[tried]!;
      columns[tried] = column;
      if (splitter.values[column]!.length <= 2) continue;
      const profile = splitter.profile(subset, column);
      const cut = bestCut(profile, least);
      if (cut === null || cut.gain <= gain) continue;
      best = column;
      gain = cut.gain;
      rank = profile.ranks[cut.after]!;
      threshold = midpoint(splitter.values[column]!, profile, cut.after);
    }
    if (best < 0) {
      addLeaf(tree, subset);
      return;
    }
    const { top } = splitter;
    const { low, high, lowShare } = splitter.split(subset, best, rank);
    const fork = addFork(tree, best, threshold, lowShare);
    grow(low);
    startHighBranch(tree, fork);
    grow(high);
    splitter.top = top;
  }

  splitter.top = 0;
  grow(splitter.subset(weights));
  return tree;
}

export const randomTree: Immediate<RandomTreeSettings, Tree> = {
  name: "random-tree",
  version: 1,
  defaults: { columnsTried: null, leastInLeaf: 1 },
  fit(data: TrainingSet, settings: RandomTreeSettings, seed: number): Tree {
    const merged = mergeRepeats(data.features, data.labels, weightsOf(data));
    return growTree(new Splitter(merged), merged.weights, settings, createRandom(seed));
  },
  predict: (tree, { features }) => predictTrees([tree], features),
  describe: describeTree,
};

export const randomForest: Immediate<ForestSettings, Tree[]> = {
  name: "random-forest",
  version: 1,
  defaults: { ...randomTree.defaults, trees: 100 },
  fit(data: TrainingSet, settings: ForestSettings, seed: number): Tree[] {
    const random = createRandom(seed);
    const merged = mergeRepeats(data.features, data.labels, weightsOf(data));
    const splitter = new Splitter(merged);
    const resample = bootstrapper(merged.weights, data.labels.length, random);
    return Array.from({ length: settings.trees }, () => growTree(splitter, resample(), settings, random));
  },
  predict: (trees, { features }) => predictTrees(trees, features),
};
