import { type Interval, intervalOf, onceEach, resamplesOf, type Weights } from "../stats/bootstrap.ts";
import { Tally } from "../stats/summary.ts";

/** Enough to place an interval's ends within a tenth of its width, and few enough that no upload waits long. */
export const RESAMPLES = 200;

/** Measurements on the rows as they are, and on each resample of their students. */
export type Resampled<Measures> = {
  actual: Measures;
  draws: Measures[];
  interval(pick: Pick<Measures>): Interval;
  standardError(pick: Pick<Measures>): number;
};

type Pick<Measures> = (measures: Measures) => number | null;

/** `students` has one entry a row. Everything is measured on the same resamples, so differences are paired. */
export function resample<Measures>(
  students: string[],
  seed: number,
  measure: (weights: Weights) => Measures,
): Resampled<Measures> {
  const actual = measure(onceEach(students.length));
  const draws = Array.from(resamplesOf(students, { seed, resamples: RESAMPLES }), (weights) => measure(weights));
  return {
    actual,
    draws,
    interval: (pick) => intervalOf(pick(actual), draws.map(pick)),
    standardError(pick) {
      const tally = new Tally();
      for (const draw of draws) tally.add(pick(draw) ?? Number.NaN);
      return tally.spread;
    },
  };
}
