import type { Random } from "../../stats/random.ts";

/** Returns a function that makes `draws` draws with replacement, in proportion to weight, and counts each row's. */
export function bootstrapper(weights: Float64Array, draws: number, random: Random): () => Float64Array {
  const count = weights.length;
  let total = 0;
  const ends = weights.map((weight) => (total += weight)).map((end) => (end / total) * count);
  // Where to start looking for each whole position, so that a draw takes a step or two (Chen and Asau, 1974).
  const guide = new Int32Array(count);
  for (let position = 0, row = 0; position < count; position++) {
    while (ends[row]! <= position) row++;
    guide[position] = row;
  }
  return () => {
    const counts = new Float64Array(count);
    for (let draw = 0; draw < draws && count > 0; draw++) {
      const position = random() * count;
      let row = guide[position | 0]!;
      while (ends[row]! <= position) row++;
      counts[row]!++;
    }
    return counts;
  };
}
