import type { Activity, Assessment, Enrolment, Mark, OfferingName } from "../domain/offering.ts";
import { LIMITS } from "./limits.ts";

const MOST_SHARED_MARKS = 1_000_000;

/** What a reader makes of an offering, before it has a place in the calendar, a state or an as-of day. */
export type Draft = OfferingName & { lengthDays: number | null; assessments: Assessment[]; enrolments: Enrolment[] };

/** Makes dated marks. Millions of them have only thousands of values, so equal ones share an object. */
export function sharedMarks(): (assessment: number, score: number | null, day: number, banked: boolean) => Mark {
  const known = new Map<number, Mark>();
  return (assessment, score, submittedDay, banked) => {
    const key =
      ((assessment * (2 * LIMITS.days + 1) + submittedDay) * 128 + Math.floor(score ?? 127)) * 2 + Number(banked);
    const alike = known.get(key);
    if (alike?.score === score) return alike;
    const mark: Mark = { assessment, status: score === null ? "pending" : "scored", score, submittedDay, banked };
    if (known.size < MOST_SHARED_MARKS) known.set(key, mark);
    return mark;
  };
}

export function addClicks(enrolment: Enrolment, day: number, clicks: number): void {
  enrolment.activity ??= noClicks();
  addDay(enrolment.activity, day, clicks);
}

/** Adds to a day's clicks, keeping days in order. Clicks mostly come in order, so the search starts from the end. */
export function addDay({ days, clicks: totals }: Activity, day: number, clicks: number): void {
  if (clicks === 0) return;
  let at = days.length;
  while (at > 0 && days[at - 1]! > day) at--;
  if (at > 0 && days[at - 1] === day) totals[at - 1]! += clicks;
  else if (at === days.length) {
    days.push(day);
    totals.push(clicks);
  } else {
    days.splice(at, 0, day);
    totals.splice(at, 0, clicks);
  }
}

/** A student with no clicks is inactive only if someone in the class has some. Otherwise activity is unknown. */
export function settleActivity(enrolments: Enrolment[]): void {
  const recorded = enrolments.some(({ activity }) => activity !== null && activity.days.length > 0);
  for (const enrolment of enrolments) enrolment.activity = recorded ? (enrolment.activity ?? noClicks()) : null;
}

function noClicks(): Activity {
  return { days: [], clicks: [] };
}
