/** Where an offering stands in the calendar. */
import { addDays, CURRENT_TERM, dateOf, daysBetween, type Span, spanFromName, termKey } from "../domain/term.ts";
import type { CalendarPart, Snapshot } from "../ingest/parts.ts";

/** For a term whose start is given and whose name says nothing. */
const HALF_A_YEAR = { closingDay: 84, lengthDays: 182 };
/** Examinations and their marking. */
const CLOSING_DAYS = 21;

export type Calendar = Span & { startGiven: boolean; endGiven: boolean };

/** Later parts correct earlier ones. Null for `current`, and undefined for a term that nothing places. */
export function calendarOf(term: string, parts: CalendarPart[]): Calendar | null | undefined {
  const named = spanFromName(term);
  const given = parts.findLast(({ start }) => start !== null)?.start;
  const start = given ?? named?.start;
  if (start === undefined) return termKey(term) === CURRENT_TERM ? null : undefined;

  const end = parts.findLast(({ end }) => end !== null && end > start)?.end;
  const lengthDays = end ? daysBetween(start, end) + 1 : null;
  const days = lengthDays ? { lengthDays, closingDay: lengthDays - CLOSING_DAYS } : (named ?? HALF_A_YEAR);
  return { ...days, start, startGiven: given !== undefined, endGiven: lengthDays !== null };
}

export function lastDayOf({ start, lengthDays }: Calendar): string {
  return addDays(start, lengthDays - 1);
}

/** The date that a snapshot describes. */
export function dateIn({ givenDay, asOf }: Snapshot, calendar: Calendar | null): string {
  return givenDay !== null && calendar !== null ? addDays(calendar.start, givenDay) : dateOf(asOf);
}

/** A start that is assumed from a name may be weeks out, which is too far to say what is overdue. */
export function dayIn(snapshot: Snapshot, calendar: Calendar | null): number | null {
  return snapshot.givenDay ?? (calendar?.startGiven ? daysBetween(calendar.start, dateOf(snapshot.asOf)) : null);
}

/** Whether the term was over when this was exported. Today's date plays no part. */
export function isOver(snapshot: Snapshot, calendar: Calendar | null): boolean {
  if (calendar === null) return false;
  const { start, closingDay, lengthDays, endGiven } = calendar;
  if (snapshot.givenDay !== null) return endGiven && snapshot.givenDay >= lengthDays;
  if (termKey(snapshot.term) === CURRENT_TERM && !endGiven) return false;

  const dayOf = (instant: string): number => daysBetween(start, dateOf(instant));
  const day = dayOf(snapshot.asOf);
  if (Math.max(day, dayOf(snapshot.laterTermsReached ?? start)) >= lengthDays) return true;
  // A final gradebook is often taken in the term's last days. That it came after the end is what tells it apart.
  return snapshot.asOfFrom === "file" && day >= closingDay && dayOf(snapshot.receivedAt) >= lengthDays;
}
