import type { Bag } from "../bags/bags.ts";
import { isAtRisk } from "../domain/offering.ts";
import type { Matrix } from "../learners/learner.ts";
import { type Metrics, measure } from "../stats/metrics.ts";
import type { Checkpoint } from "./challenger.ts";
import { COLUMN_NAMES } from "./columns.ts";
import { featuresOf } from "./features.ts";

/** Labelled bags as rows. Every list has one entry a row. */
export type Rows = {
  features: Matrix;
  /** 1 for at risk. */
  labels: Uint8Array;
  /** As they stood on the row's day. */
  bags: Bag[];
  courses: string[];
  terms: string[];
  days: number[];
};

/** The rows to learn from. An enrolment is in about `views` of them, and they are no more evidence than it is. */
export type Training = Rows & { views: number };

export type DayMetrics = Metrics & { day: number };

/** The features lie in shared memory, so a worker thread can read them without a copy. */
export function rowsOf(checkpoints: Iterable<Checkpoint>): Rows {
  const blocks: Float32Array[] = [];
  const labels: number[] = [];
  const rows: Omit<Rows, "features" | "labels"> = { bags: [], courses: [], terms: [], days: [] };
  for (const { cohort, bags } of checkpoints) {
    blocks.push(featuresOf(cohort, bags).values);
    for (const bag of bags) {
      labels.push(isAtRisk(bag.outcome!) ? 1 : 0);
      rows.bags.push(bag);
      rows.courses.push(cohort.course);
      rows.terms.push(cohort.term.name);
      rows.days.push(cohort.asOfDay);
    }
  }
  const columns = COLUMN_NAMES.length;
  const values = new Float32Array(new SharedArrayBuffer(labels.length * columns * Float32Array.BYTES_PER_ELEMENT));
  let filled = 0;
  for (const block of blocks) {
    values.set(block, filled);
    filled += block.length;
  }
  return { ...rows, labels: new Uint8Array(labels), features: { rows: labels.length, columns, values } };
}

/** A number for each row's student, counted from 0 in order of first appearance, so that no id decides anything. */
export function studentNumbers(sets: Rows[]): Int32Array[] {
  const numbers = new Map<string, number>();
  const numberOf = ({ studentId }: Bag): number =>
    numbers.get(studentId) ?? numbers.set(studentId, numbers.size).size - 1;
  return sets.map(({ bags }) => new Int32Array(bags.map(numberOf)));
}

export function rowsWhere(count: number, isWanted: (row: number) => boolean): number[] {
  const rows: number[] = [];
  for (let row = 0; row < count; row++) if (isWanted(row)) rows.push(row);
  return rows;
}

/** At most `most` of the rows, evenly spaced. */
export function thinned(rows: number[], most: number): number[] {
  if (rows.length <= most) return rows;
  return Array.from({ length: most }, (_, index) => rows[Math.floor((index * rows.length) / most)]!);
}

export function measureByDay({ labels, days }: Rows, wanted: number[], risks: Float64Array): DayMetrics[] {
  return wanted.map((day) => {
    const rows = rowsWhere(labels.length, (row) => days[row] === day);
    const pick = (values: ArrayLike<number>) => rows.map((row) => values[row]!);
    return { day, ...measure(pick(labels), pick(risks)) };
  });
}
