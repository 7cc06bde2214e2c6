import type { CohortOnDay } from "../bags/bags.ts";
import type { Assessment, Mark } from "../domain/offering.ts";
import { ascending, mean, quantile, sum, Tally } from "../stats/summary.ts";
import { type ClassActivity, profileActivity } from "./activity.ts";
import { type ItemProfile, isExtraCredit, profileItem } from "./item-profile.ts";
import { lengthOf, orderOfTime } from "./timeline.ts";

/** All that features know of a student's classmates. */
export type ClassProfile = {
  /** NaN where it is unknown. */
  day: number;
  size: number;
  /** The share of the course that has passed: of its days if its work is dated, else of its work. NaN if unknown. */
  elapsed: number;
  items: ItemProfile[];
  /** Indices of the items that much of the class has done, newest first. */
  recent: number[];
  /** Whether a blank proves that nothing was handed in. */
  recordsSubmissions: boolean;
  registration: Tally;
  credits: Tally;
  /** The load of a student who takes this course alone. */
  leastCredits: number;
  education: Tally;
  activity: ClassActivity | null;
};

/** Practice work of weight 0 counts for this much, so that a grade exists before anything weightier is due. */
const LEAST_WEIGHT = 1e-4;
const MUCH_OF_CLASS = 0.4;
/** Work fades by a factor of e over this share of the course or, with no dates, by FADE for each later item. */
const MEMORY = 0.18;
const FADE = 0.7;
/** A fully marked column has about this share of the marks of the column before it, or of the class if it is the first. */
const USUAL_RETENTION = 0.9;
/** The most that a blank counts for while its column is still gaining marks. */
const TRUST_WHILE_FILLING = 0.7;

export function profileClass(cohort: CohortOnDay): ClassProfile {
  const { asOfDay: day, assessments, bags } = cohort;
  const marksOf = assessments.map((): Mark[] => []);
  const [registration, credits, education] = [new Tally(), new Tally(), new Tally()];
  const loads: number[] = [];
  for (const bag of bags) {
    for (const mark of bag.instances) marksOf[mark.assessment]!.push(mark);
    registration.add(bag.registeredDay ?? Number.NaN);
    education.add(bag.education ?? Number.NaN);
    if (!bag.credits) continue;
    credits.add(bag.credits);
    loads.push(bag.credits);
  }
  const weights = weightsOf(assessments);
  const items = assessments.map((item, index) => profileItem(item, weights[index]!, marksOf[index]!, bags.length, day));
  const hasCalendar = !Number.isNaN(day) && items.some((item) => item.dated || item.assessment.dueDay !== null);
  const recent = recentOf(cohort, items);
  const recordsSubmissions = cohort.recordsSubmissions ?? items.some((item) => item.dated);
  if (!recordsSubmissions) doubtBlanks(items, recent);
  for (const [age, index] of recent.entries()) {
    const item = items[index]!;
    const daysAgo = day - dayOf(item);
    item.recency = Number.isNaN(daysAgo) ? FADE ** age : Math.exp(-Math.max(0, daysAgo) / (MEMORY * lengthOf(cohort)));
  }
  return {
    day,
    size: bags.length,
    elapsed: hasCalendar ? day / lengthOf(cohort) : elapsedByWork(items),
    items,
    recent,
    recordsSubmissions,
    registration,
    credits,
    leastCredits: quantile(ascending(loads), 0.125),
    education,
    activity: profileActivity(bags, day),
  };
}

/** The index of the newest item, other than a quiz, that much of the class has done. */
export function newestAssignmentOf({ items, recent }: ClassProfile): number | undefined {
  return recent.find((index) => items[index]!.assessment.kind !== "quiz");
}

export function workReached(items: ItemProfile[]): number {
  return sum(items.map((item) => (item.reached ? item.weight : 0)));
}

/** Many teachers add a column only when they mark it, so a gradebook with none to come may be anywhere in its course. */
function elapsedByWork(items: ItemProfile[]): number {
  return items.every((item) => item.reached || isExtraCredit(item.assessment)) ? Number.NaN : workReached(items);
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

/** When the class did an item. NaN if nothing dates it. */
function dayOf({ dated, usualDay, assessment }: ItemProfile): number {
  return dated ? Math.min(usualDay, assessment.dueDay ?? usualDay) : (assessment.dueDay ?? Number.NaN);
}

function recentOf(cohort: CohortOnDay, items: ItemProfile[]): number[] {
  const shares = items.map((item) => item.handedIn);
  const recent = orderOfTime(cohort, shares).filter(
    (index) => shares[index]! > MUCH_OF_CLASS && !isExtraCredit(items[index]!.assessment),
  );
  const isDated = recent.every((index) => items[index]!.dated);
  return (isDated ? recent.sort((a, b) => dayOf(items[a]!) - dayOf(items[b]!)) : recent).reverse();
}

/**
 * In a gradebook a blank may be work that is not marked yet. A column with more blanks than the one before it would
 * lead us to expect is partly marked, and each of its blanks counts for the expected share of them.
 */
function doubtBlanks(items: ItemProfile[], recent: number[]): void {
  for (const item of items) if (!item.reached) item.trust = 0;
  const reached = recent.map((index) => items[index]!).filter((item) => item.reached);
  for (const [age, item] of reached.entries()) {
    const { filling } = item.assessment;
    const before = reached[age + 1];
    if (filling === false || (filling === undefined && age > 0 && !before)) continue;
    const expectedBlanks = 1 - USUAL_RETENTION * (before?.handedIn ?? 1);
    item.trust = Math.min(filling ? TRUST_WHILE_FILLING : 1, expectedBlanks / (1 - item.handedIn));
  }
  // Due, yet marked for only a few: nearly all of its blanks are the marker's.
  for (const item of items) {
    if (item.reached && item.handedIn <= MUCH_OF_CLASS && item.assessment.filling !== false) {
      item.trust = (1 - USUAL_RETENTION) / (1 - item.handedIn);
    }
  }
}
