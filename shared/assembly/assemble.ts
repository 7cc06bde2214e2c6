/** One offering from everything that has been uploaded about it. The order of the parts changes nothing. */
import type { Offering, OfferingName, OfferingState } from "../domain/offering.ts";
import { CURRENT_TERM, termKey } from "../domain/term.ts";
import { unplacedTerm } from "../ingest/calendar.ts";
import type { Snapshot } from "../ingest/parts.ts";
import type { OutcomeMatch } from "../ingest/reading.ts";
import { columnsOf } from "./columns.ts";
import { type Clock, dayOn, enrolmentsOf } from "./enrolments.ts";
import { type Evidence, type Finding, finding, ofKind } from "./evidence.ts";
import { historyOf } from "./history.ts";
import { membersOf } from "./members.ts";
import { matchOf, outcomesKnown, poorMatchMessage } from "./outcomes.ts";
import { withoutPlaceholders } from "./placeholders.ts";
import { type Calendar, calendarOf, dateIn, dayIn, isOver, lastDayOf } from "./timing.ts";
import { lastOf } from "./week.ts";

export type Assembly = {
  name: OfferingName;
  /** Null when a finding says why there can be none. */
  made: { offering: Offering; upload: string; dataAsOf: string } | null;
  /** The term's last day, if the offering's own files say that it is running. */
  runsUntil: string | null;
  match: OutcomeMatch | null;
  findings: Finding[];
};

/**
 * `parts` are those of every scope over the offering, and hold at least one gradebook. It is `overtaken` if another upload
 * shows a later term past this one's end.
 */
export function assemble(parts: Evidence[], overtaken = false): Assembly {
  const snapshots = ofKind(parts, "gradebook");
  // Later spellings of the names land on the first.
  const name = { course: snapshots[0]!.course, term: snapshots[0]!.term };
  const calendar = calendarOf(name.term, ofKind(parts, "calendar"));
  if (calendar === undefined) {
    const { rule, message } = unplacedTerm(name.term);
    return { name, made: null, runsUntil: null, match: null, findings: [finding(rule, message, snapshots, "error")] };
  }

  const cleared = snapshots.map(withoutPlaceholders);
  const { weeks, findings } = historyOf(cleared.map(({ file }) => file));
  findings.push(...cleared.flatMap((each) => (weeks.at(-1)!.files.includes(each.file) ? each.findings : [])));
  const latest = lastOf(weeks.at(-1)!);
  const dates = weeks.map((week) => dateIn(lastOf(week), calendar));
  const numbered = latest.idColumn === null;
  const frozen = latest.asOfFrom === "option" && (latest.givenDay === null || calendar !== null);

  const extract = ofKind(parts, "outcomes");
  const people = numbered ? [] : ofKind(parts, "roster", "outcomes");
  const members = membersOf({ weeks, dates, people, frozen, keepsResults: termKey(name.term) !== CURRENT_TERM });
  const known = outcomesKnown(members, extract);
  const seemsRunning = known === "none" && !isOver(latest, calendar);
  const state = known === "all" ? "finished" : seemsRunning && !overtaken ? "running" : "ended";
  const clock = clockOf(state, latest, calendar, frozen ? dates.at(-1)! : null);

  // A file that names no term is about the one that is running.
  const ownTerm = parts.filter(({ term }) => term !== null || state === "running");
  const activity = numbered ? [] : ofKind(ownTerm, "activity");
  const { columns, findings: unmatched, ...order } = columnsOf(weeks, dates, ofKind(ownTerm, "schedule"));
  const offering: Offering = {
    course: name.course,
    term: { name: name.term, start: termKey(name.term) === CURRENT_TERM ? null : calendar!.start },
    lengthDays: clock.start === null ? null : usualLength(calendar!),
    state,
    asOfDay: clock.asOfDay,
    assessments: columns.map(({ dueDate, filling, ...column }) => ({
      ...column,
      dueDay: dayOn(dueDate, clock),
      ...(state === "running" && filling !== undefined && { filling }),
    })),
    ...order,
    recordsSubmissions: latest.recordsSubmissions,
    ...(numbered && { numbered }),
    enrolments: enrolmentsOf(members, columns, activity, clock),
  };

  const match = extract.length > 0 ? matchOf(name, members, extract, state === "finished") : null;
  findings.push(...unmatched);
  if (match !== null && known === "some") {
    findings.push(finding("poor-match", poorMatchMessage(match, numbered), [...extract.toReversed(), latest]));
  } else if (state === "ended") findings.push(finding("ended", endedMessage(name.term, calendar), [latest]));
  if (activity.length > 0 && clock.start === null) findings.push(finding("no-calendar", NO_CALENDAR, activity));

  const described = latest.givenDay !== null && calendar ? new Date(dates.at(-1)!).toISOString() : latest.asOf;
  // Data cannot be newer than its upload, whatever start its term was given.
  const dataAsOf = latest.asOfFrom === "option" && described > latest.receivedAt ? latest.receivedAt : described;
  const runsUntil = seemsRunning && calendar ? lastDayOf(calendar) : null;
  return { name, made: { offering, upload: latest.upload, dataAsOf }, runsUntil, match, findings };
}

const NO_CALENDAR = "Activity is counted by days of the term, so it waits for the term's start. Give termStarts.";

function clockOf(state: OfferingState, latest: Snapshot, calendar: Calendar | null, cutOff: string | null): Clock {
  if (state === "finished") return { state, start: calendar?.start ?? null, asOfDay: null, cutOff: null };
  const asOfDay = dayIn(latest, calendar);
  return { state, start: asOfDay === null ? null : (calendar?.start ?? null), asOfDay, cutOff };
}

/** An assumed end is the latest that is likely, and most terms stop well before it. */
function usualLength({ endGiven, closingDay, lengthDays }: Calendar): number {
  return endGiven ? lengthDays : Math.round((closingDay + lengthDays) / 2);
}

function endedMessage(term: string, calendar: Calendar | null): string {
  const over = `${term} is taken to be over, so it is not scored. It is trained on once its outcomes arrive.`;
  if (calendar === null || calendar.endGiven) return over;
  return `${over} If it runs past ${lastDayOf(calendar)}, give termEnds or a calendar.`;
}
