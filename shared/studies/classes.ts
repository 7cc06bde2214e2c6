/** Labels here are whole numbers from 0. */

export function classCounts(labels: Iterable<number>, classes: number): number[] {
  const counts = new Array<number>(classes).fill(0);
  for (const label of labels) counts[label]!++;
  return counts;
}

/** What the majority baseline always answers. */
export function commonest(labels: number[]): number {
  return placeOfLargest(classCounts(labels, labels.reduce((a, b) => Math.max(a, b)) + 1));
}

export function placeOfLargest(values: number[] | Float64Array): number {
  return values.indexOf(Math.max(...values));
}
