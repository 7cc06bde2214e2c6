import type { Matrix } from "../learner.ts";
import { routeRows, type Tree, type TreesState } from "./predict.ts";

/** The Shapley value of each of a tree's columns at each leaf: `shares[leaf * columns.length + index]`. */
type Table = { columns: number[]; shares: Float64Array };

/** Stands in for the cover of a leaf that no training row reached, so that every expectation is defined. */
const LEAST_COVER = 1e-6;

const tablesOf = new WeakMap<TreesState, Table[]>();

/**
 * Each cell's exact Shapley value in log-odds, row-major. A row's values sum to its log-odds less the mean over the
 * training rows. A symmetric tree has few enough leaves to work them all out in advance, leaving a lookup for each row.
 */
export function attributeTrees(state: TreesState, features: Matrix): Float64Array {
  const tables = tablesOf.get(state) ?? state.trees.map(tabulate);
  tablesOf.set(state, tables);
  const parts = new Float64Array(features.values.length);
  const width = features.columns;
  routeRows(state.trees, features, (tree, first, leaves) => {
    const { columns, shares } = tables[tree]!;
    const players = columns.length;
    for (let player = 0; player < players; player++) {
      const start = first * width + columns[player]!;
      for (let row = 0; row < leaves.length; row++)
        parts[start + row * width]! += shares[leaves[row]! * players + player]!;
    }
  });
  return parts;
}

function tabulate({ splits, leaves, covers }: Tree): Table {
  const columns = [...new Set(splits.map((split) => split.column))];
  const players = columns.length;
  const shares = new Float64Array(leaves.length * players);
  const totals = new Float64Array(leaves.length);
  const masses = new Float64Array(leaves.length);
  for (let coalition = 0; coalition < 1 << players; coalition++) {
    let [known, size] = [0, 0];
    splits.forEach((split, level) => {
      known |= ((coalition >> columns.indexOf(split.column)) & 1) << level;
    });
    for (let player = 0; player < players; player++) size += (coalition >> player) & 1;
    totals.fill(0);
    masses.fill(0);
    for (let leaf = 0; leaf < leaves.length; leaf++) {
      const cover = covers[leaf]! + LEAST_COVER;
      totals[leaf & known]! += cover * leaves[leaf]!;
      masses[leaf & known]! += cover;
    }
    // A coalition's worth counts for each member, as having just joined, and against each outsider, as about to.
    const [asMember, asOutsider] = [shapleyWeight(size - 1, players), -shapleyWeight(size, players)];
    for (let leaf = 0; leaf < leaves.length; leaf++) {
      const worth = totals[leaf & known]! / masses[leaf & known]!;
      for (let player = 0; player < players; player++) {
        shares[leaf * players + player]! += worth * ((coalition >> player) & 1 ? asMember : asOutsider);
      }
    }
  }
  return { columns, shares };
}

/** The chance that a random order of the players puts a given `before` of them, and no others, ahead of one player. */
function shapleyWeight(before: number, players: number): number {
  let weight = 1 / players;
  for (let count = 1; count <= before; count++) weight *= count / (players - count);
  return weight;
}
