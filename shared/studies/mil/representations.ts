/** The ways to turn bags into rows that a learner can take, and its answers back into one a bag. */
import { selectExamples, selectRows } from "../../learners/examples.ts";
import type { Examples, Matrix, TrainingSet } from "../../learners/learner.ts";
import { logit, sigmoid } from "../../stats/log-odds.ts";
import { mean, Tally } from "../../stats/summary.ts";
import { type Course, submitters } from "./course.ts";
import type { Representation } from "./options.ts";

/** What is fitted once. MIWrapper's configurations share a model, and differ in how they pool its answers. */
export type Layout = Exclude<Representation, "miwrapper-geometric" | "miwrapper-maximum">;

export const layoutOf = (representation: Representation): Layout =>
  representation.startsWith("miwrapper") ? "miwrapper" : (representation as Layout);

/** A row a student, whatever the layout, with the names of the columns that a learner will see. */
export type Laid = { data: TrainingSet; columns: string[] };

type Summary = Pick<Tally, "count" | "mean" | "spread" | "minimum"> & { maximum: number };
type Statistics = Record<string, (summary: Summary, isNominal: boolean) => number>;

const EXTREMES: Statistics = { lowest: ({ minimum }) => minimum, highest: ({ maximum }) => maximum };
const STATISTICS = {
  // As in Weka, a nominal value is there if most instances have it. Keeping its share would be another representation.
  simplemi: { mean: (summary, isNominal) => (isNominal && summary.count ? Number(summary.mean > 0.5) : summary.mean) },
  "simplemi-midrange": { midrange: ({ minimum, maximum }) => (minimum + maximum) / 2 },
  "simplemi-minmax": EXTREMES,
  bags: {
    mean: (summary) => summary.mean,
    ...EXTREMES,
    spread: ({ spread }) => spread,
    total: (summary) => summary.mean * summary.count,
  },
} satisfies Record<string, Statistics>;

/** Missing values are passed over, and a column with no others gives a missing summary. */
function summarise({ bags: { offsets, instances }, nominal }: Course, statistics: Statistics): Matrix {
  const rows = offsets.length - 1;
  const reducers = Object.values(statistics);
  const values = new Float32Array(rows * instances.columns * reducers.length);
  const tally = Object.assign(new Tally(), { maximum: 0 });
  for (let row = 0, next = 0; row < rows; row++) {
    for (let column = 0; column < instances.columns; column++) {
      tally.clear();
      tally.maximum = Number.NaN;
      for (let instance = offsets[row]!; instance < offsets[row + 1]!; instance++) {
        const value = instances.values[instance * instances.columns + column]!;
        tally.add(value);
        if (value > tally.maximum || Number.isNaN(tally.maximum)) tally.maximum = value;
      }
      for (const reduce of reducers) values[next++] = reduce(tally, nominal[column]!);
    }
  }
  return { rows, columns: instances.columns * reducers.length, values };
}

/** An instance's columns for each place in the course, all missing where nothing was handed in. */
export function flatten({ bags: { offsets, instances }, coursework }: Course): Matrix {
  const { assessments, places } = coursework!;
  const [rows, width] = [offsets.length - 1, instances.columns];
  const values = new Float32Array(rows * assessments * width).fill(Number.NaN);
  for (let row = 0; row < rows; row++) {
    for (let at = offsets[row]!; at < offsets[row + 1]!; at++) {
      values.set(instances.values.subarray(at * width, (at + 1) * width), (row * assessments + places[at]!) * width);
    }
  }
  return { rows, columns: assessments * width, values };
}

export function flatColumns({ names, coursework }: Course): string[] {
  const places = Array.from({ length: coursework!.assessments }, (_, place) => place + 1);
  return places.flatMap((place) => names.columns.map((column) => `${column}_${place}`));
}

