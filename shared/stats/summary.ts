/** Summaries of no values are NaN. */

export function sum(values: ArrayLike<number>): number {
  let total = 0;
  for (let index = 0; index < values.length; index++) total += values[index]!;
  return total;
}

export function mean(values: ArrayLike<number>): number {
  return sum(values) / values.length;
}

export function ascending(values: ArrayLike<number>): Float64Array {
  return new Float64Array(values).sort();
}

/** Interpolates between neighbours, as NumPy does. */
export function quantile(sorted: ArrayLike<number>, share: number): number {
  if (sorted.length === 0) return Number.NaN;
  const position = share * (sorted.length - 1);
  const below = sorted[Math.floor(position)]!;
  return below + (sorted[Math.ceil(position)]! - below) * (position % 1);
}

/** A running mean, spread and minimum that skips NaN. It can be cleared and reused, so hot loops allocate nothing. */
export class Tally {
  count = 0;
  private weight = 0;
  private total = 0;
  private squares = 0;
  private least = Number.POSITIVE_INFINITY;

  add(value: number, weight = 1): void {
    if (Number.isNaN(value)) return;
    this.count++;
    this.weight += weight;
    this.total += weight * value;
    this.squares += weight * value * value;
    if (value < this.least) this.least = value;
  }

  clear(): void {
    this.count = this.weight = this.total = this.squares = 0;
    this.least = Number.POSITIVE_INFINITY;
  }

  get mean(): number {
    return this.total / this.weight;
  }

  /** The population standard deviation. */
  get spread(): number {
    return Math.sqrt(Math.max(0, this.squares / this.weight - this.mean * this.mean));
  }

  get minimum(): number {
    return this.count > 0 ? this.least : Number.NaN;
  }
}
