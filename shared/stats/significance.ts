import chiSquaredCdf from "@stdlib/stats-base-dists-chisquare-cdf";
import normalCdf from "@stdlib/stats-base-dists-normal-cdf";
import tCdf from "@stdlib/stats-base-dists-t-cdf";
import { mean, sum } from "./summary.ts";

/** `greater` tests whether the first sample tends to lie above the second. What the input leaves undefined is null. */
export type Alternative = "two-sided" | "greater" | "less";

export type WilcoxonOptions = {
  alternative?: Alternative;
  /** By default, exact up to 50 pairs. With ties, the exact test permutes the signs of the tied ranks. */
  method?: "exact" | "normal";
  /** `drop` leaves equal pairs out, as Wilcoxon did. `split` ranks them and gives each side half, as Demšar does. */
  zeros?: "drop" | "split";
  /** The continuity correction of the normal approximation. */
  correction?: boolean;
};

/** `plus` and `minus` sum the ranks of the pairs in which the first sample is higher and lower. */
export type Wilcoxon = { n: number; plus: number; minus: number; method: "exact" | "normal"; p: number | null };

const MOST_EXACT_PAIRS = 50;

export function wilcoxon(first: number[], second: number[], options: WilcoxonOptions = {}): Wilcoxon {
  const { alternative = "two-sided", zeros = "drop", correction = false } = options;
  const differences = differencesOf(first, second).filter((difference) => zeros === "split" || difference !== 0);
  const n = differences.length;
  const method = options.method ?? (n <= MOST_EXACT_PAIRS ? "exact" : "normal");
  const ranks = ranksOf(differences.map(Math.abs));
  const withSign = (sign: number) => ranks.filter((_, pair) => Math.sign(differences[pair]!) === sign);
  const [up, down, shared] = [withSign(1), withSign(-1), sum(withSign(0)) / 2];
  const sums = { n, plus: sum(up) + shared, minus: sum(down) + shared, method };
  if (up.length + down.length === 0) return { ...sums, p: null };

  if (method === "exact") {
    const atMost = signedRankCdf([...up, ...down]);
    return { ...sums, p: tailOf(alternative, atMost(sum(up)), atMost(sum(down))) };
  }
  const spread = Math.sqrt(sum(ranks.map((rank) => rank * rank)) / 4);
  const atMost = (total: number) => normalCdf(total + (correction ? 0.5 : 0), sum(ranks) / 2, spread);
  return { ...sums, p: tailOf(alternative, atMost(sums.plus), atMost(sums.minus)) };
}

/** Each block holds one value for each treatment. Rank 1 is the lowest value. Corrected for ties. */
export function friedman(blocks: number[][]): { meanRanks: number[]; statistic: number | null; p: number | null } {
  const ranks = blocks.map(ranksOf);
  const meanRanks = (ranks[0] ?? []).map((_, treatment) => mean(ranks.map((block) => block[treatment]!)));
  const centre = (meanRanks.length + 1) / 2;
  const squares = (values: number[]) => sum(values.map((rank) => (rank - centre) ** 2));
  const within = squares(ranks.flat());
  if (within === 0) return { meanRanks, statistic: null, p: null };
  const freedom = meanRanks.length - 1;
  const statistic = (freedom * blocks.length ** 2 * squares(meanRanks)) / within;
  return { meanRanks, statistic, p: 1 - chiSquaredCdf(statistic, freedom) };
}

export function pairedT(
  first: number[],
  second: number[],
  alternative: Alternative = "two-sided",
): { t: number | null; p: number | null } {
  const differences = differencesOf(first, second);
  if (isConstant(differences)) return { t: null, p: null };
  const freedom = differences.length - 1;
  const centred = centredOf(differences);
  const t = mean(differences) / Math.sqrt(dot(centred, centred) / freedom / differences.length);
  return { t, p: tailOf(alternative, tCdf(t, freedom), tCdf(-t, freedom)) };
}

/** `p` is two-sided. */
export function pearson(first: number[], second: number[]): { r: number | null; p: number | null } {
  checkPaired(first, second);
  if (isConstant(first) || isConstant(second)) return { r: null, p: null };
  const [x, y] = [centredOf(first), centredOf(second)];
  const r = Math.max(-1, Math.min(1, dot(x, y) / Math.sqrt(dot(x, x) * dot(y, y))));
  const freedom = x.length - 2;
  return { r, p: freedom === 0 ? 1 : 2 * tCdf(-Math.abs(r) * Math.sqrt(freedom / (1 - r * r)), freedom) };
}

/** From 1 for the lowest. Equal values share the mean of their ranks. */
export function ranksOf(values: number[]): number[] {
  const order = [...values.keys()].sort((a, b) => values[a]! - values[b]!);
  const ranks = values.map(() => 0);
  for (let start = 0, end = 1; start < order.length; start = end++) {
    while (end < order.length && values[order[end]!] === values[order[start]!]) end++;
    for (let place = start; place < end; place++) ranks[order[place]!] = (start + end + 1) / 2;
  }
  return ranks;
}

/** The chance that the ranks given a plus by fair coins sum to at most a total. Doubling makes tied ranks whole. */
function signedRankCdf(ranks: number[]): (total: number) => number {
  const chances = new Float64Array(2 * sum(ranks) + 1);
  chances[0] = 1;
  for (const rank of ranks) {
    for (let total = chances.length - 1; total >= 0; total--) {
      chances[total] = (chances[total]! + (total >= 2 * rank ? chances[total - 2 * rank]! : 0)) / 2;
    }
  }
  return (total) => sum(chances.subarray(0, 2 * total + 1));
}

function tailOf(alternative: Alternative, lower: number, upper: number): number {
  return Math.min(1, { less: lower, greater: upper, "two-sided": 2 * Math.min(lower, upper) }[alternative]);
}

/** Rounded, since 0.3 − 0.1 and 0.5 − 0.3 are a tie that binary fractions would break. */
function differencesOf(first: number[], second: number[]): number[] {
  checkPaired(first, second);
  const scale = [...first, ...second].reduce((largest, value) => Math.max(largest, Math.abs(value)), 0);
  const factor = 10 ** (13 - Math.ceil(Math.log10(scale || 1)));
  return first.map((value, pair) => Math.round((value - second[pair]!) * factor) / factor);
}

function checkPaired(first: number[], second: number[]): void {
  if (first.length !== second.length)
    throw new Error(`Paired samples have ${first.length} and ${second.length} values.`);
}

function isConstant(values: number[]): boolean {
  return values.every((value) => value === values[0]);
}

function centredOf(values: number[]): number[] {
  const centre = mean(values);
  return values.map((value) => value - centre);
}

function dot(x: number[], y: number[]): number {
  return sum(x.map((value, index) => value * y[index]!));
}
