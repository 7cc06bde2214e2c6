import { logit, sigmoid } from "../../stats/log-odds.ts";
import { createRandom, type Random, shuffled } from "../../stats/random.ts";
import { mean } from "../../stats/summary.ts";
import type { Learner, TrainingSet } from "../learner.ts";
import { binColumns } from "./bins.ts";
import { type GrowthSettings, MOST_TREE_ROWS, pack, type Sample, TreeGrower } from "./grow.ts";
import { type Tree, type TreesState, treesPredictor } from "./predict.ts";

export type TreesSettings = GrowthSettings & {
  rounds: number;
  learningRate: number;
  /** The share of rows that a tree sees, on average. */
  rowShare: number;
  columnShare: number;
};

/** Gradient boosting of symmetric trees on log loss. The depth is at most 8. */
export const boostedTrees = {
  ...treesPredictor,
  defaults: { rounds: 200, learningRate: 0.08, depth: 5, penalty: 10, cutsTried: 1, rowShare: 0.5, columnShare: 0.5 },
  fit(data: TrainingSet, settings: TreesSettings, seed: number): TreesState {
    const { rows } = data.features;
    const random = createRandom(seed);
    const binned = binColumns(data.features);
    const grower = new TreeGrower(binned, rows, settings);
    const weights = relativeWeights(data);
    const base = logit(
      (weights.reduce((total, weight, row) => total + weight * data.labels[row]!, 0) + 0.5) / (rows + 1),
    );
    const logOdds = new Float64Array(rows).fill(base);
    const sample = { size: 0, rows: new Int32Array(rows), gradients: new Float64Array(rows) };
    const rowShare = Math.min(settings.rowShare, MOST_TREE_ROWS / rows);
    const columnCount = Math.ceil(settings.columnShare * binned.varying.length);
    const trees: Tree[] = [];
    for (let round = 0; round < settings.rounds && columnCount > 0; round++) {
      drawSample(sample, rowShare, random, data.labels, weights, logOdds);
      const columns = new Int32Array(shuffled(binned.varying, random).slice(0, columnCount)).sort();
      const { splits, steps, covers } = grower.grow(sample, columns, random);
      // Five decimals keep a saved model small; `+ 0` turns -0, which JSON cannot hold, into 0.
      const leaves = steps.map((step) => Math.round(step * settings.learningRate * 1e5) / 1e5 + 0);
      addLeaves(logOdds, new Float64Array(leaves), grower.leafOf);
      trees.push({ splits, leaves, covers });
    }
    return { base, trees };
  },
} satisfies Learner<TreesSettings, TreesState>;

function relativeWeights({ labels, weights }: TrainingSet): Float32Array {
  const average = weights ? mean(weights) : 0;
  return weights && average > 0 ? weights.map((weight) => weight / average) : new Float32Array(labels.length).fill(1);
}

/** Skips ahead by a random gap, so that rows left out cost nothing. */
function drawSample(
  sample: Sample,
  share: number,
  random: Random,
  labels: Uint8Array,
  weights: Float32Array,
  logOdds: Float64Array,
): void {
  const widestExtra = 2 * (1 / share - 1);
  let size = 0;
  for (let position = random() * widestExtra; position < labels.length; position += 1 + random() * widestExtra) {
    const row = position | 0;
    const probability = sigmoid(logOdds[row]!);
    const weight = weights[row]!;
    sample.rows[size] = row;
    sample.gradients[size++] = pack(weight * (probability - labels[row]!), weight * probability * (1 - probability));
  }
  sample.size = size;
}

function addLeaves(logOdds: Float64Array, leaves: Float64Array, leafOf: Uint8Array): void {
  for (let row = 0; row < logOdds.length; row++) logOdds[row]! += leaves[leafOf[row]!]!;
}
