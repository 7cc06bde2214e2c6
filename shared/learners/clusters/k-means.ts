/** Weighted k-means. ml-kmeans takes no weights, which repeated points and boosting both need. */
import type { Random } from "../../stats/random.ts";
import { type Points, squaredDistance } from "../points.ts";

export type KMeansSettings = { k: number; starts?: number; weights?: ArrayLike<number> };

export type Clustering = {
  /** Fewer than `k` when there are fewer distinct points. */
  centres: Points;
  labels: Int32Array;
  /** The weighted sum of squared distances to the centres. */
  inertia: number;
};

const MAX_ITERATIONS = 300;
/** A run stops when its centres move less than this share of the data's variance. */
const TOLERANCE = 1e-4;

/** The best of `starts` runs, each seeded by greedy k-means++. */
export function kMeans(points: Points, { k, starts = 10, weights }: KMeansSettings, random: Random): Clustering {
  const data = { ...points, values: Float64Array.from(points.values) };
  const weight = weights ? Float64Array.from(weights) : new Float64Array(points.rows).fill(1);
  const settled = TOLERANCE * meanVariance(data, weight);
  let best: Clustering | undefined;
  for (let start = 0; start < starts; start++) {
    const run = refine(data, weight, seedCentres(data, weight, k, random), settled);
    if (best === undefined || run.inertia < best.inertia) best = run;
  }
  return best!;
}

function meanVariance({ rows, columns, values }: Points, weights: Float64Array): number {
  let total = 0;
  for (let column = 0; column < columns; column++) {
    let [mass, sum, squares] = [0, 0, 0];
    for (let row = 0; row < rows; row++) {
      const value = values[row * columns + column]!;
      mass += weights[row]!;
      sum += weights[row]! * value;
      squares += weights[row]! * value * value;
    }
    total += Math.max(0, squares / mass - (sum / mass) ** 2);
  }
  return total / columns;
}

/** Each centre is the best of a few points drawn in proportion to their squared distance from the centres so far. */
function seedCentres(points: Points, weights: Float64Array, k: number, random: Random): Float64Array {
  const { rows, columns, values } = points;
  const centres = new Float64Array(k * columns);
  let costs: Float64Array = new Float64Array(rows).fill(Number.POSITIVE_INFINITY);
  let kept: Float64Array = new Float64Array(rows);
  let trial: Float64Array = new Float64Array(rows);
  let total = weights.reduce((sum, weight) => sum + weight, 0);
  let count = 0;
  for (; count < k && total > 0; count++) {
    let least = Number.POSITIVE_INFINITY;
    for (let draws = count === 0 ? 1 : 2 + Math.floor(Math.log(k)); draws > 0; draws--) {
      const row = draw(count === 0 ? weights : costs, total * random());
      const cost = costsWith(points, weights, row, costs, trial);
      if (cost >= least) continue;
      least = cost;
      [kept, trial] = [trial, kept];
      centres.set(values.subarray(row * columns, (row + 1) * columns), count * columns);
    }
    [costs, kept] = [kept, costs];
    total = least;
  }
  return centres.slice(0, count * columns);
}

function draw(masses: Float64Array, position: number): number {
  let chosen = 0;
  for (let row = 0, passed = 0; row < masses.length && passed <= position; row++) {
    if (masses[row]! > 0) chosen = row;
    passed += masses[row]!;
  }
  return chosen;
}

function costsWith(
  points: Points,
  weights: Float64Array,
  centre: number,
  costs: Float64Array,
  out: Float64Array,
): number {
  const { rows, columns, values } = points;
  let total = 0;
  for (let row = 0; row < rows; row++) {
    const cost = weights[row]! * squaredDistance(values, row, values, centre, columns);
    out[row] = Math.min(cost, costs[row]!);
    total += out[row]!;
  }
  return total;
}

/** Lloyd's iterations. A point is looked at again only once the centres have moved far enough to change its label. */
function refine(points: Points, weights: Float64Array, centres: Float64Array, settled: number): Clustering {
  const { rows, columns, values } = points;
  const k = centres.length / columns;
  const state: Assignment = {
    labels: new Int32Array(rows).fill(-1),
    safeUntil: new Float64Array(rows),
    sums: new Float64Array(centres.length),
    masses: new Float64Array(k),
  };
  let drift = 0;
  assign(points, weights, centres, state, drift);
  for (
    let iteration = 0, moved = Number.POSITIVE_INFINITY;
    iteration < MAX_ITERATIONS && moved > settled;
    iteration++
  ) {
    let furthest = 0;
    moved = 0;
    for (let centre = 0; centre < k; centre++) {
      // Sums are kept by adding and taking away, so an emptied cluster is left with rounding error, not zero.
      if (state.masses[centre]! < 1e-9) continue;
      let shift = 0;
      for (let at = centre * columns; at < (centre + 1) * columns; at++) {
        const mean = state.sums[at]! / state.masses[centre]!;
        shift += (mean - centres[at]!) ** 2;
        centres[at] = mean;
      }
      moved += shift;
      furthest = Math.max(furthest, shift);
    }
    drift += 2 * Math.sqrt(furthest);
    assign(points, weights, centres, state, drift);
  }
  let inertia = 0;
  for (let row = 0; row < rows; row++) {
    inertia += weights[row]! * squaredDistance(values, row, centres, state.labels[row]!, columns);
  }
  return { centres: { rows: k, columns, values: centres }, labels: state.labels, inertia };
}

type Assignment = { labels: Int32Array; safeUntil: Float64Array; sums: Float64Array; masses: Float64Array };

function assign(points: Points, weights: Float64Array, centres: Float64Array, state: Assignment, drift: number): void {
  const { rows, columns, values } = points;
  const { labels, safeUntil, sums, masses } = state;
  for (let row = 0; row < rows; row++) {
    if (safeUntil[row]! > drift) continue;
    let nearest = 0;
    let least = Number.POSITIVE_INFINITY;
    let second = Number.POSITIVE_INFINITY;
    for (let centre = 0; centre < masses.length; centre++) {
      const distance = squaredDistance(values, row, centres, centre, columns);
      if (distance < least) {
        second = least;
        least = distance;
        nearest = centre;
      } else if (distance < second) second = distance;
    }
    safeUntil[row] = drift + Math.sqrt(second) - Math.sqrt(least);
    const before = labels[row]!;
    if (before === nearest) continue;
    labels[row] = nearest;
    masses[nearest]! += weights[row]!;
    if (before >= 0) masses[before]! -= weights[row]!;
    for (let column = 0; column < columns; column++) {
      const part = weights[row]! * values[row * columns + column]!;
      sums[nearest * columns + column]! += part;
      if (before >= 0) sums[before * columns + column]! -= part;
    }
  }
}
