/** Finished offerings show every mark, dated and final. These functions show one as a live export might have. */
import { type Bag, type Cohort, type CohortOnDay, cohortOn } from "../bags/bags.ts";
import type { Mark } from "../domain/offering.ts";
import type { Random } from "../stats/random.ts";
import { ascending, quantile } from "../stats/summary.ts";
import { lengthOf, orderOfTime } from "./timeline.ts";

/** On average, a student who withdraws stays enrolled for this share of the course after their last work. */
const LINGERING = 0.1;

/** An undated mark appears on its item's due day or, lacking that, at its column's place in the course. */
export function rewind(cohort: Cohort, day: number): CohortOnDay {
  const onDay = cohortOn(cohort, day);
  if (cohort.bags.every((bag) => bag.instances.every(isDated))) return onDay;
  const days = markingDays(cohort);
  const isKnown = (mark: Mark): boolean => isDated(mark) || days[mark.assessment]! <= day;
  for (const bag of onDay.bags) bag.instances = bag.instances.filter(isKnown);
  return { ...onDay, assessments: cohort.assessments.map(({ filling: _, ...assessment }) => assessment) };
}

export function hasSubmissionDays({ bags }: Cohort): boolean {
  return bags.some((bag) => bag.instances.some((mark) => mark.submittedDay !== null));
}

/** Whether rewinding rests on a guess at the days, from the order of columns. */
export function isRewoundByColumn(cohort: Cohort): boolean {
  return !hasSubmissionDays(cohort) && cohort.assessments.some(({ dueDay }) => dueDay === null);
}

/** A gradebook's length is often only assumed. If students go on leaving after it, the columns are spread further. */
export function withLengthToFit(cohort: Cohort): Cohort {
  if (!isRewoundByColumn(cohort)) return cohort;
  const lateLeaving = quantile(ascending(cohort.bags.flatMap(({ leftDay }) => leftDay ?? [])), 0.95);
  return lateLeaving > lengthOf(cohort) ? { ...cohort, lengthDays: Math.ceil(lateLeaving) } : cohort;
}

/**
 * Live exports drop a student who leaves. Kept to the end with nothing but blanks, leavers would teach a model that a
 * blank is graver than it is, so those with no leaving day are given one, some time after their last work.
 */
export function withLeavingDays(cohort: Cohort, random: Random): Cohort {
  if (!cohort.bags.some(isUndatedLeaver)) return cohort;
  const days = markingDays(cohort);
  const length = lengthOf(cohort);
  const bags = cohort.bags.map((bag) => {
    if (!isUndatedLeaver(bag)) return bag;
    const lastWork = Math.max(0, ...bag.instances.map((mark) => mark.submittedDay ?? days[mark.assessment]!));
    return { ...bag, leftDay: Math.ceil(lastWork - LINGERING * length * Math.log(1 - random())) };
  });
  return { ...cohort, bags };
}

export function isUndatedLeaver({ outcome, leftDay }: Bag): boolean {
  return outcome === "withdrawn" && leftDay === null;
}

/** Work handed in during the last `delayDays` is not marked yet: all of it, or each piece for which `waits` says so. */
export function withMarksDelayed(cohort: CohortOnDay, delayDays: number, waits = () => true): CohortOnDay {
  const isFresh = (mark: Mark): boolean =>
    !mark.banked && (mark.submittedDay ?? -Infinity) > cohort.asOfDay - delayDays;
  const delayed = (mark: Mark): Mark =>
    mark.status === "scored" && isFresh(mark) && waits() ? { ...mark, status: "pending", score: null } : mark;
  return withInstances(cohort, (bag) => bag.instances.map(delayed));
}

/** A gradebook does not say what was handed in, or when. */
export function withoutSubmissions(cohort: CohortOnDay): CohortOnDay {
  const undated = (mark: Mark): Mark => (mark.submittedDay === null ? mark : { ...mark, submittedDay: null });
  return { ...withInstances(cohort, (bag) => bag.instances.map(undated)), recordsSubmissions: false };
}

export function withoutDueDays(cohort: CohortOnDay): CohortOnDay {
  return { ...cohort, assessments: cohort.assessments.map((assessment) => ({ ...assessment, dueDay: null })) };
}

/** In a gradebook unmarked work is a blank: here, `share` of the newest column that most of the class has. */
export function withColumnPartlyMarked(cohort: CohortOnDay, share: number, random: Random): CohortOnDay {
  const shares = sharesOf(cohort);
  const newest = orderOfTime(cohort, shares).findLast((index) => shares[index]! >= 0.5);
  return withInstances(cohort, (bag) =>
    bag.instances.filter((mark) => mark.assessment !== newest || random() >= share),
  );
}

/** As kept by a teacher who adds a column only when there are marks for it. */
export function withoutEmptyColumns(cohort: CohortOnDay): CohortOnDay {
  const kept = sharesOf(cohort).flatMap((share, index) => (share > 0 ? [index] : []));
  const places = new Map(kept.map((index, place) => [index, place]));
  const moved = (mark: Mark): Mark => ({ ...mark, assessment: places.get(mark.assessment)! });
  const assessments = kept.map((index) => cohort.assessments[index]!);
  return { ...withInstances(cohort, (bag) => bag.instances.map(moved)), assessments };
}

export function withoutActivity<Given extends Cohort>(cohort: Given): Given {
  if (cohort.bags.every((bag) => bag.activity === null)) return cohort;
  return { ...cohort, bags: cohort.bags.map((bag) => ({ ...bag, activity: null })) };
}

function isDated(mark: Mark): boolean {
  return mark.submittedDay !== null || mark.banked;
}

/** For each assessment, the day on which its undated marks are taken to appear. */
function markingDays(cohort: Cohort): number[] {
  const spacing = lengthOf(cohort) / (cohort.assessments.length + 1);
  const days: number[] = [];
  for (const [place, index] of orderOfTime(cohort, sharesOf(cohort)).entries()) {
    days[index] = cohort.assessments[index]!.dueDay ?? spacing * (place + 1);
  }
  return days;
}

/** For each assessment, the share of the class that has it. */
function sharesOf({ assessments, bags }: Cohort): number[] {
  const counts = assessments.map(() => 0);
  for (const bag of bags) for (const mark of bag.instances) counts[mark.assessment]!++;
  return counts.map((count) => count / Math.max(1, bags.length));
}

function withInstances(cohort: CohortOnDay, instancesOf: (bag: Bag) => Mark[]): CohortOnDay {
  return { ...cohort, bags: cohort.bags.map((bag) => ({ ...bag, instances: instancesOf(bag) })) };
}
