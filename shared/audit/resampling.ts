import { type Interval, onceEach, resamplesOf, type Weights } from "../stats/bootstrap.ts";
import { Tally } from "../stats/summary.ts";

/** This many give a standard error to within about 7%. Percentiles would need four times as many to be as steady. */
export const RESAMPLES = 100;

/** Measurements on the rows as they are, and on each resample of their students. */
export type Resampled<Measures> = {
  actual: Measures;
  draws: Measures[];
  standardError(pick: Picker<Measures>): number;
  /** The value give or take 1.96 standard errors, kept between `least` and 1. */
  interval(pick: Picker<Measures>, least?: number): Interval;
};

type Picker<Measures> = (measures: Measures) => number | null;

/** `students` has one entry a row. Everything is measured on the same resamples, so differences are paired. */
export function resample<Measures>(
  students: string[],
  seed: number,
  measure: (weights: Weights) => Measures,
): Resampled<Measures> {
  const actual = measure(onceEach(students.length));
  const draws = Array.from(resamplesOf(students, { seed, resamples: RESAMPLES }), (weights) => measure(weights));

  function standardError(pick: Picker<Measures>): number {
    const tally = new Tally();
    for (const draw of draws) tally.add(pick(draw) ?? Number.NaN);
    return tally.spread;
  }

  function interval(pick: Picker<Measures>, least = 0): Interval {
    const [value, reach] = [pick(actual), 1.96 * standardError(pick)];
    if (value === null || Number.isNaN(reach)) return { value, low: null, high: null };
    return { value, low: Math.max(least, value - reach), high: Math.min(1, value + reach) };
  }

  return { actual, draws, standardError, interval };
}
