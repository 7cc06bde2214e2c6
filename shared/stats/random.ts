/** Uniform on [0, 1). */
export type Random = () => number;

/** A Weyl sequence through a 32-bit mixer, so neighbouring seeds give unrelated streams. Not for secrets. */
export function createRandom(seed: number): Random {
  const state = Int32Array.of(mix(seed | 0));
  return () => {
    state[0]! += 0x9e3779b9;
    return (mix(state[0]!) >>> 0) / 2 ** 32;
  };
}

function mix(value: number): number {
  const once = Math.imul(value ^ (value >>> 16), 0x21f0aaad);
  const twice = Math.imul(once ^ (once >>> 15), 0x735a2d97);
  return twice ^ (twice >>> 15);
}

/** From 0 up to, and not including, `count`. */
export function randomIndex(random: Random, count: number): number {
  return Math.floor(random() * count);
}

/** Mean 0, standard deviation 1. */
export function randomNormal(random: Random): number {
  return Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
}

export function shuffled<Item>(items: Iterable<Item>, random: Random): Item[] {
  const result = [...items];
  for (let last = result.length - 1; last > 0; last--) {
    const other = randomIndex(random, last + 1);
    const item = result[other]!;
    result[other] = result[last]!;
    result[last] = item;
  }
  return result;
}
