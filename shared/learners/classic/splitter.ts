/** What every tree and rule learner does to rows: add up their weight by a column's values, and divide them at one. */
import type { Weighted } from "./preparation.ts";

/** The weight of each class. */
export type Counts = { positive: number; negative: number };

/** A stretch of the splitter's stack. A row with a missing value can be in several, with part of its weight in each. */
export type Subset = Counts & { start: number; end: number };

/** The values that a subset holds in one column, ascending, by their ranks in the whole column, with their weights. */
export type Profile = {
  size: number;
  ranks: Int32Array;
  positive: Float64Array;
  negative: Float64Array;
  known: Counts;
  missing: Counts;
};

export const massOf = ({ positive, negative }: Counts): number => positive + negative;

/** Fragments of rows multiply at every split on a gappy column. One lighter than this is not followed further. */
const LIGHTEST_FRAGMENT = 1e-4;

export class Splitter {
  /** For each column, its distinct values. The value of rank `r` is at `r`; rank 0 is the missing value. */
  readonly values: Float32Array[] = [];
  /** The stack's height. Setting it back frees the subsets made since. */
  top = 0;
  /** For each column and row, twice the value's rank plus the label: one look-up finds the sum that a row adds to. */
  private readonly codes: Int32Array[] = [];
  private readonly labels: Uint8Array;
  private readonly sums: Float64Array;
  /** A bit for each rank in `sums`, which lists the ranks in order without a sort. */
  private readonly seen: Int32Array;
  private readonly latest: Profile;
  private rows = new Int32Array(0);
  private weights = new Float64Array(0);

  constructor({ features: { rows, columns, values }, labels }: Weighted) {
    this.labels = labels;
    const cells = new Float32Array(rows);
    for (let column = 0; column < columns; column++) {
      for (let row = 0; row < rows; row++) cells[row] = values[row * columns + column]!;
      const distinct = distinctValues(cells);
      const codes = new Int32Array(rows);
      for (let row = 0; row < rows; row++) codes[row] = 2 * rankOf(distinct, cells[row]!) + labels[row]!;
      this.values.push(distinct);
      this.codes.push(codes);
    }
    this.sums = new Float64Array(2 * rows + 2);
    this.seen = new Int32Array((rows >> 5) + 1);
    this.latest = {
      size: 0,
      ranks: new Int32Array(rows),
      positive: new Float64Array(rows),
      negative: new Float64Array(rows),
      known: { positive: 0, negative: 0 },
      missing: { positive: 0, negative: 0 },
    };
  }

  /** The rows that have weight, or those of them in `only`. */
  subset(weights: Float64Array, only?: number[]): Subset {
    const count = (only ?? weights).length;
    const start = this.reserve(count);
    let end = start;
    for (let at = 0; at < count; at++) {
      const row = only ? only[at]! : at;
      this.rows[end] = row;
      this.weights[end] = weights[row]!;
      end += +(weights[row]! > 0);
    }
    return this.counted(start, end);
  }

  /** The next call overwrites the answer. */
  profile({ start, end }: Subset, column: number): Profile {
    const { rows, weights, sums, seen, latest } = this;
    const codes = this.codes[column]!;
    for (let at = start; at < end; at++) {
      const code = codes[rows[at]!]!;
      sums[code]! += weights[at]!;
      seen[code >> 6]! |= 1 << (code >> 1);
    }
    latest.missing.negative = sums[0]!;
    latest.missing.positive = sums[1]!;
    sums[0] = sums[1] = 0;
    seen[0]! &= ~1;
    const { ranks, positive, negative } = latest;
    let size = 0;
    let positives = 0;
    let negatives = 0;
    for (let word = 0, last = (this.values[column]!.length - 1) >> 5; word <= last; word++) {
      let bits = seen[word]!;
      if (bits === 0) continue;
      seen[word] = 0;
      for (; bits !== 0; bits &= bits - 1) {
        const rank = word * 32 + 31 - Math.clz32(bits & -bits);
        negatives += negative[size] = sums[2 * rank]!;
        positives += positive[size] = sums[2 * rank + 1]!;
        sums[2 * rank] = sums[2 * rank + 1] = 0;
        ranks[size++] = rank;
      }
    }
    latest.size = size;
    latest.known.positive = positives;
    latest.known.negative = negatives;
    return latest;
  }

