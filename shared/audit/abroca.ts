/** The absolute area between two groups' ROC curves: 0 when the model ranks them alike at every threshold. */
import type { Weights } from "../stats/bootstrap.ts";
import type { Ranking } from "../stats/ranking.ts";
import type { Totals } from "./capacity.ts";

const STEPS = 100;

/** The true positive rate in the middle of each of equal steps of the false positive rate. */
export type Curve = Float64Array;

/** Null unless the group has both outcomes. Ties make a straight line, as they do in AUC. */
export function rocOf({ rows, labels, scores }: Ranking, weights: Weights, { count, atRisk }: Totals): Curve | null {
  if (atRisk === 0 || atRisk === count) return null;
  const curve = new Float64Array(STEPS);
  const stride = (count - atRisk) / STEPS;
  let positives = 0;
  let negatives = 0;
  let positivesAbove = 0;
  let negativesAbove = 0;
  let step = 0;
  for (let place = 0; place < rows.length; place++) {
    const weight = weights[rows[place]!]!;
    positives += weight * labels[place]!;
    negatives += weight - weight * labels[place]!;
    if (place + 1 < rows.length && scores[place + 1] === scores[place]) continue;
    for (; (step + 0.5) * stride < negatives; step++) {
      const along = ((step + 0.5) * stride - negativesAbove) / (negatives - negativesAbove);
      curve[step] = (positivesAbove + along * (positives - positivesAbove)) / atRisk;
    }
    positivesAbove = positives;
    negativesAbove = negatives;
  }
  return curve;
}

export function gapBetween(first: Curve | null, second: Curve | null): Curve | null {
  if (first === null || second === null) return null;
  const gap = new Float64Array(STEPS);
  for (let step = 0; step < STEPS; step++) gap[step] = first[step]! - second[step]!;
  return gap;
}

export function absoluteArea(gap: Curve | null): number | null {
  if (gap === null) return null;
  let total = 0;
  for (let step = 0; step < STEPS; step++) total += Math.abs(gap[step]!);
  return total / STEPS;
}
