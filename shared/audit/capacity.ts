/** How good a contact list of a given length would have been. */
import type { Weights } from "../stats/bootstrap.ts";
import { ratio } from "../stats/confusion.ts";
import type { Ranking } from "../stats/ranking.ts";

/** Shares of the students that advisers might contact. */
export const CAPACITIES = [0.05, 0.1, 0.2];

export type Totals = { count: number; atRisk: number; predicted: number };

/** The lowest risk on a list, and the share of the students with exactly that risk for whom there is room. */
export type Cutoff = { risk: number; share: number };

export function totalsOf({ rows, labels, scores }: Ranking, weights: Weights): Totals {
  let count = 0;
  let atRisk = 0;
  let predicted = 0;
  for (let place = 0; place < rows.length; place++) {
    const weight = weights[rows[place]!]!;
    count += weight;
    atRisk += weight * labels[place]!;
    predicted += weight * scores[place]!;
  }
  return { count, atRisk, predicted };
}

/** Students who tie for the last places share them, so the order of rows changes nothing. */
export function cutoffFor({ rows, scores }: Ranking, weights: Weights, places: number): Cutoff {
  let above = 0;
  let tied = 0;
  for (let place = 0; place < rows.length; place++) {
    tied += weights[rows[place]!]!;
    if (place + 1 < rows.length && scores[place + 1] === scores[place]) continue;
    if (tied > 0 && above + tied >= places) return { risk: scores[place]!, share: (places - above) / tied };
    above += tied;
    tied = 0;
  }
  return { risk: Number.NEGATIVE_INFINITY, share: 0 };
}

/** How many of the ranking's students make the list, and how many of those were at risk. */
export function listedBy(ranking: Ranking, weights: Weights, cutoff: Cutoff): { listed: number; found: number } {
  const { rows, labels, scores } = ranking;
  let listed = 0;
  let found = 0;
  for (let place = 0; place < rows.length && scores[place]! >= cutoff.risk; place++) {
    const weight = weights[rows[place]!]! * (scores[place] === cutoff.risk ? cutoff.share : 1);
    listed += weight;
    found += weight * labels[place]!;
  }
  return { listed, found };
}

/** One entry for each of `CAPACITIES`. */
export function contactQuality(
  ranking: Ranking,
  weights: Weights,
): { precision: number | null; recall: number | null }[] {
  const { count, atRisk } = totalsOf(ranking, weights);
  return CAPACITIES.map((capacity) => {
    const { listed, found } = listedBy(ranking, weights, cutoffFor(ranking, weights, capacity * count));
    return { precision: ratio(found, listed), recall: ratio(found, atRisk) };
  });
}