  /** Ranks up to `rank` go low. A missing value goes both ways, in the proportion `lowShare` that the others do. */
  split({ start, end }: Subset, column: number, rank: number): { low: Subset; high: Subset; lowShare: number } {
    const lowStart = this.reserve(2 * (end - start));
    const highStart = lowStart + end - start;
    const { rows, weights } = this;
    const codes = this.codes[column]!;
    const highestCode = 2 * rank + 1;
    let lowEnd = lowStart;
    let highEnd = highStart;
    for (let at = start; at < end; at++) {
      const row = rows[at]!;
      const code = codes[row]!;
      // Writing to both sides and keeping one spares the processor a branch that it cannot predict.
      rows[lowEnd] = rows[highEnd] = row;
      weights[lowEnd] = weights[highEnd] = weights[at]!;
      lowEnd += +(code <= highestCode) & +(code > 1);
      highEnd += +(code > highestCode);
    }
    const low = this.counted(lowStart, lowEnd);
    const high = this.counted(highStart, highEnd);
    const known = massOf(low) + massOf(high);
    const lowShare = known > 0 ? massOf(low) / known : 0.5;
    if (lowEnd - lowStart + highEnd - highStart < end - start) {
      for (let at = start; at < end; at++) {
        if (codes[rows[at]!]! > 1) continue;
        this.addFragment(low, rows[at]!, weights[at]! * lowShare);
        this.addFragment(high, rows[at]!, weights[at]! * (1 - lowShare));
      }
    }
    return { low, high, lowShare };
  }

  /** Takes a subset's weight away from `weights`, which has one for each row. */
  remove({ start, end }: Subset, weights: Float64Array): void {
    for (let at = start; at < end; at++) {
      const row = this.rows[at]!;
      const left = weights[row]! - this.weights[at]!;
      weights[row] = left > LIGHTEST_FRAGMENT ? left : 0;
    }
  }

  private addFragment(subset: Subset, row: number, weight: number): void {
    if (weight < LIGHTEST_FRAGMENT) return;
    this.rows[subset.end] = row;
    this.weights[subset.end++] = weight;
    if (this.labels[row]) subset.positive += weight;
    else subset.negative += weight;
  }

  private counted(start: number, end: number): Subset {
    const { rows, weights, labels } = this;
    let positive = 0;
    let negative = 0;
    for (let at = start; at < end; at++) {
      const part = labels[rows[at]!]! * weights[at]!;
      positive += part;
      negative += weights[at]! - part;
    }
    return { positive, negative, start, end };
  }

  private reserve(count: number): number {
    const start = this.top;
    this.top += count;
    if (this.top > this.rows.length) {
      const { rows, weights } = this;
      this.rows = new Int32Array(4 * this.top);
      this.weights = new Float64Array(4 * this.top);
      this.rows.set(rows);
      this.weights.set(weights);
    }
    return start;
  }
}

/** NaN, and then the other values once each, ascending. */
export function distinctValues(cells: Float32Array): Float32Array {
  const sorted = cells.toSorted();
  const distinct = new Float32Array(sorted.length + 1).fill(Number.NaN, 0, 1);
  let count = 1;
  for (let at = 0; at < sorted.length; at++) {
    const value = sorted[at]!;
    if (value !== distinct[count - 1] && !Number.isNaN(value)) distinct[count++] = value + 0;
  }
  return distinct.subarray(0, count);
}

/** The rank of the greatest value that is not above `value`, or 0 when there is none. */
export function rankOf(distinct: Float32Array, value: number): number {
  let rank = 0;
  for (let span = distinct.length; span > 1; ) {
    const half = span >> 1;
    rank += half & -+(distinct[rank + half]! <= value);
    span -= half;
  }
  return rank;
}
