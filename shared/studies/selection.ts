/** Choosing by name, in any letter case. A name that matches nothing is an error that lists those that would. */
import { InputError } from "../domain/errors.ts";
import type { OfferingName } from "../domain/offering.ts";
import type { Selection } from "./options.ts";

const NAMES_LISTED = 30;

export function selectNamed<Item>(
  items: Item[],
  wanted: string[],
  what: string,
  nameOf: (item: Item) => string,
): Item[] {
  const folded = (name: string) => name.normalize().toLowerCase();
  const known = new Set(items.map((item) => folded(nameOf(item))));
  const unknown = wanted.find((name) => !known.has(folded(name)));
  if (unknown !== undefined) {
    const choices = items.length > 0 ? `Choose from: ${listed([...new Set(items.map(nameOf))])}.` : "There are none.";
    throw new InputError(`There is no ${what} "${unknown}". ${choices}`);
  }
  const chosen = new Set(wanted.map(folded));
  return items.filter((item) => chosen.has(folded(nameOf(item))));
}

export function selectOfferings<Item>(
  items: Item[],
  { courses, terms }: Selection,
  nameOf: (item: Item) => OfferingName,
): Item[] {
  const ofCourses = courses ? selectNamed(items, courses, "course", (item) => nameOf(item).course) : items;
  return terms ? selectNamed(ofCourses, terms, "term", (item) => nameOf(item).term) : ofCourses;
}

export function listed(names: string[], separator = ", "): string {
  const more = names.length - NAMES_LISTED;
  return names.slice(0, NAMES_LISTED).join(separator) + (more > 0 ? ` and ${more} more` : "");
}
