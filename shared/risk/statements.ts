import type { Bag } from "../bags/bags.ts";
import type { Mark } from "../domain/offering.ts";
import { mean } from "../stats/summary.ts";
import { engagementOf, MONTH } from "./activity.ts";
import type { ClassProfile } from "./class-profile.ts";
import type { Topic } from "./columns.ts";
import { countBelow, fractionOf, type ItemProfile } from "./item-profile.ts";

/** Each assessment's part in a student's log-odds, from a model that can tell. */
export type ItemEffects = Float64Array | undefined;

/** Something true of this student that an adviser could say to them, or null. */
type Statement = (bag: Bag, profile: ClassProfile, effects: ItemEffects) => string | null;

/** Nothing is said of `setting`, which is no fact about the student. */
export const CONCERNS: Partial<Record<Topic, Statement>> = {
  missing: missingWork,
  marks: (bag, profile, effects) => notableMark(bag, profile, effects, -1),
  grade: (bag, profile, effects) => notableAverage(bag, profile, -1) ?? notableMark(bag, profile, effects, -1),
  timing: (bag, profile) => lateWork(bag, profile) ?? lastMinuteWork(bag, profile),
  activity: lowActivity,
  attempts: ({ previousAttempts: times }) =>
    times ? `Has taken this course ${["once", "twice"][times - 1] ?? `${times} times`} before` : null,
  workload: ({ credits }, profile) =>
    credits !== null && credits > 1.1 * profile.credits.mean
      ? `Is studying ${credits} credits at once, against a class average of ${Math.round(profile.credits.mean)}`
      : null,
  preparation: ({ education }, profile) =>
    education !== null && education < profile.education.mean
      ? "Started with fewer formal qualifications than the class average"
      : null,
  registration: ({ registeredDay: day }) =>
    day !== null && day > 0 ? `Registered ${count(day, "day")} after the course started` : null,
};

export const STRENGTHS: Partial<Record<Topic, Statement>> = {
  missing: completeWork,
  marks: (bag, profile, effects) => notableMark(bag, profile, effects, 1),
  grade: (bag, profile, effects) => notableAverage(bag, profile, 1) ?? notableMark(bag, profile, effects, 1),
  timing: earlyWork,
  activity: (bag, profile) => notableActivity(bag, profile, 1),
};

/** For a student at risk of whom no topic has anything to say. */
export const SLIGHT_CONCERN: Statement = (bag, profile) => weakestMark(bag, profile) ?? workOnDueDay(bag, profile);

/** Differences from the class smaller than this share of the maximum are not worth remarking on. */
const LEAST_DIFFERENCE = 0.02;
/** Nor is coming after less than this share of the class. */
const LEAST_SHARE_EARLIER = 0.65;
/** As a share of the maximum: a mark below this is worth mentioning even if the class did no better. */
const WEAK_MARK = 0.6;
/** In a smaller class, an average would give away classmates' marks. */
const FEWEST_FOR_AN_AVERAGE = 5;

/** The items that the class has reached and for which this student has nothing, not even an excuse. */
export function missedBy({ instances }: Bag, { items }: ClassProfile): ItemProfile[] {
  let next = 0;
  return items.filter((item, index) => {
    if (instances[next]?.assessment !== index) return item.reached;
    next++;
    return false;
  });
}

/** Only a record of submissions proves that a blank is work not handed in, rather than work not yet marked. */
function missingWork(bag: Bag, profile: ClassProfile, effects: ItemEffects): string | null {
  const missed = missedBy(bag, profile);
  if (missed.length === 0) return null;
  const gravityOf = (item: ItemProfile): number =>
    effects?.[profile.items.indexOf(item)] ?? item.handedIn * item.trust * item.weight;
  const { assessment, handedIn } = missed.reduce((a, b) => (gravityOf(b) >= gravityOf(a) ? b : a));
  const share = `${percentAtLeast(handedIn)} of the class`;
  const others =
    missed.length > 1 ? `, and has nothing recorded for ${count(missed.length - 1, "other assessment")}` : "";
  return profile.recordsSubmissions
    ? `Did not hand in ${assessment.name}, which ${share} did${others}`
    : `Has no mark recorded for ${assessment.name}, unlike ${share}${others}`;
}

function completeWork(bag: Bag, profile: ClassProfile): string | null {
  const done = bag.instances.filter((mark) => mark.status !== "excused" && profile.items[mark.assessment]!.reached);
  if (done.length === 0 || missedBy(bag, profile).length > 0) return null;
  const { name } = profile.items[done[0]!.assessment]!.assessment;
  return `Is up to date with the class, having done ${done.length === 1 ? name : `${done.length} assessments`}`;
}

type Found = { mark: Mark; item: ItemProfile; value: number };

/** The instance with the highest value above 0. */
function mostOf(
  { instances }: Bag,
  { items }: ClassProfile,
  valueIn: (mark: Mark, item: ItemProfile) => number,
): Found | null {
  let best: Found | null = null;
  for (const mark of instances) {
    const item = items[mark.assessment]!;
    const value = valueIn(mark, item);
    if (value > (best?.value ?? 0)) best = { mark, item, value };
  }
  return best;
}

