import { distinctOf, type Points, squaredDistance } from "../points.ts";

/** Distances that differ only by rounding are a tie. */
const TIE = 1 + 1e-9;

/**
 * For each labelling, the share of points whose nearest neighbour has their label. Equally near neighbours share the
 * vote, so the order of rows changes nothing.
 */
export function neighbourAgreement(all: Points, labellings: ArrayLike<number>[]): number[] {
  const { points, counts, places } = distinctOf(all);
  const members = Map.groupBy(places.keys(), (row) => places[row]!);
  const agreeing = labellings.map(() => 0);
  for (const [place, rows] of members) {
    const alone = counts[place] === 1;
    const neighbours = alone ? nearestTo(points, place).flatMap((near) => members.get(near)!) : rows;
    const self = alone ? 0 : 1;
    labellings.forEach((labels, which) => {
      const votes = Map.groupBy(neighbours, (row) => labels[row]);
      for (const row of rows) {
        agreeing[which]! += ((votes.get(labels[row])?.length ?? 0) - self) / (neighbours.length - self);
      }
    });
  }
  return agreeing.map((count) => count / all.rows);
}

/** The points are sorted by their first column, so the search stops where that alone puts them too far. */
function nearestTo({ rows, columns, values }: Points, row: number): number[] {
  let nearest: number[] = [];
  let least = Number.POSITIVE_INFINITY;
  for (const step of [1, -1]) {
    for (let other = row + step; other >= 0 && other < rows; other += step) {
      if ((values[other * columns]! - values[row * columns]!) ** 2 > least * TIE) break;
      const distance = squaredDistance(values, row, values, other, columns);
      if (distance * TIE < least) {
        nearest = [other];
        least = distance;
      } else if (distance <= least * TIE) nearest.push(other);
    }
  }
  return nearest;
}
