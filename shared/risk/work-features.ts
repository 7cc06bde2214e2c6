/** Columns about whether and when work was handed in, whatever its marks. */
import { type ClassProfile, newestAssignmentOf } from "./class-profile.ts";
import { COLUMN } from "./columns.ts";
import type { Writer } from "./features.ts";
import { type ItemProfile, submissionsBefore } from "./item-profile.ts";

/** Most late work arrives within about this many days. */
const GRACE_DAYS = 7;

/** A lapse is a blank, weighed by how surprising it is: the more of the class has the item, the more it counts. */
export function missingWriter(profile: ClassProfile): Writer {
  const { items, recent, day } = profile;
  const newest = newestAssignmentOf(profile);
  const lapseOf = items.map(({ handedIn, trust }) => -trust * Math.log(1 - 0.98 * handedIn));
  const missOf = items.map((item) => (item.reached ? item.trust * pastGrace(item, day) : 0));
  const EXCUSED = 2;
  const has = new Uint8Array(items.length);
  return (row, { instances }) => {
    has.fill(0);
    let done = 0;
    let banked = 0;
    let pending = 0;
    let ahead = 0;
    for (const mark of instances) {
      has[mark.assessment] = mark.status === "excused" ? EXCUSED : 1;
      if (mark.status === "excused") continue;
      const item = items[mark.assessment]!;
      done++;
      if (mark.status === "pending") pending++;
      if (mark.banked) banked++;
      else if (!item.reached) ahead += 1 - item.handedIn;
    }
    let expected = 0;
    let missed = 0;
    let assignmentLapses = 0;
    let recentLapses = 0;
    let mostCommonBlank = 0;
    for (let index = 0; index < items.length; index++) {
      const item = items[index]!;
      if (has[index] === 1 && item.reached) expected++;
      if (has[index] !== 0) continue;
      if (item.reached) expected += item.trust;
      missed += missOf[index]!;
      recentLapses += lapseOf[index]! * item.recency;
      if (item.assessment.kind !== "quiz") assignmentLapses += lapseOf[index]!;
      mostCommonBlank = Math.max(mostCommonBlank, item.handedIn * item.trust);
    }
    let inARow = 0;
    for (let age = 0; age < recent.length && has[recent[age]!] !== 1; age++) {
      if (has[recent[age]!] !== EXCUSED) inARow += items[recent[age]!]!.trust;
    }
    row[COLUMN.bankedShare] = banked / Math.max(1, done);
    row[COLUMN.missedShare] = missed / (expected + 1);
    row[COLUMN.missedInARow] = inARow;
    row[COLUMN.nothingDone] = done === 0 ? mostCommonBlank : 0;
    row[COLUMN.newestMissing] =
      newest === undefined || has[newest] ? 0 : items[newest]!.handedIn * items[newest]!.trust;
    row[COLUMN.assignmentLapses] = assignmentLapses;
    row[COLUMN.recentLapses] = recentLapses;
    row[COLUMN.workAhead] = saturated(ahead, 1);
    row[COLUMN.pendingCount] = pending;
  };
}

/** A place in the queue is the share of the class that handed an item in earlier, less the mean of that share. */
export function timingWriter(profile: ClassProfile): Writer {
  const { items, day, size } = profile;
  if (!items.some((item) => item.dated)) return () => {};
  const newestAssignment = newestAssignmentOf(profile);
  const lateAfter = items.map(({ assessment: { dueDay }, usualDay }) => Math.max(dueDay ?? usualDay, usualDay));
  return (row, { instances }) => {
    let count = 0;
    let lateness = 0;
    let earliness = 0;
    let places = 0;
    let newestPlace = 0;
    let lastDay = Number.NaN;
    for (const { assessment, submittedDay, banked, status } of instances) {
      if (submittedDay === null || banked || status === "excused") continue;
      if (!(submittedDay < lastDay)) lastDay = submittedDay;
      const item = items[assessment]!;
      // A quiz's date often says when it was marked rather than when it was done.
      if (item.assessment.kind === "quiz" || !item.dated) continue;
      const place = (submissionsBefore(item, submittedDay) - item.days.length / 2) / size;
      count++;
      places += place;
      lateness += saturated(submittedDay - lateAfter[assessment]!, 5);
      earliness += saturated((item.assessment.dueDay ?? item.usualDay) - submittedDay, 3);
      if (assessment === newestAssignment) newestPlace = place;
    }
    row[COLUMN.daysSinceWork] = day - lastDay;
    row[COLUMN.lateness] = lateness / (count + 1);
    row[COLUMN.earliness] = earliness / (count + 1);
    row[COLUMN.placeInQueue] = places / (count + 1);
    row[COLUMN.newestPlaceInQueue] = newestPlace;
  };
}

/** From near 0 on the due day to 1 once late work has stopped arriving. */
function pastGrace({ assessment: { dueDay } }: ItemProfile, day: number): number {
  return dueDay === null || Number.isNaN(day) ? 1 : 1 - Math.exp((dueDay - day - 1) / GRACE_DAYS);
}

/** 0 for anything not above 0, a half at `half`, and never 1: each further unit counts for less. */
function saturated(amount: number, half: number): number {
  return amount > 0 ? amount / (amount + half) : 0;
}
