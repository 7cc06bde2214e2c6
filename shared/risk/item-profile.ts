import type { Assessment, Mark } from "../domain/offering.ts";
import { ascending, quantile, sum, Tally } from "../stats/summary.ts";

/** How far the class has got with one assessment. Marks are fractions of `outOf`. */
export type ItemProfile = {
  assessment: Assessment;
  /** Its share of the course's assessed work. */
  weight: number;
  /** The maximum, or the best mark in the class where the export gives none. */
  outOf: number;
  /** Only then can a student be said to lack it. */
  reached: boolean;
  /** The share of the class that has it, among those not excused. */
  handedIn: number;
  /** Whether submissions are dated. */
  dated: boolean;
  /** The median day. Lateness is measured from it too, since some systems stamp a whole class after the deadline. */
  usualDay: number;
  /** Every submission's day, in order. */
  days: Float64Array;
  marks: Tally;
  rankOf: Ranking;
  /** How much of a missed item a blank counts for: 1 when it proves that nothing was handed in. */
  trust: number;
  /** 1 for current work, falling towards 0 as it recedes. */
  recency: number;
};

/** The share of the class below each whole percentage, with ties counted as half. */
type Ranking = Float32Array;

/** Without a due day, an item is reached once this share of the class has it. */
const MOST = 0.5;
/** With a due day that has passed, this share is enough: fewer suggests an optional item or one not yet recorded. */
const SOME = 0.1;

/** `marks` are those of a class of `size` on `day`. Trust and recency depend on the other items, so they are first guesses. */
export function profileItem(
  assessment: Assessment,
  weight: number,
  marks: Mark[],
  size: number,
  day: number,
): ItemProfile {
  const submitted: number[] = [];
  let excused = 0;
  let best = 0;
  for (const mark of marks) {
    if (mark.status === "excused") excused++;
    else if (mark.submittedDay !== null && !mark.banked) submitted.push(mark.submittedDay);
    if (mark.score !== null && mark.score > best) best = mark.score;
  }
  const outOf = assessment.max || best || 1;
  const tally = new Tally();
  const counts = new Float32Array(101);
  for (const { score } of marks) {
    if (score === null) continue;
    tally.add(score / outOf);
    counts[percentOf(score / outOf)]!++;
  }
  const handedIn = (marks.length - excused) / Math.max(1, size - excused);
  const days = ascending(submitted);
  const { dueDay } = assessment;
  const isDue = dueDay === null || Number.isNaN(day) ? handedIn >= MOST : dueDay <= day && handedIn >= SOME;
  return {
    assessment,
    weight,
    outOf,
    reached: isDue && !isExtraCredit(assessment),
    handedIn,
    dated: days.length > 0,
    usualDay: quantile(days, 0.5),
    days,
    marks: tally,
    rankOf: rankingOf(counts),
    trust: isExtraCredit(assessment) ? 0 : 1,
    recency: 1,
  };
}

/** Work out of no points and of no weight can only add to a grade, so nobody can miss it. */
export function isExtraCredit({ max, weight }: Assessment): boolean {
  return max === 0 && !weight;
}

/** NaN unless scored. */
export function fractionOf(mark: Mark, { outOf }: ItemProfile): number {
  return mark.score === null ? Number.NaN : mark.score / outOf;
}

export function rankIn(ranking: Ranking, fraction: number): number {
  return Number.isNaN(fraction) ? Number.NaN : ranking[percentOf(fraction)]!;
}

/** How many of an item's submissions came before `day`, with those on that day counted as half. */
export function submissionsBefore({ days }: ItemProfile, day: number): number {
  return (countBelow(days, day) + countBelow(days, day + 1e-6)) / 2;
}

export function countBelow(sorted: Float64Array, value: number): number {
  let low = 0;
  for (let high = sorted.length; low < high; ) {
    const middle = (low + high) >> 1;
    if (sorted[middle]! < value) low = middle + 1;
    else high = middle;
  }
  return low;
}

function percentOf(fraction: number): number {
  return fraction >= 1 ? 100 : fraction <= 0 ? 0 : (fraction * 100 + 0.5) | 0;
}

function rankingOf(counts: Float32Array): Ranking {
  const ranking = new Float32Array(counts.length).fill(0.5);
  const total = sum(counts);
  for (let percent = 0, below = 0; percent < counts.length && total > 0; below += counts[percent++]!) {
    ranking[percent] = (below + counts[percent]! / 2) / total;
  }
  return ranking;
}
