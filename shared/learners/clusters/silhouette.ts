import { type Points, squaredDistance } from "../points.ts";

/**
 * The mean silhouette of the rows in `sample`, each measured against every point. A weight stands for that many equal
 * points. Null with one cluster.
 */
export function silhouette(
  { rows, columns, values }: Points,
  labels: Int32Array,
  weights: Float64Array,
  sample: Iterable<[row: number, count: number]> = weights.entries(),
): number | null {
  const sizes = new Float64Array(labels.reduce((most, label) => Math.max(most, label), 0) + 1);
  for (let row = 0; row < rows; row++) sizes[labels[row]!]! += weights[row]!;
  if (sizes.filter(Boolean).length < 2) return null;

  let [total, counted] = [0, 0];
  for (const [row, count] of sample) {
    const own = labels[row]!;
    counted += count;
    if (sizes[own] === 1) continue;
    const distances = new Float64Array(sizes.length);
    for (let other = 0; other < rows; other++) {
      distances[labels[other]!]! += weights[other]! * Math.sqrt(squaredDistance(values, row, values, other, columns));
    }
    const within = distances[own]! / (sizes[own]! - 1);
    const beside = Math.min(
      ...distances.map((sum, cluster) => (cluster === own || !sizes[cluster] ? Infinity : sum / sizes[cluster])),
    );
    total += (count * (beside - within)) / (Math.max(within, beside) || 1);
  }
  return total / counted;
}
