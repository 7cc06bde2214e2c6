/** Information is in nats, times the weight that it applies to. */
import { type Counts, massOf, type Profile } from "./splitter.ts";

/** Weights and gains that differ by less than this are taken as equal. */
export const ROUNDING = 1e-6;

/** Most weights are small whole numbers, and a logarithm is the dearest step in growing a tree. */
const WHOLE = Float64Array.from({ length: 8192 }, (_, weight) => (weight > 0 ? weight * Math.log(weight) : 0));

export function weightedLog(weight: number): number {
  const whole = weight & 8191;
  if (whole === weight) return WHOLE[whole]!;
  return weight > 0 ? weight * Math.log(weight) : 0;
}

export function entropy(positive: number, negative: number): number {
  return weightedLog(positive + negative) - weightedLog(positive) - weightedLog(negative);
}

export const entropyOf = ({ positive, negative }: Counts): number => entropy(positive, negative);

/** A cut after the profile's value at `after`, the best of so many `candidates`. */
export type Cut = { after: number; gain: number; lowMass: number; candidates: number };

/** The cut that gains most among the known values and leaves at least `least` weight on each side. */
export function bestCut({ size, positive, negative, known }: Profile, least: number): Cut | null {
  const most = massOf(known) - least;
  let after = -1;
  let lowest = Number.POSITIVE_INFINITY;
  let lowMass = 0;
  let candidates = 0;
  let positives = 0;
  let negatives = 0;
  for (let at = 0; at < size - 1; at++) {
    positives += positive[at]!;
    negatives += negative[at]!;
    const mass = positives + negatives;
    if (mass < least) continue;
    if (mass > most) break;
    // Inside a run of one class, entropy is least at the run's ends (Fayyad and Irani, 1992).
    const isInsideRun = positive[at]! + positive[at + 1]! === 0 || negative[at]! + negative[at + 1]! === 0;
    if (candidates++ > 0 && isInsideRun && mass + positive[at + 1]! + negative[at + 1]! <= most) continue;
    const left = entropy(positives, negatives) + entropy(known.positive - positives, known.negative - negatives);
    if (left >= lowest) continue;
    lowest = left;
    after = at;
    lowMass = mass;
  }
  return after < 0 ? null : { after, gain: entropyOf(known) - lowest, lowMass, candidates };
}

/** Half-way between a profile's value at `after` and its next. */
export function midpoint(values: Float32Array, { ranks }: Profile, after: number): number {
  return (values[ranks[after]!]! + values[ranks[after + 1]!]!) / 2;
}
