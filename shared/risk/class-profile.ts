import type { Bag, CohortOnDay } from "../bags/bags.ts";
import type { Assessment, Mark } from "../domain/offering.ts";
import { ascending, mean, quantile, sum, Tally } from "../stats/summary.ts";
import { type ClassActivity, profileActivity } from "./activity.ts";

/** How far the class has got with one assessment. Marks are fractions of `outOf`. */
export type ItemProfile = {
  assessment: Assessment;
  /** Its share of the course's assessed work. */
  weight: number;
  /** The maximum, or the best mark in the class where the export gives none. */
  outOf: number;
  /** Only then can a student be said to lack it. */
  reached: boolean;
  /** Among those not excused. */
  handedIn: number;
  /** Whether submissions are dated, in which case a blank proves that nothing was handed in. */
  dated: boolean;
  /** The median day. Lateness is measured from it, since some systems stamp a whole class after the deadline. */
  usualDay: number;
  marks: Tally;
  rankOf: Ranking;
};

/** All that features know of a student's classmates. */
export type ClassProfile = {
  day: number;
  items: ItemProfile[];
  /** Indices of the items that most of the class has done or should have, newest first. */
  recent: number[];
  gradeRank: Ranking;
  grades: Tally;
  registration: Tally;
  credits: Tally;
  education: Tally;
  attempts: Tally;
  activity: ClassActivity | null;
};

/** The share of the class below each whole percentage, with ties counted as half. */
type Ranking = Float32Array;

/** Without a due day, an item is reached once this share of the class has it. */
const MOST = 0.5;
/** With a due day that has passed, this share is enough: fewer suggests an optional item or one not yet recorded. */
const SOME = 0.1;
/** Practice work of weight 0 counts for this much, so that a grade exists before anything weightier is due. */
const LEAST_WEIGHT = 1e-4;

export function profileClass({ asOfDay: day, assessments, bags }: CohortOnDay): ClassProfile {
  const marksOf = assessments.map((): Mark[] => []);
  for (const bag of bags) for (const mark of bag.instances) marksOf[mark.assessment]!.push(mark);
  const weights = weightsOf(assessments);
  const items = assessments.map((item, index) => profileItem(item, weights[index]!, marksOf[index]!, bags.length, day));
  const grades = bags.map((bag) => currentGrade(bag, items));
  const tally = (valueIn: (bag: Bag) => number | null) => tallyOf(bags.map((bag) => valueIn(bag) ?? Number.NaN));
  return {
    day,
    items,
    recent: recentOf(items),
    gradeRank: rankingOf(grades),
    grades: tallyOf(grades),
    registration: tally((bag) => bag.registeredDay),
    credits: tally((bag) => bag.credits),
    education: tally((bag) => bag.education),
    attempts: tally((bag) => bag.previousAttempts),
    activity: profileActivity(bags, day),
  };
}

/** The weighted mean of marked work and, as 0, missing work that the class has reached. NaN if there is neither. */
export function currentGrade({ instances }: Bag, items: ItemProfile[]): number {
  let earned = 0;
  let counted = 0;
  for (let index = 0, next = 0; index < items.length; index++) {
    const item = items[index]!;
    const mark = next < instances.length && instances[next]!.assessment === index ? instances[next++]! : null;
    if (mark ? mark.score === null : !item.reached) continue;
    counted += item.weight;
    if (mark) earned += item.weight * fractionOf(mark, item);
  }
  return earned / counted;
}

/** NaN unless scored. */
export function fractionOf(mark: Mark, { outOf }: Pick<ItemProfile, "outOf">): number {
  return mark.score === null ? Number.NaN : mark.score / outOf;
}

export function rankIn(ranking: Ranking, fraction: number): number {
  return Number.isNaN(fraction) ? Number.NaN : ranking[percentOf(fraction)]!;
}

function percentOf(fraction: number): number {
  return fraction >= 1 ? 100 : fraction <= 0 ? 0 : (fraction * 100 + 0.5) | 0;
}

function rankingOf(fractions: number[]): Ranking {
  const ranking = new Float32Array(101);
  for (const fraction of fractions) if (!Number.isNaN(fraction)) ranking[percentOf(fraction)]!++;
  const total = sum(ranking);
  for (let percent = 0, below = 0; percent <= 100; percent++) {
    const tied = ranking[percent]!;
    ranking[percent] = total === 0 ? 0.5 : (below + tied / 2) / total;
    below += tied;
  }
  return ranking;
}

function tallyOf(values: number[]): Tally {
  const tally = new Tally();
  for (const value of values) tally.add(value);
  return tally;
}

/** With no weights at all, items count by their points. A lone blank takes the mean of the others. */
function weightsOf(assessments: Assessment[]): number[] {
  const weighted = assessments.some(({ weight }) => weight);
  const given = assessments.map(({ weight, max }) => (weighted ? weight : max));
  const usual = mean(given.filter((weight) => weight !== null)) || 1;
  const weights = given.map((weight) => weight ?? usual);
  const total = sum(weights) || 1;
  return weights.map((weight) => weight / total + LEAST_WEIGHT);
}

function profileItem(assessment: Assessment, weight: number, marks: Mark[], size: number, day: number): ItemProfile {
  const days: number[] = [];
  let excused = 0;
  let best = 0;
  for (const mark of marks) {
    if (mark.status === "excused") excused++;
    else if (mark.submittedDay !== null && !mark.banked) days.push(mark.submittedDay);
    if (mark.score !== null && mark.score > best) best = mark.score;
  }
  const scale = { outOf: assessment.max || best || 1 };
  const fractions = marks.map((mark) => fractionOf(mark, scale));
  const handedIn = (marks.length - excused) / Math.max(1, size - excused);
  return {
    assessment,
    weight,
    outOf: scale.outOf,
    reached: assessment.dueDay === null ? handedIn >= MOST : assessment.dueDay <= day && handedIn >= SOME,
    handedIn,
    dated: days.length > 0,
    usualDay: quantile(ascending(days), 0.5),
    marks: tallyOf(fractions),
    rankOf: rankingOf(fractions),
  };
}

function recentOf(items: ItemProfile[]): number[] {
  const when = (index: number) => (items[index]!.dated ? items[index]!.usualDay : 0);
  return [...items.keys()].filter((index) => items[index]!.handedIn > 0.4).sort((a, b) => when(b) - when(a) || b - a);
}
