import { cellAt, type Grid } from "../grid.ts";
import { idColumns } from "../ids.ts";
import { sortRows } from "../labelled-rows.ts";
import type { Format, Item } from "../layout.ts";
import { readMark } from "../marks.ts";
import { amountIn, tidy } from "../numbers.ts";

const COLUMN = /^(.*) (points grade|weighted grade|grade symbol|scheme symbol)(?: ?<(.*)>)?$/i;
const TOTAL = /^(?:calculated|adjusted) final grade$| subtotal$/i;
const COMPUTED = /^(?:calculated|formula|text)\b/i;

type Column = { title: string; display: string; details: string; column: number };

export const brightspace: Format = {
  name: "Brightspace",

  isHeader: ({ headings, keys }) =>
    keys.includes("endoflineindicator") || headings.some((heading) => /points grade ?<.*max ?points:/i.test(heading)),

  layouts(grid) {
    const ids = idColumns(grid, "orgdefinedid");
    const columns = grid.headings.flatMap((heading, column): Column[] => {
      const [, title, display, details = ""] = COLUMN.exec(heading) ?? [];
      if (title === undefined || TOTAL.test(title) || COMPUTED.test(details)) return [];
      return [{ title, display: display!.toLowerCase(), details, column }];
    });
    const items = [...Map.groupBy(columns, ({ title }) => title).values()].flatMap((alike) => itemsOf(alike, grid));
    return [{ students: sortRows(grid, ids).students, ids, items, cleanId: (text) => text.replace(/^#/, "") }];
  },
};

/** An item is exported in up to three displays, of which points say the most. Items in two categories can share a title. */
function itemsOf(columns: Column[], grid: Grid): Item[] {
  const shown = (pattern: RegExp) => columns.filter(({ display }) => pattern.test(display));
  const symbols = shown(/symbol/);
  const best = [shown(/points/), shown(/weighted/), symbols].find((found) => found.length > 0)!;

  return best.map(({ title, display, details, column }, at) => {
    const detail = (name: string) => {
      const text = new RegExp(`(?:^|(?<!category) )${name}:(\\S+)`, "i").exec(details)?.[1] ?? "";
      return amountIn(text, grid, { number: grid.row }, column);
    };
    // An item's weight is its share of its category.
    const [weight, categoryWeight] = [detail("Weight"), detail("Category ?Weight")];
    const ofCourse = weight === null ? null : tidy((weight * (categoryWeight ?? 100)) / 100);
    const symbol = symbols[at]?.column;
    return {
      title,
      column,
      max: display.startsWith("weighted") ? null : detail("Max ?Points"),
      weight: ofCourse,
      alsoReads: symbol === undefined ? [] : [symbol],
      statusOf: (_, row) => (readMark(cellAt(row, symbol)).status === "excused" ? "excused" : undefined),
    };
  });
}
