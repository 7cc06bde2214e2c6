import type { Bag } from "../bags/bags.ts";
import type { Activity } from "../domain/offering.ts";
import { Tally } from "../stats/summary.ts";

/** A student's use of the course site up to a day. Volumes are logarithms, since clicks span orders of magnitude. */
export type Engagement = {
  weekVolume: number;
  monthVolume: number;
  totalVolume: number;
  /** Out of the last MONTH days. */
  activeDays: number;
  /** NaN for a student who has never been active. */
  daysAway: number;
};

export type ClassActivity = Record<keyof Engagement, Tally>;

export const MONTH = 28;

export function engagementOf({ days, clicks }: Activity, day: number): Engagement {
  let [week, month, total, activeDays] = [0, 0, 0, 0];
  for (let index = 0; index < days.length; index++) {
    const age = day - days[index]!;
    total += clicks[index]!;
    if (age >= MONTH) continue;
    month += clicks[index]!;
    activeDays++;
    if (age < 7) week += clicks[index]!;
  }
  return {
    weekVolume: Math.log1p(week),
    monthVolume: Math.log1p(month),
    totalVolume: Math.log1p(total),
    activeDays,
    daysAway: day - (days.at(-1) ?? Number.NaN),
  };
}

/** Null with no known day, and until someone in the class has been active: before that, silence says nothing. */
export function profileActivity(bags: Bag[], day: number): ClassActivity | null {
  if (Number.isNaN(day) || !bags.some((bag) => bag.activity?.days.length)) return null;
  const usual = {
    weekVolume: new Tally(),
    monthVolume: new Tally(),
    totalVolume: new Tally(),
    activeDays: new Tally(),
    daysAway: new Tally(),
  };
  const measures = Object.keys(usual) as (keyof Engagement)[];
  for (const { activity } of bags) {
    if (activity === null) continue;
    const engagement = engagementOf(activity, day);
    for (const name of measures) usual[name].add(engagement[name]);
  }
  return usual;
}
