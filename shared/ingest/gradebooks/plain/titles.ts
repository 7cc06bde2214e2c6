import type { Grid } from "../grid.ts";
import type { Item } from "../layout.ts";
import { amountIn } from "../numbers.ts";

const NUMBER = "(\\d[\\d.,]{0,12})";
const UNIT = "(?:pts?|points?|marks?|punkte)\\.?";
const MAXIMUM = `(?:(?:/|out[ _]of|max(?:imum)?[.:]?)[ _]?${NUMBER}(?: ?${UNIT})?|${NUMBER} ?${UNIT})`;
const IN_BRACKETS = `[([] ?${MAXIMUM} ?[)\\]]`;
/** A bare `Quiz 1 marks` is the first quiz, so without brackets a maximum needs its slash or its word. */
const BARE = `(?:/|(?<=[ _])(?:out[ _]of|max(?:imum)?[.:]?))[ _]?${NUMBER}(?: ?${UNIT})?`;
const STATED_MAXIMUM = new RegExp(`^(\\P{L}*\\p{L}.*?)[ ,_-]{0,3}(?:${IN_BRACKETS}|${BARE})$`, "iu");
const BRACKETED = /^(.+?) ?[([] ?(\d[\d.,]{0,12})? ?(%|percent|percentage)? ?[)\]]$/i;
const PERCENTAGE = /^(.+?)[ _]?(?:(?<!\d)%|(?<=[ _])(?:%|pct|percent|percentage))$/i;

/** Outside this range, a bare number in brackets is a part or a year. */
const [LEAST_MAXIMUM, GREATEST_MAXIMUM] = [5, 1000];

/**
 * Takes from a heading what it says beside the title: the maximum in `Quiz /20`, `Quiz (20 pts)` and `Quiz (%)`, or the
 * weight in `Quiz (15%)`. `Quiz (20)` and `Quiz 9/20` give a maximum only if `highest`, the column's top mark, fits it.
 */
export function itemHeaded(grid: Grid, column: number, highest: number): Item {
  const heading = grid.headings[column]!;
  const amount = (text: string) => amountIn(text, grid, { number: grid.row }, column);
  const fits = (max: number) =>
    max >= LEAST_MAXIMUM && max <= GREATEST_MAXIMUM && highest <= 1.2 * max && (highest === 0 || highest >= max / 4);

  const [, title, ...maxima] = STATED_MAXIMUM.exec(heading) ?? [];
  const stated = maxima.find((text) => text !== undefined);
  if (title !== undefined && stated !== undefined) {
    const mayBeDate = /\d\/\d+$/.test(heading) && !(Number(stated) % 5 === 0 && fits(Number(stated)));
    return mayBeDate ? { title: heading, column } : { title, column, max: amount(stated) };
  }

  const [, before, number, percent] = BRACKETED.exec(heading) ?? [];
  if (before === undefined || number === undefined) {
    const percentageOf = percent ? before : PERCENTAGE.exec(heading)?.[1];
    return percentageOf === undefined ? { title: heading, column } : { title: percentageOf, column, max: 100 };
  }
  if (percent) return { title: before, column, weight: amount(number) };
  const max = Number(number.replace(",", "."));
  return fits(max) ? { title: before, column, max } : { title: heading, column };
}
