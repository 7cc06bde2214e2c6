import {
  activityUpTo,
  compareTerms,
  compareText,
  type Enrolment,
  FINISHED_SHARE,
  marksUpTo,
  type Offering,
  type OfferingState,
} from "../domain/offering.ts";
import { daysBetween } from "../domain/term.ts";
import type { PlacedTerm } from "./calendar.ts";
import { type Draft, settleActivity } from "./draft.ts";
import type { ExportOptions } from "./options.ts";
import { Fault, type Problems } from "./problems.ts";

const LONGEST_TERM_DAYS = 366;
/** A last event this long after all the others is more likely a typo than news. */
const LONE_EVENT_DAYS = 28;

/** Gives each offering its state and as-of day, and removes from unfinished ones whatever came later. */
export function settleOfferings(terms: PlacedTerm[], asOf: ExportOptions["asOf"], problems: Problems): Offering[] {
  const finished = new Set(terms.flatMap(({ drafts }) => drafts.filter(isFinished)));
  const open = terms.filter(({ drafts }) => drafts.some((draft) => !finished.has(draft)));

  // How far each term had got. Terms before the first unfinished one can tell us nothing.
  const reached = new Map<PlacedTerm, number | undefined>();
  for (const term of open.length === 0 ? [] : terms.slice(terms.indexOf(open[0]!))) {
    if (!open.includes(term)) reached.set(term, lastEventDays(term)[0]);
    else if (asOf === undefined) reached.set(term, dayOfLastEvent(term, problems));
    else reached.set(term, givenDay(term, open.at(-1)!, asOf, problems));
  }

  const offerings: Offering[] = [];
  for (const term of terms) {
    const day = reached.get(term);
    const laterDays = [...reached]
      .filter(([other, otherDay]) => other.start > term.start && otherDay !== undefined)
      .map(([other, otherDay]) => otherDay! + daysBetween(term.start, other.start));

    for (const draft of term.drafts) {
      const { course, lengthDays, assessments, enrolments } = draft;
      const outline = { course, term: { name: term.name, start: term.start }, lengthDays, assessments };
      if (finished.has(draft)) offerings.push({ ...outline, state: "finished", asOfDay: null, enrolments });
      else if (day === undefined) {
        const message = `Nothing in ${term.name} is dated, so the export's day is unknown. Give --as-of, or asOf.`;
        problems.error(new Fault("no-as-of", message), {}, [draft]);
      } else {
        const state = Math.max(day, ...laterDays) >= (lengthDays ?? LONGEST_TERM_DAYS) ? "ended" : "running";
        offerings.push({ ...outline, state, asOfDay: day, enrolments: cutAt(enrolments, day, state) });
      }
    }
  }
  return offerings
    .filter(({ enrolments }) => enrolments.length > 0)
    .sort((a, b) => compareTerms(a.term, b.term) || compareText(a.course, b.course));
}

function isFinished({ enrolments }: Draft): boolean {
  const stayed = enrolments.filter(({ outcome, leftDay }) => (outcome ? outcome !== "withdrawn" : leftDay === null));
  const known = stayed.filter(({ outcome }) => outcome !== null);
  return known.length > 0 && known.length / stayed.length >= FINISHED_SHARE;
}

function givenDay(term: PlacedTerm, latest: PlacedTerm, asOf: number | string, problems: Problems): number {
  if (typeof asOf === "number") return asOf + daysBetween(term.start, latest.start);
  if (term.assumed) {
    const message = `Days in ${term.name} are counted from ${term.start}, a start assumed from its name. Give termStarts if it began on another date.`;
    problems.warn(new Fault("assumed-start", message));
  }
  return daysBetween(term.start, asOf);
}

function dayOfLastEvent(term: PlacedTerm, problems: Problems): number | undefined {
  const [last, before] = lastEventDays(term);
  if (last !== undefined && before !== undefined && last - before > LONE_EVENT_DAYS) {
    const message = `${term.name} is read as of day ${last}, its last event, but nothing else happens after day ${before}. If that day is a typo, correct it or give --as-of.`;
    problems.warn(new Fault("lone-last-event", message));
  }
  return last;
}

/** The last two days on which anything happened, latest first. */
function lastEventDays({ drafts }: PlacedTerm): number[] {
  const days = new Set<number | null>();
  for (const { enrolments } of drafts) {
    for (const { registeredDay, leftDay, marks, activity } of enrolments) {
      days.add(registeredDay).add(leftDay);
      for (const { submittedDay } of marks) days.add(submittedDay);
      for (const day of activity?.days.slice(-2) ?? []) days.add(day);
    }
  }
  return [...days]
    .filter((day) => day !== null)
    .sort((a, b) => b - a)
    .slice(0, 2);
}

function cutAt(enrolments: Enrolment[], day: number, state: OfferingState): Enrolment[] {
  const registered = enrolments.filter(({ registeredDay }) => (registeredDay ?? day) <= day);
  for (const enrolment of registered) {
    const withdrawn = enrolment.outcome === "withdrawn";
    const leavesLater = (enrolment.leftDay ?? day) > day;
    if (leavesLater) enrolment.leftDay = null;
    else if (withdrawn && state === "running") enrolment.leftDay ??= day;
    if (state === "running" || (withdrawn && leavesLater)) {
      enrolment.outcome = null;
      enrolment.finalMark = null;
    }
    enrolment.marks = marksUpTo(enrolment.marks, day);
    enrolment.activity = activityUpTo(enrolment.activity, day);
  }
  settleActivity(registered);
  return registered;
}
