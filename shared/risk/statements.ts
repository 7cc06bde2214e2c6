import type { Bag } from "../bags/bags.ts";
import type { Mark } from "../domain/offering.ts";
import { engagementOf, MONTH } from "./activity.ts";
import { type ClassProfile, currentGrade, fractionOf, type ItemProfile } from "./class-profile.ts";
import type { Topic } from "./columns.ts";

/** Something true of this student that an adviser could say to them, or null. */
type Statement = (bag: Bag, profile: ClassProfile) => string | null;

/** Nothing is said of `setting`, which is no fact about the student. */
export const CONCERNS: Partial<Record<Topic, Statement>> = {
  missing: missingWork,
  marks: (bag, profile) => notableMark(bag, profile, -1),
  grade: (bag, profile) => notableGrade(bag, profile, -1),
  timing: lateWork,
  activity: lowActivity,
  attempts: ({ previousAttempts: times }) =>
    times ? `Has taken this course ${times === 1 ? "once" : `${times} times`} before` : null,
  workload: ({ credits }, profile) =>
    credits !== null && credits > 1.1 * profile.credits.mean
      ? `Is studying ${credits} credits at once, against a class average of ${Math.round(profile.credits.mean)}`
      : null,
  preparation: ({ education }, profile) =>
    education !== null && education < profile.education.mean - 0.25
      ? "Started with fewer formal qualifications than the class average"
      : null,
  registration: ({ registeredDay: day }) =>
    day !== null && day > 0 ? `Registered ${count(day, "day")} after the course started` : null,
};

export const STRENGTHS: Partial<Record<Topic, Statement>> = {
  missing: completeWork,
  marks: (bag, profile) => notableMark(bag, profile, 1),
  grade: (bag, profile) => notableGrade(bag, profile, 1),
  timing: earlyWork,
  activity: (bag, profile) => notableActivity(bag, profile, 1),
};

/** Differences from the class smaller than this share of the maximum are not worth remarking on. */
const LEAST_DIFFERENCE = 0.02;

function missedBy({ instances }: Bag, { items }: ClassProfile): ItemProfile[] {
  return items.filter((item, index) => item.reached && !instances.some((mark) => mark.assessment === index));
}

/** Only dated submissions prove that a blank is work not handed in, rather than work not yet marked. */
function missingWork(bag: Bag, profile: ClassProfile): string | null {
  const missed = missedBy(bag, profile);
  if (missed.length === 0) return null;
  const { assessment, handedIn, dated } = missed.reduce((a, b) =>
    b.handedIn * b.weight >= a.handedIn * a.weight ? b : a,
  );
  // Rounded down, so that it never claims the whole class.
  const share = `${Math.floor(100 * handedIn + 1e-9)}% of the class`;
  const others =
    missed.length > 1 ? `, and has nothing recorded for ${count(missed.length - 1, "other assessment")}` : "";
  return dated
    ? `Did not hand in ${assessment.name}, which ${share} did${others}`
    : `Has no mark recorded for ${assessment.name}, unlike ${share}${others}`;
}

function completeWork(bag: Bag, profile: ClassProfile): string | null {
  const done = bag.instances.filter((mark) => mark.status !== "excused" && profile.items[mark.assessment]!.reached);
  if (done.length === 0 || missedBy(bag, profile).length > 0) return null;
  return done.length === 1
    ? `Has done ${profile.items[done[0]!.assessment]!.assessment.name}, and is missing nothing so far`
    : `Has done ${done.length} assessments, and is missing nothing so far`;
}

/** The instance with the highest value above 0. */
function mostOf({ instances }: Bag, { items }: ClassProfile, valueIn: (mark: Mark, item: ItemProfile) => number) {
  let best: { mark: Mark; item: ItemProfile; value: number } | null = null;
  for (const mark of instances) {
    const item = items[mark.assessment]!;
    const value = valueIn(mark, item);
    if (value > (best?.value ?? 0)) best = { mark, item, value };
  }
  return best;
}

function notableMark(bag: Bag, profile: ClassProfile, sign: number): string | null {
  const found = mostOf(bag, profile, (mark, item) => {
    const difference = sign * (fractionOf(mark, item) - item.marks.mean);
    return difference >= LEAST_DIFFERENCE ? difference * Math.sqrt(item.weight + 0.02) : 0;
  });
  if (!found) return null;
  const { assessment, marks, outOf } = found.item;
  const maximum = assessment.max ? ` out of ${assessment.max}` : "";
  const average = Number((marks.mean * outOf).toPrecision(3));
  return `Scored ${Number(found.mark.score!.toFixed(2))}${maximum} on ${assessment.name}, against a class average of ${average}`;
}

function notableGrade(bag: Bag, profile: ClassProfile, sign: number): string | null {
  const grade = currentGrade(bag, profile.items);
  const marked = bag.instances.filter((mark) => mark.score !== null);
  const hasMaxima = marked.every((mark) => profile.items[mark.assessment]!.assessment.max);
  // With one mark or none, this would repeat what is said of that mark or of the missing work.
  if (marked.length < 2 || !hasMaxima || !(sign * (grade - profile.grades.mean) >= LEAST_DIFFERENCE)) return null;
  const caveat = missedBy(bag, profile).length > 0 ? " if missing work counts as 0" : "";
  return `Has a grade so far of ${percent(grade)}${caveat}, against a class average of ${percent(profile.grades.mean)}`;
}

function daysBehindClass({ submittedDay, banked, status }: Mark, item: ItemProfile): number {
  return submittedDay === null || banked || status === "excused" ? Number.NaN : submittedDay - item.usualDay;
}

/** Late means after both the deadline and the class's usual day. */
function lateWork(bag: Bag, profile: ClassProfile): string | null {
  const found = mostOf(bag, profile, (mark, item) =>
    daysBehindClass(mark, item) > 0 ? mark.submittedDay! - (item.assessment.dueDay ?? Number.NaN) : 0,
  );
  return found && `Handed in ${found.item.assessment.name} ${count(found.value, "day")} after it was due`;
}

function earlyWork(bag: Bag, profile: ClassProfile): string | null {
  const found = mostOf(bag, profile, (mark, item) =>
    daysBehindClass(mark, item) < 0 ? (item.assessment.dueDay ?? Number.NaN) - mark.submittedDay! : 0,
  );
  return found && `Handed in ${found.item.assessment.name} ${count(found.value, "day")} before it was due`;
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

function percent(fraction: number): string {
  return `${Math.round(100 * fraction)}%`;
}
