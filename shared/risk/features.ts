import type { Bag, CohortOnDay } from "../bags/bags.ts";
import type { Matrix } from "../learners/learner.ts";
import { engagementOf } from "./activity.ts";
import { type ClassProfile, profileClass, workReached } from "./class-profile.ts";
import { COLUMN, COLUMN_NAMES } from "./columns.ts";
import { markWriter } from "./mark-features.ts";
import { missingWriter, timingWriter } from "./work-features.ts";

const WIDTH = COLUMN_NAMES.length;
/** The usual entry requirement, on the scale of `Enrolment.education`. */
const SCHOOL_LEAVING_LEVEL = 2;

/** Fills some of a row's columns. What it needs of the class is worked out once, when it is made. */
export type Writer = (row: Float32Array, bag: Bag) => void;

/** One row a bag, from the bag and its own class on that day. NaN stands for whatever cannot be known. */
export function featuresOf(cohort: CohortOnDay, bags: Bag[], profile = profileClass(cohort)): Matrix {
  const values = new Float32Array(bags.length * WIDTH);
  const setting = settingOf(cohort, profile);
  const row = new Float32Array(WIDTH);
  const [writeMarks, writeMissing, writeTiming] = [markWriter(profile), missingWriter(profile), timingWriter(profile)];
  for (let index = 0; index < bags.length; index++) {
    const bag = bags[index]!;
    row.set(setting);
    writeBackground(row, bag, profile);
    writeMarks(row, bag);
    writeMissing(row, bag);
    writeTiming(row, bag);
    writeActivity(row, bag, profile);
    values.set(row, index * WIDTH);
  }
  return { rows: bags.length, columns: WIDTH, values };
}

/** A row with what the whole class shares, and NaN elsewhere. */
function settingOf({ term }: CohortOnDay, { elapsed, items }: ClassProfile): Float32Array {
  const row = new Float32Array(WIDTH).fill(Number.NaN);
  // The root spreads out the first weeks, in which most changes.
  row[COLUMN.progress] = Math.sqrt(Math.min(1, Math.max(0, elapsed)));
  row[COLUMN.autumn] = term.start === null ? Number.NaN : Number(new Date(term.start).getUTCMonth() >= 6);
  row[COLUMN.workReached] = Number.isNaN(elapsed) ? Number.NaN : workReached(items);
  row[COLUMN.itemsReached] = Math.log1p(items.filter((item) => item.reached).length);
  return row;
}

function writeBackground(row: Float32Array, bag: Bag, profile: ClassProfile): void {
  const { previousAttempts, education, credits, registeredDay } = bag;
  if (previousAttempts !== null) row[COLUMN.previousAttempts] = previousAttempts;
  if (credits) row[COLUMN.otherCredits] = Math.log(credits / profile.leastCredits);
  // A heavy load says less about someone on a further attempt, so for them it has a second slope.
  if (credits) row[COLUMN.creditsOnRepeat] = previousAttempts ? row[COLUMN.otherCredits]! : 0;
  if (registeredDay !== null) row[COLUMN.registeredLater] = registeredDay - profile.registration.mean;
  if (education === null) return;
  row[COLUMN.educationLead] = education - profile.education.mean;
  row[COLUMN.lowEducation] = Number(education < SCHOOL_LEAVING_LEVEL);
}

function writeActivity(row: Float32Array, { activity }: Bag, { activity: usual, day }: ClassProfile): void {
  if (activity === null || usual === null) return;
  const own = engagementOf(activity, day);
  row[COLUMN.weekVolume] = own.weekVolume - usual.weekVolume.mean;
  row[COLUMN.monthVolume] = own.monthVolume - usual.monthVolume.mean;
  row[COLUMN.totalVolume] = own.totalVolume - usual.totalVolume.mean;
  row[COLUMN.activeDays] = own.activeDays - usual.activeDays.mean;
  // Never having come counts as the longest absence, since NaN would say that the offering has no clicks.
  row[COLUMN.daysAway] = Math.log1p(Number.isNaN(own.daysAway) ? 365 : own.daysAway);
  row[COLUMN.activityTrend] = row[COLUMN.monthVolume]! - row[COLUMN.totalVolume]!;
}
