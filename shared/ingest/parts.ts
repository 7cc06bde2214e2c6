/**
 * What gradebooks and side files say, cut up by offering. A part means the same whatever else has been uploaded, so an
 * offering can be assembled again from any set of them.
 */
import type { Enrolment, Offering, OfferingName, Outcome, ProtectedAttributes } from "../domain/offering.ts";
import { nameKey, termKey } from "../domain/term.ts";
import type { Gradebook, GradebookStudent } from "./gradebooks/gradebook.ts";

/** The offerings that a part is about. Null is any course, or any term. */
export type Scope = { course: string | null; term: string | null };

export type Origin = { file: string; receivedAt: string };

/** `none` is a grade that is neither success nor failure, such as an audit or an incomplete. */
export type Result = { outcome: Outcome | "none"; finalMark: number | null };

export type SnapshotStudent = Omit<GradebookStudent, "final"> & { result: Result | null };

/** One class's gradebook at one time. */
export type Snapshot = OfferingName &
  Origin &
  Pick<Gradebook, "idColumn" | "recordsSubmissions" | "assessments"> & {
    kind: "gradebook";
    students: SnapshotStudent[];
    /** An ISO instant, and where it came from. */
    asOf: string;
    asOfFrom: "option" | "file" | "upload";
    /** The day of the course, where the uploader gave one. */
    givenDay: number | null;
    /** The latest date that the export shows for a later term. */
    laterTermsReached: string | null;
    /** How many students an erasure has taken out of it. */
    erased?: number;
  };

/** A row of a roster or of the outcomes extract. */
export type Person = Pick<Enrolment, "previousAttempts" | "credits"> &
  ProtectedAttributes & {
    id: string;
    section: string | null;
    joinedDate: string | null;
    leftDate: string | null;
    result: Result | null;
  };

export type ScheduleItem = { name: string; dueDate: string | null; weight: number | null; max: number | null };

/** `end` is the term's last day. */
export type CalendarPart = Scope & Origin & { kind: "calendar"; start: string | null; end: string | null };
export type PeoplePart = Scope & Origin & { kind: "roster" | "outcomes"; people: Person[] };
export type SchedulePart = Scope & Origin & { kind: "schedule"; items: ScheduleItem[] };
export type ActivityPart = Scope &
  Origin & { kind: "activity"; students: { id: string; clicksByDate: Record<string, number> }[] };

export type Part = Snapshot | CalendarPart | PeoplePart | SchedulePart | ActivityPart;

export const ANY = "*";

/** The term's key and the course's, which are the same however their names are spelt. */
export function keysOf({ course, term }: Scope): [term: string, course: string] {
  return [term === null ? ANY : termKey(term), course === null ? ANY : nameKey(course)];
}

export function scopeKey(scope: Scope): string {
  return keysOf(scope).join("\0");
}

/** Every scope whose parts bear on this offering. */
export function scopesOver({ course, term }: OfferingName): Scope[] {
  return [null, term].flatMap((anyTerm) => [null, course].map((anyCourse) => ({ course: anyCourse, term: anyTerm })));
}

/** The offerings that an export has data for. */
export function namesIn({ offerings, parts }: { offerings: Offering[]; parts: Part[] }): OfferingName[] {
  const names = [
    ...offerings.map(({ course, term }) => ({ course, term: term.name })),
    ...parts.flatMap((part) => (part.kind === "gradebook" ? { course: part.course, term: part.term } : [])),
  ];
  return [...new Map(names.map((name) => [scopeKey(name), name])).values()];
}
