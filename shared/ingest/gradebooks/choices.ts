import { Fault } from "../problems.ts";
import type { Grid, Header } from "./grid.ts";
import { cleanHeading, keyOf } from "./headings.ts";
import type { Item } from "./layout.ts";
import type { GradebookOptions } from "./options.ts";

const UNUSED_MAXIMUM = new Fault("unused-maximum", "The option max names this, but the file has no such assessment.");

/** The column that an option names: by its heading, in any spelling, or else by what comes before a bracket or slash. */
export function columnNamed({ headings, keys }: Header, name: string): number | undefined {
  const [heading, key] = [cleanHeading(name).toLowerCase(), keyOf(name)];
  return [
    () => headings.findIndex((other) => other.toLowerCase() === heading),
    () => (key === "" ? -1 : keys.indexOf(key)),
    () => headings.findIndex((other) => other.split(/ ?[([</]/)[0]!.toLowerCase() === heading),
  ]
    .values()
    .map((find) => find())
    .find((column) => column >= 0);
}

/** The columns that these options name, less those not given or not found. */
export function columnsNamed(header: Header, names: (string | undefined)[]): number[] {
  return names.flatMap((name) => (name === undefined ? [] : (columnNamed(header, name) ?? [])));
}

/** The assessment that an option names, by its title or its column's heading. */
export function itemNamed(items: Item[], header: Header, name: string): Item | undefined {
  const column = columnNamed(header, name);
  const title = cleanHeading(name).toLowerCase();
  if (column === undefined) return items.find((item) => item.title.toLowerCase() === title);
  return items.find((item) => item.column === column && item.rowOf === undefined);
}

export function reportAbsent(option: keyof GradebookOptions, name: string, { findings, row }: Grid): void {
  const message = `The option ${option} names this column, but the file has none with that heading.`;
  findings.error(new Fault("missing-column", message), { row, column: name });
}

/** The maxima that the options give. One number for all never overrides what an LMS itself states. */
export function givenMaxima(items: Item[], grid: Grid, { max }: GradebookOptions, typed: boolean): (number | null)[] {
  if (typeof max !== "object") {
    return items.map((item) => (typed || (item.max == null && item.maxColumn === undefined) ? (max ?? null) : null));
  }
  const byItem = new Map<Item, number>();
  for (const [name, value] of Object.entries(max)) {
    const item = itemNamed(items, grid, name);
    if (item !== undefined) byItem.set(item, value);
    else if (typed) grid.findings.warn(UNUSED_MAXIMUM, { column: name });
  }
  return items.map((item) => byItem.get(item) ?? null);
}
