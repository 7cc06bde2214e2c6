/** A number in a cell, and the scale that the cell gives it, if any. */
export type Scaled = { value: number; outOf: number | null };

/** Extra credit takes a mark a little above its maximum. */
const EXTRA_CREDIT = 1.1;
const USUAL_MAXIMA = [1, 5, 10, 20, 25, 30, 40, 50, 100];

/**
 * The scale that a column's cells give, if its bare numbers fit it. Failing that, the usual maximum next above the marks,
 * but only in a typed table: where an LMS gives no maximum, none is made up.
 */
export function inferMaximum(figures: Scaled[], typed: boolean): number | null {
  const points = figures.filter(({ outOf }) => outOf === null).map(({ value }) => value);
  const highest = highestOf(points);
  const scale = commonest(figures.map(({ outOf }) => outOf));
  // Any mark fits 100, so a few percentages among points do not set the scale.
  const setsScale = scale !== 100 || highest === 0 || 2 * points.length < figures.length;
  if (scale !== null && setsScale && highest <= scale * EXTRA_CREDIT) return scale;
  if (highest === 0 || (!typed && scale === null)) return null;
  // Just above these two, the next maximum is too far off to be likelier than extra credit.
  const fits = (max: number): boolean => highest <= (max === 1 || max === 100 ? max * EXTRA_CREDIT : max);
  return USUAL_MAXIMA.find(fits) ?? Math.ceil(highest / 50) * 50;
}

/** Zero if there is nothing higher. */
export function highestOf(values: number[]): number {
  return values.reduce((highest, value) => Math.max(highest, value), 0);
}

/** Of two that are as common, the larger, so that the order of rows changes nothing. */
export function commonest(values: (number | null)[]): number | null {
  const counts = new Map<number, number>();
  for (const value of values) if (value !== null) counts.set(value, (counts.get(value) ?? 0) + 1);
  return [...counts].sort(([a, timesA], [b, timesB]) => timesB - timesA || b - a)[0]?.[0] ?? null;
}
