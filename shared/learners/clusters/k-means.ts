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

/** The data, and room that every run uses again: allocating it takes as long as clustering a class does. */
type Work = {
  rows: number;
  columns: number;
  values: Float64Array;
  weights: Float64Array;
  /** Three arrays of each point's weighted squared distance from a set of centres. */
  costs: [Float64Array, Float64Array, Float64Array];
  labels: Int32Array;
  /** How far the centres may have drifted before a point's label can change. */
  safeUntil: Float64Array;
  centres: Float64Array;
  sums: Float64Array;
  masses: Float64Array;
};

/** The best of `starts` runs, each seeded by greedy k-means++. */
export function kMeans(points: Points, { k, starts = 10, weights }: KMeansSettings, random: Random): Clustering {
  const work = workFor(points, k, weights);
  const { columns, labels, centres } = work;
  const settled = TOLERANCE * meanVariance(work, work.weights);
  let best: Clustering | undefined;
  for (let start = 0; start < starts; start++) {
    const found = seedCentres(work, k, random);
    const inertia = refine(work, found, settled);
    if (best !== undefined && inertia >= best.inertia) continue;
    best = {
      centres: { rows: found, columns, values: centres.slice(0, found * columns) },
      labels: labels.slice(),
      inertia,
    };
  }
  return best!;
}

function workFor({ rows, columns, values }: Points, k: number, weights: ArrayLike<number> | undefined): Work {
  const byRow = (): Float64Array => new Float64Array(rows);
  return {
    rows,
    columns,
    values: new Float64Array(values),
    weights: weights ? new Float64Array(weights) : byRow().fill(1),
    costs: [byRow(), byRow(), byRow()],
    labels: new Int32Array(rows),
    safeUntil: byRow(),
    centres: new Float64Array(k * columns),
    sums: new Float64Array(k * columns),
    masses: new Float64Array(k),
  };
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

/**
 * Each centre is the best of a few points drawn in proportion to their squared distance from the centres so far.
 * Returns how many there are.
 */
function seedCentres(work: Work, k: number, random: Random): number {
  const { rows, columns, values, weights, centres } = work;
  let [costs, kept, trial] = work.costs;
  costs.fill(Number.POSITIVE_INFINITY);
  let total = 0;
  for (let row = 0; row < rows; row++) total += weights[row]!;
  let count = 0;
  for (; count < k && total > 0; count++) {
    let least = Number.POSITIVE_INFINITY;
    for (let draws = count === 0 ? 1 : 2 + Math.floor(Math.log(k)); draws > 0; draws--) {
      const row = draw(count === 0 ? weights : costs, total * random());
      const cost = costsWith(work, row, costs, trial);
      if (cost >= least) continue;
      least = cost;
      [kept, trial] = [trial, kept];
      for (let column = 0; column < columns; column++)
        centres[count * columns + column] = values[row * columns + column]!;
    }
    [costs, kept] = [kept, costs];
    total = least;
  }
  return count;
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
  { rows, columns, values, weights }: Work,
  centre: number,
  costs: Float64Array,
  out: Float64Array,
): number {
  let total = 0;
  for (let row = 0; row < rows; row++) {
    const cost = Math.min(weights[row]! * squaredDistance(values, row, values, centre, columns), costs[row]!);
    out[row] = cost;
    total += cost;
  }
  return total;
}

/** Lloyd's iterations, which give the inertia. A point is looked at again only once its label may have changed. */
function refine(work: Work, k: number, settled: number): number {
  const { rows, columns, values, weights, labels, centres, sums, masses } = work;
  labels.fill(-1);
  for (const array of [work.safeUntil, sums, masses]) array.fill(0);
  let drift = 0;
  let moved = Number.POSITIVE_INFINITY;
  assign(work, k, drift);
  for (let iteration = 0; iteration < MAX_ITERATIONS && moved > settled; iteration++) {
    let furthest = 0;
    moved = 0;
    for (let centre = 0; centre < k; centre++) {
      // Sums are kept by adding and taking away, so an emptied cluster is left with rounding error, not zero.
      if (masses[centre]! < 1e-9) continue;
      let shift = 0;
      for (let at = centre * columns; at < (centre + 1) * columns; at++) {
        const mean = sums[at]! / masses[centre]!;
        shift += (mean - centres[at]!) ** 2;
        centres[at] = mean;
      }
      moved += shift;
      furthest = Math.max(furthest, shift);
    }
    drift += 2 * Math.sqrt(furthest);
    if (moved > 0) assign(work, k, drift);
  }
  let inertia = 0;
  for (let row = 0; row < rows; row++) {
    inertia += weights[row]! * squaredDistance(values, row, centres, labels[row]!, columns);
  }
  return inertia;
}

function assign(work: Work, k: number, drift: number): void {
  const { rows, columns, values, weights, labels, safeUntil, centres, sums, masses } = work;
  for (let row = 0; row < rows; row++) {
    if (safeUntil[row]! > drift) continue;
    let nearest = 0;
    let least = Number.POSITIVE_INFINITY;
    let second = Number.POSITIVE_INFINITY;
    for (let centre = 0; centre < k; centre++) {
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
