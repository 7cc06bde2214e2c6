import { createRandom } from "../../shared/stats/random.ts";

export const matrix = (rows) => ({
  rows: rows.length,
  columns: rows[0].length,
  values: Float32Array.from(rows.flat()),
});

export const setOf = (rows, labels, weights) => ({
  features: matrix(rows),
  labels: Uint8Array.from(labels),
  ...(weights && { weights: Float32Array.from(weights) }),
});

export const trained = (learner, data, settings = {}, seed = 1) =>
  learner.fit(data, { ...learner.defaults, ...settings }, seed);

/** Three columns of quarters from 0 to 4. The label needs two of them, and is wrong one time in eight. */
export function noisyRows(count, seed, missing = 0) {
  const random = createRandom(seed);
  const full = Array.from({ length: count }, () => [0, 1, 2].map(() => Math.floor(random() * 17) / 4));
  const labels = full.map(([a, b]) => Number((a > 1.5 && a + b > 3.5) !== random() < 0.125));
  return { rows: full.map((row) => row.map((value) => (random() < missing ? Number.NaN : value))), labels };
}
