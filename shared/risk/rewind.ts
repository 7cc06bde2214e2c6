import { type Bag, type Cohort, type CohortOnDay, cohortOn } from "../bags/bags.ts";
import type { Mark } from "../domain/offering.ts";
import type { Random } from "../stats/random.ts";

/** Finished offerings show every mark, dated and final. These functions show one as a live export might have. */

/** Stands in where an export gives neither a length nor any date. */
const USUAL_LENGTH_DAYS = 105;

export function lengthOf({ lengthDays, assessments }: Cohort): number {
  return lengthDays || Math.max(0, ...assessments.map((item) => item.dueDay ?? 0)) || USUAL_LENGTH_DAYS;
}

/** An undated mark appears on its item's due day or, lacking that, at its column's place in the course. */
export function rewind(cohort: Cohort, day: number): CohortOnDay {
  const onDay = cohortOn(cohort, day);
  const spacing = lengthOf(cohort) / (cohort.assessments.length + 1);
  const isAhead = cohort.assessments.map((item, index) => (item.dueDay ?? spacing * (index + 1)) > day);
  const isKnown = (mark: Mark) => mark.submittedDay !== null || mark.banked || !isAhead[mark.assessment];
  for (const bag of onDay.bags) if (!bag.instances.every(isKnown)) bag.instances = bag.instances.filter(isKnown);
  return onDay;
}

/** Work handed in during the last `delayDays` is not marked yet: all of it, or each piece for which `waits` says so. */
export function withMarksDelayed(cohort: CohortOnDay, delayDays: number, waits = () => true): CohortOnDay {
  const isFresh = (mark: Mark) => !mark.banked && (mark.submittedDay ?? -Infinity) > cohort.asOfDay - delayDays;
  const delayed = (mark: Mark): Mark =>
    mark.status === "scored" && isFresh(mark) && waits() ? { ...mark, status: "pending", score: null } : mark;
  return withInstances(cohort, (bag) => bag.instances.map(delayed));
}

/** A gradebook has no submission days, and there unmarked work is a blank: here, `share` of the newest column. */
export function asGradebook(cohort: CohortOnDay, share: number, random: Random): CohortOnDay {
  const counts = cohort.assessments.map(() => 0);
  for (const bag of cohort.bags) for (const mark of bag.instances) counts[mark.assessment]!++;
  const newest = counts.findLastIndex((count) => 2 * count >= cohort.bags.length);
  return withInstances(cohort, (bag) =>
    bag.instances
      .filter((mark) => mark.assessment !== newest || random() >= share)
      .map((mark) => ({ ...mark, submittedDay: null })),
  );
}

export function withoutActivity(cohort: CohortOnDay): CohortOnDay {
  return { ...cohort, bags: cohort.bags.map((bag) => (bag.activity ? { ...bag, activity: null } : bag)) };
}

function withInstances(cohort: CohortOnDay, instancesOf: (bag: Bag) => Mark[]): CohortOnDay {
  return { ...cohort, bags: cohort.bags.map((bag) => ({ ...bag, instances: instancesOf(bag) })) };
}
