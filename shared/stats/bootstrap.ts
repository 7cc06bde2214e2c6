import { createRandom, randomIndex } from "./random.ts";
import { ascending, quantile } from "./summary.ts";

/** How many times each row counts. A resample moves no row, so whatever was sorted stays sorted. */
export type Weights = Int32Array;
export type Statistic = (weights: Weights) => number | null;

/** A value on the rows as they are, and its 95% percentile interval. */
export type Interval = { value: number | null; low: number | null; high: number | null };

export type BootstrapOptions = { seed: number; resamples?: number };

/** `groups` has one entry a row. Rows of one group, such as a student's days, are drawn together. */
export function bootstrap(groups: ArrayLike<unknown>, statistic: Statistic, options: BootstrapOptions): Interval {
  const value = statistic(onceEach(groups.length));
  return intervalOf(value, Array.from(resamplesOf(groups, options), statistic));
}

/** The first statistic less the second, both on the same resamples. The first is ahead if `low` is above 0. */
export function pairedBootstrap(
  groups: ArrayLike<unknown>,
  first: Statistic,
  second: Statistic,
  options: BootstrapOptions,
): Interval {
  return bootstrap(groups, (weights) => difference(first(weights), second(weights)), options);
}

/** For many statistics from one pass. Each resample overwrites the one before. */
export function* resamplesOf(
  groups: ArrayLike<unknown>,
  { seed, resamples = 1000 }: BootstrapOptions,
): Generator<Weights> {
  const numbers = new Map<unknown, number>();
  const groupOf = Int32Array.from(Array.from(groups), (group) => {
    if (!numbers.has(group)) numbers.set(group, numbers.size);
    return numbers.get(group)!;
  });
  const random = createRandom(seed);
  const [draws, weights] = [new Int32Array(numbers.size), new Int32Array(groupOf.length)];
  for (let resample = 0; resample < resamples; resample++) {
    redraw(draws, random, groupOf, weights);
    yield weights;
  }
}

function redraw(draws: Int32Array, random: () => number, groupOf: Int32Array, weights: Weights): void {
  draws.fill(0);
  for (let draw = 0; draw < draws.length; draw++) draws[randomIndex(random, draws.length)]!++;
  for (let row = 0; row < weights.length; row++) weights[row] = draws[groupOf[row]!]!;
}

/** Resamples on which the statistic is undefined are left out; if most are, so is the interval. */
function intervalOf(value: number | null, resampled: (number | null)[]): Interval {
  const sorted = ascending(resampled.filter((each) => each !== null));
  if (value === null || 2 * sorted.length <= resampled.length) return { value, low: null, high: null };
  return { value, low: quantile(sorted, 0.025), high: quantile(sorted, 0.975) };
}

export function onceEach(rows: number): Weights {
  return new Int32Array(rows).fill(1);
}

export function difference(first: number | null, second: number | null): number | null {
  return first === null || second === null ? null : first - second;
}
