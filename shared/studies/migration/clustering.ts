/** k-means after each assessment. */
import { kMeans } from "../../learners/clusters/k-means.ts";
import { silhouette } from "../../learners/clusters/silhouette.ts";
import { type Distinct, distinctOf, rowsOf } from "../../learners/points.ts";
import { meanOfDefined } from "../../stats/metrics.ts";
import { createRandom, shuffled } from "../../stats/random.ts";
import type { MigrationOptions } from "./options.ts";
import type { Trajectories } from "./trajectories.ts";

/** `centres` holds a mean and a deviation for each cluster, lowest mean first. There may be fewer than `k`. */
export type Fit = { k: number; centres: number[][]; silhouette: number | null };

export type Fits = { steps: Fit[]; final: Fit | null };

export type ClusterSettings = Pick<MigrationOptions, "clusters" | "finalClusters" | "chooseK" | "seed"> & {
  /** Silhouettes cost far more than the clusters do. */
  measure: boolean;
};

const CANDIDATES = [2, 3, 4, 5, 6, 7, 8];
/** In a class with more different positions than this, the silhouette is averaged over this many students. */
const SILHOUETTE_SAMPLE = 1000;

export function fitClusters({ positions, isOver }: Trajectories, settings: ClusterSettings): Fits {
  const steps = positions.map((all) => {
    const values = all.filter((value) => !Number.isNaN(value));
    return distinctOf({ rows: values.length / 2, columns: 2, values });
  });
  // One k serves the whole term, or cluster numbers would not compare from step to step.
  function bestOf(chosen: Distinct[], k: number): Fit[] {
    const score = (fits: Fit[]) => meanOfDefined(fits.map((fit) => fit.silhouette)) ?? -1;
    return (settings.chooseK ? CANDIDATES : [k])
      .map((each) => chosen.map((step) => fitStep(step, each, settings)))
      .reduce((best, fits) => (score(fits) > score(best) ? fits : best));
  }
  return {
    steps: bestOf(steps, settings.clusters),
    final: isOver ? (bestOf(steps.slice(-1), settings.finalClusters)[0] ?? null) : null,
  };
}

function fitStep({ points, counts, places }: Distinct, k: number, { seed, measure }: ClusterSettings): Fit {
  if (points.rows === 0) return { k, centres: [], silhouette: null };
  const random = createRandom(seed);
  const { centres, labels } = kMeans(points, { k, weights: counts }, random);
  const sample = () =>
    points.rows <= SILHOUETTE_SAMPLE
      ? counts.entries()
      : shuffled(places.toSorted(), random)
          .slice(0, SILHOUETTE_SAMPLE)
          .map((place): [number, number] => [place, 1]);
  return {
    k,
    centres: rowsOf(centres).sort((a, b) => a[0]! - b[0]! || b[1]! - a[1]!),
    silhouette: measure ? silhouette(points, labels, counts, sample()) : null,
  };
}