function sideBySide(parts: Matrix[]): Matrix {
  const { rows } = parts[0]!;
  const columns = parts.reduce((total, part) => total + part.columns, 0);
  const values = new Float32Array(rows * columns);
  for (let row = 0, next = 0; row < rows; row++) {
    for (const part of parts) {
      values.set(part.values.subarray(row * part.columns, (row + 1) * part.columns), next);
      next += part.columns;
    }
  }
  return { rows, columns, values };
}

function richSummaries(course: Course): Matrix {
  const { bags, coursework } = course;
  const sizes = new Float32Array(bags.offsets.length - 1).map((_, row) => bags.offsets[row + 1]! - bags.offsets[row]!);
  const parts = [summarise(course, STATISTICS.bags), { rows: sizes.length, columns: 1, values: sizes }];
  return sideBySide(coursework ? [...parts, coursework.progress] : parts);
}

/** As in the paper, only `flat` keeps the students who handed nothing in. */
export function layOut(course: Course, layout: Layout): Laid {
  const { bags, names } = course;
  const rows = layout === "flat" ? [...course.labels.keys()] : submitters(course);
  const labels = new Uint8Array(rows.map((row) => course.labels[row]!));
  if (layout === "flat" || layout === "flat-submitters") {
    return { data: { features: selectRows(flatten(course), rows), labels }, columns: flatColumns(course) };
  }
  if (layout === "miwrapper" || layout === "bags") {
    const none = { rows: course.labels.length, columns: 0, values: new Float32Array() };
    const features = layout === "bags" ? richSummaries(course) : none;
    return { data: { ...selectExamples({ features, bags }, rows), labels }, columns: names.columns };
  }
  const statistics = STATISTICS[layout];
  return {
    data: { features: selectRows(summarise(course, statistics), rows), labels },
    columns: names.columns.flatMap((column) => Object.keys(statistics).map((statistic) => `${statistic} ${column}`)),
  };
}

/** Roughly how many columns a learner sees, without laying them out. */
export function widthOf({ names, coursework }: Course, layout: Layout): number {
  if (layout === "miwrapper") return names.columns.length;
  const isFlat = layout === "flat" || layout === "flat-submitters";
  return names.columns.length * (isFlat ? coursework!.assessments : Object.keys(STATISTICS[layout]).length);
}

/** MIWrapper (Frank and Xu, 2003): an instance takes its bag's label, every bag weighs the same, and weights average 1. */
export function asInstances({ bags, labels }: TrainingSet): TrainingSet {
  const { offsets, instances } = bags!;
  const unwrapped = { labels: new Uint8Array(instances.rows), weights: new Float32Array(instances.rows) };
  labels.forEach((label, row) => {
    const [start, end] = [offsets[row]!, offsets[row + 1]!];
    unwrapped.labels.fill(label, start, end);
    unwrapped.weights.fill(instances.rows / (labels.length * (end - start)), start, end);
  });
  return { features: instances, ...unwrapped };
}

/** One certain instance must not outvote all the others, so the geometric mean holds each to this much doubt. */
const LEAST_DOUBT = 0.001;

export const POOLS = {
  miwrapper: mean,
  "miwrapper-geometric": (probabilities) =>
    sigmoid(mean(probabilities.map((p) => logit(Math.min(Math.max(p, LEAST_DOUBT), 1 - LEAST_DOUBT))))),
  "miwrapper-maximum": (probabilities) => probabilities.reduce((most, p) => Math.max(most, p)),
} satisfies { [Name in Representation]?: (probabilities: Float64Array) => number };

/** Each representation's probability for each example, from a function that answers for the layout's rows. */
export function answersFor(
  layout: Layout,
  examples: Examples,
  predict: (examples: Examples) => Float64Array,
): [Representation, Float64Array][] {
  if (layout !== "miwrapper") return [[layout, predict(examples)]];
  const { offsets, instances } = examples.bags!;
  const byInstance = predict({ features: instances });
  return Object.entries(POOLS).map(([name, pool]) => [
    name as Representation,
    new Float64Array(offsets.length - 1).map((_, row) => pool(byInstance.subarray(offsets[row], offsets[row + 1]))),
  ]);
}
