/** Everyone who has been in an offering, with all that its gradebooks, rosters and outcomes say about them. */
import { compareText, PROTECTED_ATTRIBUTES } from "../domain/offering.ts";
import { dateOf } from "../domain/term.ts";
import type { PeoplePart, Person } from "../ingest/parts.ts";
import type { Listing, Week } from "./week.ts";

export type Member = Listing & {
  person: Person;
  hasLeft: boolean;
  /** Whether the outcomes extract lists them. */
  matched: boolean;
};

export type MemberSources = {
  weeks: Week[];
  /** The date of each week. */
  dates: string[];
  /** Rosters and outcomes, in the order received. */
  people: PeoplePart[];
  /** Whether the uploader chose the as-of date, so that nothing after it may show. */
  frozen: boolean;
  /** Whether an earlier export's final marks still hold. Under `current`, the next file may be the next term's. */
  keepsResults: boolean;
};

const DETAILS = [...PROTECTED_ATTRIBUTES, "section", "previousAttempts", "credits", "joinedDate"] as const;

/** Sorted by id. */
export function membersOf({ weeks, dates, people, frozen, keepsResults }: MemberSources): Member[] {
  const members = new Map<string, Member>();
  for (const [at, { listings }] of weeks.entries()) {
    const date = dates[at]!;
    for (const [id, member] of members) if (!listings.has(id)) leave(member, date);
    for (const [id, listing] of listings) {
      const before = members.get(id);
      const { section, joinedDate, leftDate, inactive } = listing.student;
      const result = listing.student.result ?? ((keepsResults && before?.person.result) || null);
      const person = { ...unknownPerson(id), section, joinedDate, result };
      const member = { ...listing, person, hasLeft: false, matched: false };
      if (leftDate !== null && leftDate <= date) leave(member, leftDate);
      else if (inactive) leave(member, before?.person.leftDate ?? date);
      members.set(id, member);
    }
  }

  const byFoldedId = new Map([...members].map(([id, member]) => [id.toLowerCase(), member]));
  const asOf = dates.at(-1)!;
  for (const part of people) {
    // The registrar may know of a leaving that the last gradebook is too old to show.
    const knownUpTo = frozen || asOf > part.receivedAt ? asOf : dateOf(part.receivedAt);
    for (const row of part.people) {
      const member = members.get(row.id) ?? byFoldedId.get(row.id.toLowerCase());
      if (member !== undefined) member.person = merged(member, row, part, knownUpTo);
    }
  }

  for (const member of members.values()) {
    member.hasLeft ||= member.person.leftDate !== null || member.person.result?.outcome === "withdrawn";
  }
  return [...members.values()]
    .filter(({ person }) => !frozen || (person.joinedDate ?? asOf) <= asOf)
    .sort((a, b) => compareText(a.person.id, b.person.id));
}

function leave(member: Member, date: string): void {
  if (!member.hasLeft) member.person.leftDate = date;
  member.hasLeft = true;
}

/** A later row corrects an earlier one: a blank leaves a detail as it was, but takes back a grade or a leaving. */
function merged(member: Member, row: Person, { kind, term }: PeoplePart, knownUpTo: string): Person {
  const person = { ...member.person };
  // What was true of a student in one term says nothing of another.
  for (const field of term === null ? PROTECTED_ATTRIBUTES : DETAILS) {
    if (row[field] !== null) Object.assign(person, { [field]: row[field] });
  }
  const leavesLater = row.leftDate !== null && row.leftDate > knownUpTo;
  if (row.leftDate !== null && !leavesLater) person.leftDate = row.leftDate;
  else if (!member.hasLeft && (kind === "outcomes" || !member.matched)) person.leftDate = null;

  if (kind === "outcomes") {
    member.matched = true;
    person.result = leavesLater && row.result?.outcome === "withdrawn" ? null : (row.result ?? member.student.result);
  }
  return person;
}

function unknownPerson(id: string): Person {
  const attributes = { gender: null, age: null, disability: null, deprivation: null, region: null };
  const dates = { joinedDate: null, leftDate: null };
  return { id, section: null, ...dates, result: null, previousAttempts: null, credits: null, ...attributes };
}
