/** Members as the canonical model has them, with dates turned into days. */
import type { Enrolment, Mark, OfferingState } from "../domain/offering.ts";
import { daysBetween } from "../domain/term.ts";
import { addClicks, settleActivity } from "../ingest/draft.ts";
import { LIMITS } from "../ingest/limits.ts";
import type { ActivityPart } from "../ingest/parts.ts";
import type { Column } from "./columns.ts";
import type { Member } from "./members.ts";

export type Clock = {
  state: OfferingState;
  /** Day 0. Null where days cannot be counted. */
  start: string | null;
  asOfDay: number | null;
  /** Marks dated after this are left out. */
  cutOff: string | null;
};

export function dayOn(date: string | null, { start }: Clock): number | null {
  if (date === null || start === null) return null;
  return Math.max(-LIMITS.days, Math.min(LIMITS.days, daysBetween(start, date)));
}

export function enrolmentsOf(
  members: Member[],
  columns: Column[],
  activity: ActivityPart[],
  clock: Clock,
): Enrolment[] {
  const position = new Map(columns.map(({ id }, at) => [id, at]));
  const enrolments = members.map((member) => enrolmentOf(member, marksOf(member, position, clock), clock));
  addActivity(enrolments, activity, clock);
  return enrolments;
}

/** What a file shows had happened by its as-of, whatever time zone dated it. */
function pastDay(date: string | null, clock: Clock): number | null {
  const day = dayOn(date, clock);
  return day === null ? null : Math.min(day, clock.asOfDay ?? day);
}

function enrolmentOf({ person, hasLeft }: Member, marks: Mark[], clock: Clock): Enrolment {
  const { gender, age, disability, deprivation, region, result } = person;
  const isRunning = clock.state === "running";
  const leftDay = hasLeft ? (pastDay(person.leftDate, clock) ?? (isRunning ? clock.asOfDay : null)) : null;
  const outcome = result === null || result.outcome === "none" ? null : result.outcome;
  const leftUndated = hasLeft && leftDay === null ? "withdrawn" : null;
  return {
    studentId: person.id,
    registeredDay: pastDay(person.joinedDate, clock),
    leftDay,
    outcome: isRunning ? leftUndated : outcome,
    finalMark: isRunning ? null : (result?.finalMark ?? null),
    previousAttempts: person.previousAttempts,
    credits: person.credits,
    education: null,
    attributes: { gender, age, disability, deprivation, region },
    section: person.section ?? undefined,
    marks,
    activity: null,
  };
}

function marksOf({ student, columns }: Member, position: Map<string, number>, clock: Clock): Mark[] {
  const marks: Mark[] = [];
  for (const { assessment: own, status, score, submittedDate } of student.marks) {
    const assessment = position.get(columns[own]!.id);
    if (assessment === undefined || (clock.cutOff !== null && (submittedDate ?? "") > clock.cutOff)) continue;
    marks.push({ assessment, status, score, submittedDay: pastDay(submittedDate, clock), banked: false });
  }
  return marks.sort((a, b) => a.assessment - b.assessment);
}

/** Weekly files overlap, so a later one's count for a day replaces an earlier one's. */
function addActivity(enrolments: Enrolment[], parts: ActivityPart[], clock: Clock): void {
  if (clock.start === null || parts.length === 0) return;
  const clicks = new Map(enrolments.map(({ studentId }) => [studentId.toLowerCase(), {} as Record<string, number>]));
  for (const { id, clicksByDate } of parts.flatMap(({ students }) => students)) {
    Object.assign(clicks.get(id.toLowerCase()) ?? {}, clicksByDate);
  }
  for (const enrolment of enrolments) {
    for (const [date, count] of Object.entries(clicks.get(enrolment.studentId.toLowerCase())!)) {
      const day = dayOn(date, clock)!;
      if (day <= (clock.asOfDay ?? day)) addClicks(enrolment, day, count);
    }
  }
  settleActivity(enrolments);
}
