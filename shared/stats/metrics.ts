import { ascending } from "./summary.ts";

/** Labels are 1 for the positive class, else 0. A metric that the input leaves undefined is null. */
export type Metrics = { n: number; auc: number | null; brier: number | null; ece: number | null };

type Numbers = ArrayLike<number>;
type Tie = { probability: number; count: number; positives: number };

const CALIBRATION_BINS = 10;

export function measure(labels: Numbers, probabilities: Numbers): Metrics {
  const n = labels.length;
  if (n === 0) return { n, auc: null, brier: null, ece: null };
  const ties = tiesOf(labels, probabilities);
  return { n, auc: areaUnderCurve(ties), brier: squaredError(ties) / n, ece: calibrationGap(ties, n) / n };
}

/** The mean of the values that are defined. */
export function meanOfDefined(values: (number | null)[]): number | null {
  const defined = values.filter((value) => value !== null);
  return defined.length === 0 ? null : defined.reduce((total, value) => total + value) / defined.length;
}

/** Examples grouped by equal probability, lowest first, so that the order of rows changes no metric. */
function tiesOf(labels: Numbers, probabilities: Numbers): Tie[] {
  const ofPositives: number[] = [];
  for (let row = 0; row < labels.length; row++) if (labels[row] === 1) ofPositives.push(probabilities[row]!);
  const positives = ascending(ofPositives);
  const ties: Tie[] = [];
  let next = 0;
  for (const probability of ascending(probabilities)) {
    if (ties.at(-1)?.probability !== probability) ties.push({ probability, count: 0, positives: 0 });
    const tie = ties.at(-1)!;
    tie.count++;
    for (; positives[next] === probability; next++) tie.positives++;
  }
  return ties;
}

function areaUnderCurve(ties: Tie[]): number | null {
  let [wins, negativesBelow, positivesSeen] = [0, 0, 0];
  for (const { count, positives } of ties) {
    wins += positives * (negativesBelow + (count - positives) / 2);
    negativesBelow += count - positives;
    positivesSeen += positives;
  }
  return negativesBelow * positivesSeen === 0 ? null : wins / (negativesBelow * positivesSeen);
}

function squaredError(ties: Tie[]): number {
  let total = 0;
  for (const { probability, count, positives } of ties) {
    total += positives * (1 - probability) ** 2 + (count - positives) * probability ** 2;
  }
  return total;
}

/** Sums |expected − observed| over equal-count bins. A tie that straddles two bins gives each its share. */
function calibrationGap(ties: Tie[], n: number): number {
  const sizeOf = (bin: number) => Math.floor(n / CALIBRATION_BINS) + (bin < n % CALIBRATION_BINS ? 1 : 0);
  let [total, gap, bin, room] = [0, 0, 0, sizeOf(0)];
  for (const { probability, count, positives } of ties) {
    for (let left = count; left > 0; ) {
      const taken = Math.min(left, room);
      gap += taken * (probability - positives / count);
      left -= taken;
      room -= taken;
      if (room > 0) continue;
      total += Math.abs(gap);
      gap = 0;
      room = sizeOf(++bin);
    }
  }
  return total;
}
