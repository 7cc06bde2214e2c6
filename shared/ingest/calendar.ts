import { compareText, type Term } from "../domain/offering.ts";
import { daysBetween, startFromName, termKey } from "../domain/term.ts";
import type { Draft } from "./draft.ts";
import type { ExportOptions } from "./options.ts";
import { Fault, type Problems } from "./problems.ts";

export type PlacedTerm = Term & {
  start: string;
  /** The start comes from the name, so it may be some weeks out. */
  assumed: boolean;
  drafts: Draft[];
};

/** Groups offerings by term, earliest first. Those whose term cannot be placed are refused. */
export function placeTerms(drafts: Draft[], { termStarts = {} }: ExportOptions, problems: Problems): PlacedTerm[] {
  const given = new Map(Object.entries(termStarts).map(([name, start]) => [termKey(name), start]));
  const terms: PlacedTerm[] = [];
  for (const [key, alike] of Map.groupBy(drafts, ({ term }) => termKey(term))) {
    const name = alike.map(({ term }) => term).sort(compareText)[0]!;
    const start = given.get(key) ?? startFromName(name);
    if (start !== null) terms.push({ name, start, assumed: !given.has(key), drafts: alike });
    else problems.error(unplacedTerm(name), {}, alike);
  }
  return terms.sort((a, b) => compareText(a.start, b.start) || compareText(a.name, b.name));
}

/** The export as it would have been during the replayed term: that term without outcomes, and only earlier ones. */
export function rewind(terms: PlacedTerm[], replay: string, asOf: ExportOptions["asOf"]): PlacedTerm[] | Fault {
  const term = terms.find(({ name }) => termKey(name) === termKey(replay));
  if (term === undefined) {
    const names = terms.map(({ name }) => name).join(", ") || "none";
    return new Fault("replay", `There is no term "${replay}" to replay. The export's terms are: ${names}.`);
  }
  if (asOf === undefined) return new Fault("replay", "A replay needs the day to stop at. Give --as-of, or asOf.");

  const day = typeof asOf === "number" ? asOf : daysBetween(term.start, asOf);
  const length = Math.max(...term.drafts.map(({ lengthDays }) => lengthDays ?? Infinity));
  if (day < 0 || day >= length) {
    return new Fault("replay", `Day ${day} is outside ${term.name}, which runs from day 0 to day ${length - 1}.`);
  }
  for (const { enrolments } of term.drafts) {
    for (const enrolment of enrolments) {
      enrolment.outcome = null;
      enrolment.finalMark = null;
    }
  }
  return [...terms.filter(({ start }) => start < term.start), term];
}

export function unplacedTerm(name: string): Fault {
  const example = JSON.stringify({ termStarts: { [name]: "2025-09-15" } });
  const remedy = `Give --term, as in --term "Fall 2025" or --term current, or add a calendar, or put ${example} in earlymark.json.`;
  return new Fault("unplaced-term", `The name "${name}" does not say when the term starts. ${remedy}`);
}
