import type { Weights } from "./bootstrap.ts";
import { ratio } from "./confusion.ts";

/** Rows sorted once, highest score first, so that each resample's metrics take one pass. */
export type Ranking = { rows: Int32Array; labels: Uint8Array; scores: Float64Array };

/** `rows` picks some of the rows, such as one day's. Weights are still looked up by the original row number. */
export function rank(labels: ArrayLike<number>, scores: ArrayLike<number>, rows?: number[]): Ranking {
  const order = (rows ?? Array.from(labels, (_, row) => row)).toSorted((a, b) => scores[b]! - scores[a]!);
  return rankingOf(order, labels, scores);
}

/** For rows that are already in order. */
export function rankingOf(order: number[], labels: ArrayLike<number>, scores: ArrayLike<number>): Ranking {
  const ranking = {
    rows: new Int32Array(order),
    labels: new Uint8Array(order.length),
    scores: new Float64Array(order.length),
  };
  for (let place = 0; place < order.length; place++) {
    ranking.labels[place] = labels[order[place]!]!;
    ranking.scores[place] = scores[order[place]!]!;
  }
  return ranking;
}

export function aucOf({ rows, labels, scores }: Ranking, weights: Weights): number | null {
  let positives = 0;
  let negatives = 0;
  let positivesAbove = 0;
  let negativesAbove = 0;
  let doubleWins = 0;
  for (let place = 0; place < rows.length; place++) {
    const weight = weights[rows[place]!]!;
    positives += weight * labels[place]!;
    negatives += weight - weight * labels[place]!;
    if (place + 1 < rows.length && scores[place + 1] === scores[place]) continue;
    doubleWins += (negatives - negativesAbove) * (positives + positivesAbove);
    positivesAbove = positives;
    negativesAbove = negatives;
  }
  return ratio(doubleWins / 2, positives * negatives);
}

/** The calibration error over ten equal-count bins, as `measure` gives it for the rows repeated by their weights. */
export function eceOf(ranking: Ranking, weights: Weights): number | null {
  const bins = reliabilityOf(ranking, weights);
  let gap = 0;
  let total = 0;
  for (const { count, predicted, observed } of bins) {
    gap += count * Math.abs(predicted - observed);
    total += count;
  }
  return ratio(gap, total);
}

export type Bin = { count: number; predicted: number; observed: number };

/** Equal-count bins, lowest score first. A tie that straddles two bins gives each its share. */
export function reliabilityOf({ rows, labels, scores }: Ranking, weights: Weights, binCount = 10): Bin[] {
  let total = 0;
  for (let place = 0; place < rows.length; place++) total += weights[rows[place]!]!;
  const bins = Array.from({ length: Math.min(binCount, total) }, (_, bin) => ({
    count: Math.floor(total / binCount) + (bin < total % binCount ? 1 : 0),
    predicted: 0,
    observed: 0,
  }));
  let place = rows.length - 1;
  // What is left of the run of equal scores that is being dealt out.
  let tied = 0;
  let positives = 0;
  for (const bin of bins) {
    let predicted = 0;
    let observed = 0;
    for (let room = bin.count; room > 0; ) {
      for (; tied === 0 || (place >= 0 && scores[place] === scores[place + 1]); place--) {
        tied += weights[rows[place]!]!;
        positives += weights[rows[place]!]! * labels[place]!;
      }
      const taken = Math.min(tied, room);
      const takenPositives = taken === tied ? positives : (positives * taken) / tied;
      predicted += taken * scores[place + 1]!;
      observed += takenPositives;
      positives -= takenPositives;
      tied -= taken;
      room -= taken;
    }
    bin.predicted = predicted / bin.count;
    bin.observed = observed / bin.count;
  }
  return bins;
}
