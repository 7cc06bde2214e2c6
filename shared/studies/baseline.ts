/** Whether an accuracy is really better than always guessing the commonest class. */
import { mean, sum } from "../stats/summary.ts";

export type Measured = { n: number | null; accuracy: number | null; baseline: number | null };

/** A smaller gain is of no use to anyone. */
const USEFUL_GAIN = 0.01;

/** Of the mean over `rows`, which are of different students. Ask for more `standardErrors` of the best of many models. */
export function beatsBaseline(rows: Measured[], standardErrors = 1.96): boolean {
  const gain = mean(rows.map(({ accuracy, baseline }) => accuracy! - baseline!));
  const variance = sum(rows.map(({ n, baseline }) => (baseline! * (1 - baseline!)) / n!)) / rows.length ** 2;
  return gain >= Math.max(USEFUL_GAIN, standardErrors * Math.sqrt(variance));
}
