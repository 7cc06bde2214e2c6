/** Names from a roster, by student id. They stay in this tab. */
import type { ApiOffering, OfferingName } from "../shared/api/client.ts";
import { offeringLink } from "./links.ts";

export type Names = Map<string, string>;

const KEPT = "names";

export function keptNames(): Names {
  return new Map(JSON.parse(sessionStorage.getItem(KEPT) ?? "[]"));
}

export function keepNames(names: Names): void {
  sessionStorage.removeItem(KEPT);
  try {
    sessionStorage.setItem(KEPT, JSON.stringify([...names]));
  } catch {
    // Session storage holds about 5 MB. A larger roster serves until the page is reloaded.
  }
}

/** Excel drops an id's leading zeros, and a registrar may write it in capitals. */
export function nameIn(names: Names, id: string): string | undefined {
  return [id, id.replace(/^0+(?=\d+$)/, ""), id.toLowerCase(), id.toUpperCase()]
    .map((each) => names.get(each))
    .find(Boolean);
}

export type Listed = OfferingName & { student_id: string };
export type Naming = { isRow(score: Listed): boolean; nameOf(score: Listed): string | undefined };

/** A row number is nobody's id, however like one in the roster it looks. */
export function namingFor(names: Names, offerings: ApiOffering[]): Naming {
  const numbered = new Set(offerings.filter((offering) => offering.numbered).map(offeringLink));
  const isRow = (score: Listed): boolean => numbered.size > 0 && numbered.has(offeringLink(score));
  return { isRow, nameOf: (score) => (names.size === 0 || isRow(score) ? undefined : nameIn(names, score.student_id)) };
}