function notableMark(bag: Bag, profile: ClassProfile, effects: ItemEffects, sign: number): string | null {
  const found = mostOf(bag, profile, (mark, item) => {
    const difference = sign * (fractionOf(mark, item) - item.marks.mean);
    if (!(difference >= LEAST_DIFFERENCE)) return 0;
    return effects ? Math.exp(-sign * effects[mark.assessment]!) : difference * Math.sqrt(item.weight + 0.02);
  });
  if (!found) return null;
  const { marks, outOf } = found.item;
  if (marks.count < FEWEST_FOR_AN_AVERAGE) return scored(found);
  return `${scored(found)}, against a class average of ${Number((marks.mean * outOf).toPrecision(3))}`;
}

function weakestMark(bag: Bag, profile: ClassProfile): string | null {
  const found = mostOf(bag, profile, (mark, item) => WEAK_MARK - fractionOf(mark, item));
  return found && scored(found);
}

function scored({ mark, item: { assessment } }: Found): string {
  const maximum = assessment.max ? ` out of ${assessment.max}` : "";
  return `Scored ${Number(mark.score!.toFixed(2))}${maximum} on ${assessment.name}`;
}

function notableAverage(bag: Bag, { items }: ClassProfile, sign: number): string | null {
  const marked = bag.instances.filter((mark) => mark.score !== null);
  const isComparable = ({ assessment, marks }: ItemProfile): boolean =>
    Boolean(assessment.max) && marks.count >= FEWEST_FOR_AN_AVERAGE;
  if (marked.length < 2 || !marked.every((mark) => isComparable(items[mark.assessment]!))) return null;
  const own = mean(marked.map((mark) => fractionOf(mark, items[mark.assessment]!)));
  const usual = mean(marked.map((mark) => items[mark.assessment]!.marks.mean));
  if (sign * (own - usual) < LEAST_DIFFERENCE) return null;
  return `Averages ${percent(own)} over ${marked.length} marks, against ${percent(usual)} for the class on the same work`;
}

/** NaN for a quiz too, whose date often says when it was marked. */
function daysBehindClass({ submittedDay, banked, status }: Mark, item: ItemProfile): number {
  if (submittedDay === null || banked || status === "excused" || item.assessment.kind === "quiz") return Number.NaN;
  return submittedDay - item.usualDay;
}

/** Late means after both the deadline and the class's usual day. */
function lateWork(bag: Bag, profile: ClassProfile): string | null {
  const found = mostOf(bag, profile, (mark, item) =>
    daysBehindClass(mark, item) > 0 ? mark.submittedDay! - (item.assessment.dueDay ?? Number.NaN) : 0,
  );
  return found && `Was ${count(found.value, "day")} late in handing in ${found.item.assessment.name}`;
}

function lastMinuteWork(bag: Bag, profile: ClassProfile): string | null {
  const found = mostOf(bag, profile, (mark, item) =>
    daysBehindClass(mark, item) >= 0 ? countBelow(item.days, mark.submittedDay!) / profile.size : 0,
  );
  if (!found || found.value < LEAST_SHARE_EARLIER) return null;
  return `Handed in ${found.item.assessment.name} later than ${percentAtLeast(found.value)} of the class`;
}

function workOnDueDay(bag: Bag, profile: ClassProfile): string | null {
  const found = mostOf(bag, profile, (mark, item) =>
    daysBehindClass(mark, item) >= 0 && mark.submittedDay === item.assessment.dueDay ? item.weight : 0,
  );
  return found && `Left ${found.item.assessment.name} until the day it was due`;
}

function earlyWork(bag: Bag, profile: ClassProfile): string | null {
  const found = mostOf(bag, profile, (mark, item) =>
    daysBehindClass(mark, item) < 0 ? (item.assessment.dueDay ?? Number.NaN) - mark.submittedDay! : 0,
  );
  return found && `Was ${count(found.value, "day")} early in handing in ${found.item.assessment.name}`;
}

function lowActivity(bag: Bag, profile: ClassProfile): string | null {
  if (!bag.activity || !profile.activity) return null;
  const { daysAway } = engagementOf(bag.activity, profile.day);
  if (Number.isNaN(daysAway)) return "Has no activity recorded on the course site";
  if (daysAway >= 7) return `Was last active on the course site ${daysAway} days ago`;
  return notableActivity(bag, profile, -1);
}

function notableActivity({ activity }: Bag, profile: ClassProfile, sign: number): string | null {
  if (!activity || !profile.activity) return null;
  const { activeDays } = engagementOf(activity, profile.day);
  const usual = Math.round(profile.activity.activeDays.mean);
  if (sign * (activeDays - usual) <= 0) return null;
  return `Was active on the course site on ${activeDays} of the last ${MONTH} days, against a class average of ${usual}`;
}

function count(amount: number, noun: string): string {
  return `${amount} ${noun}${amount === 1 ? "" : "s"}`;
}

export function percent(fraction: number): string {
  return `${Math.round(100 * fraction)}%`;
}

/** Rounded down, so that it never claims the whole class. */
function percentAtLeast(fraction: number): string {
  return `${Math.floor(100 * fraction + 1e-9)}%`;
}
