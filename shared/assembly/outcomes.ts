/** Whether an offering's outcomes are in, and how well the extract matches its gradebook. */
import { FINISHED_SHARE, type OfferingName } from "../domain/offering.ts";
import type { PeoplePart } from "../ingest/parts.ts";
import type { OutcomeMatch } from "../ingest/reading.ts";
import type { Member } from "./members.ts";

/** `some` is enough to show that the term is over, and too few to train on. */
export function outcomesKnown(members: Member[], extract: PeoplePart[]): "all" | "some" | "none" {
  const stayed = members.filter(({ hasLeft }) => !hasLeft).map(({ person }) => person.result?.outcome);
  const decided = stayed.filter(isDecisive).length;
  const awaited = stayed.filter((outcome) => outcome === undefined).length;
  if (decided > 0 && decided >= FINISHED_SHARE * (decided + awaited)) return "all";
  const graded = [...rowsOf(extract).values()].filter(isDecisive).length;
  return 2 * Math.max(decided, graded) > stayed.length ? "some" : "none";
}

function isDecisive(outcome: string | undefined): boolean {
  return outcome !== undefined && outcome !== "none" && outcome !== "withdrawn";
}

function rowsOf(extract: PeoplePart[]): Map<string, string | undefined> {
  return new Map(extract.flatMap(({ people }) => people.map(({ id, result }) => [id.toLowerCase(), result?.outcome])));
}

export function matchOf(name: OfferingName, members: Member[], extract: PeoplePart[], used: boolean): OutcomeMatch {
  const matched = members.filter((member) => member.matched).length;
  return { ...name, rows: rowsOf(extract).size, students: members.length, matched, used };
}

export function poorMatchMessage({ course, term, students, matched }: OutcomeMatch, numbered: boolean): string {
  const cause = numbered
    ? "Its gradebook has no id column to match by."
    : "Check that both files use the same kind of id, with any leading zeros, and that the grades are filled in.";
  return `The outcomes match ${matched} of the ${students} students in ${course} ${term} and decide too few, so it is not trained on. ${cause}`;
}

/** The report's line for rows that no gradebook answers to. */
export function unmatched({ course, term, people }: PeoplePart): OutcomeMatch {
  return { course: course!, term: term!, rows: people.length, students: 0, matched: 0, used: false };
}
