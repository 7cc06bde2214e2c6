/**
 * Nearest neighbour with non-nested generalised exemplars (Martin, 1995). Rows arrive one at a time. Each stretches a
 * nearby box of its class, unless that would touch a box of the other, and splits any box of the other that holds it.
 */
import { createRandom, type Random, shuffled } from "../../stats/random.ts";
import type { Examples, Matrix, TrainingSet } from "../learner.ts";
import type { Immediate, Names } from "./immediate.ts";
import { entropy } from "./information.ts";
import { relativeWeightsOf, type Scaling, scale, scalingOf } from "./preparation.ts";
import { brief } from "./wording.ts";

/** A row tries to join its `attempts` nearest boxes. Columns count by their mutual information over `bins` bins. */
export type NngeSettings = { attempts: number; bins: number };

/** How often a box was nearest to a row of its own class and of the other. Being wrong stretches its distances. */
type Score = { right: number; wrong: number };

/** `bounds` holds the lowest and the highest scaled value of each column in turn. */
type Exemplar = Score & { label: number; bounds: number[]; rows: number };
export type NngeState = { scaling: Scaling; exemplars: Exemplar[] };

type BoxRecord = Score & { members: number[] };

/** One class's boxes, packed so that a search reads them in one sweep. */
class Boxes {
  readonly records: BoxRecord[] = [];
  readonly bounds: Float32Array;
  /** Squared, as the distances are. */
  readonly stretches: Float64Array;
  private readonly columns: number;

  constructor(capacity: number, columns: number) {
    this.columns = columns;
    this.bounds = new Float32Array(2 * columns * (capacity + 1));
    this.stretches = new Float64Array(capacity + 1);
  }

  boundsOf(box: number): Float32Array {
    return this.bounds.subarray(2 * this.columns * box, 2 * this.columns * (box + 1));
  }

  set(box: number, bounds: ArrayLike<number>, record: BoxRecord): void {
    this.bounds.set(bounds, 2 * this.columns * box);
    this.records[box] = record;
    this.restretch(box);
  }

  restretch(box: number): void {
    const { right, wrong } = this.records[box]!;
    this.stretches[box] = ((right + wrong) / right) ** 2;
  }

  /** Up to `count` boxes, nearest first, with their squared distances. */
  nearest(point: Float32Array, count: number): { boxes: number[]; distances: number[] } {
    const { bounds, stretches, columns } = this;
    const boxes: number[] = [];
    const distances: number[] = [];
    let furthest = Number.POSITIVE_INFINITY;
    for (let box = 0, end = this.records.length; box < end; box++) {
      let distance = 0;
      for (let column = 0, at = 2 * columns * box; column < columns && distance < furthest; column++, at += 2) {
        const below = bounds[at]! - point[column]!;
        const above = point[column]! - bounds[at + 1]!;
        // Twice the gap to the box, or 0 inside it, without a branch.
        const gap = below + Math.abs(below) + (above + Math.abs(above));
        distance += gap * gap;
      }
      distance *= stretches[box]!;
      if (distance >= furthest) continue;
      let at = Math.min(boxes.length, count - 1);
      for (; at > 0 && distances[at - 1]! > distance; at--) {
        boxes[at] = boxes[at - 1]!;
        distances[at] = distances[at - 1]!;
      }
      boxes[at] = box;
      distances[at] = distance;
      if (boxes.length === count) furthest = distances[count - 1]!;
    }
    return { boxes, distances };
  }

  /** The first box, counting from `from`, that shares a point with these bounds, or -1. */
  touching(other: number[], from = 0): number {
    const { bounds } = this;
    const width = other.length;
    for (let start = width * from, end = width * this.records.length; start < end; start += width) {
      let at = 0;
      while (at < width && +(bounds[start + at]! <= other[at + 1]!) & +(bounds[start + at + 1]! >= other[at]!)) at += 2;
      if (at === width) return start / width;
    }
    return -1;
  }
}

const pointOf = ({ columns, values }: Matrix, row: number): Float32Array =>
  values.subarray(row * columns, (row + 1) * columns);

/** The bounds, widened to hold the rows. With no bounds, just the rows'. */
function enclose({ columns, values }: Matrix, rows: number[], from?: Float32Array): number[] {
  const bounds: number[] = [];
  for (let column = 0; column < columns; column++) {
    let least = from?.[2 * column] ?? Number.POSITIVE_INFINITY;
    let most = from?.[2 * column + 1] ?? Number.NEGATIVE_INFINITY;
    for (const row of rows) {
      least = Math.min(least, values[row * columns + column]!);
      most = Math.max(most, values[row * columns + column]!);
    }
    bounds.push(least, most);
  }
  return bounds;
}

/** Regroups members so that no group's box holds the point, cutting where it is nearest an edge. Its twins stay. */
function cutAround(points: Matrix, members: number[], point: Float32Array): number[][] {
  const bounds = enclose(points, members);
  let cut = { column: -1, depth: Number.POSITIVE_INFINITY };
  for (const [column, value] of point.entries()) {
    const [least, most] = [bounds[2 * column]!, bounds[2 * column + 1]!];
    const depth = Math.min(value - least, most - value);
    if (depth < 0) return [members];
    if (least < most && depth / (most - least) < cut.depth) cut = { column, depth: depth / (most - least) };
  }
  if (cut.column < 0) return [members];
  const sides = Map.groupBy(members, (row) =>
    Math.sign(points.values[row * points.columns + cut.column]! - point[cut.column]!),
  );
  return [...sides].flatMap(([side, rows]) => (side === 0 ? cutAround(points, rows, point) : [rows]));
}

/** Splits every box that holds the row. It fails where one holds a twin of the row: the first to arrive keeps the place. */
function clearAround(points: Matrix, row: number, boxes: Boxes): boolean {
  const spot = enclose(points, [row]);
  for (let box = boxes.touching(spot); box >= 0; box = boxes.touching(spot, box + 1)) {
    const record = boxes.records[box]!;
    for (const [at, members] of cutAround(points, record.members, pointOf(points, row)).entries()) {
      boxes.set(at === 0 ? box : boxes.records.length, enclose(points, members), { ...record, members });
    }
  }
  return boxes.touching(spot) < 0;
}

function learnRow(points: Matrix, row: number, own: Boxes, other: Boxes, attempts: number): void {
  const point = pointOf(points, row);
  const friends = own.nearest(point, attempts);
  const rivals = other.nearest(point, 1);
  const [rival, rivalDistance = Number.POSITIVE_INFINITY] = [rivals.boxes[0], rivals.distances[0]];
  const [friend, friendDistance = Number.POSITIVE_INFINITY] = [friends.boxes[0], friends.distances[0]];
  if (friend !== undefined && friendDistance <= rivalDistance) {
    own.records[friend]!.right++;
    own.restretch(friend);
  } else if (rival !== undefined) {
    other.records[rival]!.wrong++;
    other.restretch(rival);
  }
  if (rivalDistance === 0 && !clearAround(points, row, other)) return;
  for (const box of friends.boxes) {
    const widened = enclose(points, [row], own.boundsOf(box));
    if (friendDistance > 0 && other.touching(widened) >= 0) continue;
    own.records[box]!.members.push(row);
    own.set(box, widened, own.records[box]!);
    return;
  }
  own.set(own.records.length, enclose(points, [row]), { members: [row], right: 1, wrong: 0 });
}

/** Scales each column to its range, times its mutual information with the label. */
function weighColumns({ features, labels }: TrainingSet, weights: Float64Array, bins: number): Scaling {
  const ranges = scalingOf(features, weights, "range");
  const { rows, columns, values } = scale(features, ranges);
  return ranges.map((range, column) => {
    const sums = new Float64Array(2 * bins);
    const totals = [0, 0];
    for (let row = 0; row < rows; row++) {
      const bin = Math.max(0, Math.min(bins - 1, Math.floor(values[row * columns + column]! * bins)));
      sums[2 * bin + labels[row]!]! += weights[row]!;
      totals[labels[row]!]! += weights[row]!;
    }
    let information = entropy(totals[1]!, totals[0]!);
    for (let bin = 0; bin < bins; bin++) information -= entropy(sums[2 * bin + 1]!, sums[2 * bin]!);
    // Even an uninformative column must tell boxes apart.
    return { ...range, factor: range.factor * Math.max(information / rows, 1e-6) };
  });
}

/** A box has no use for a fraction of a row, so one lighter than average takes part by chance, as in resampling. */
function rowsTakingPart(weights: Float64Array, random: Random): number[] {
  return shuffled(weights.keys(), random).filter((row) => random() < weights[row]!);
}

function fit(data: TrainingSet, { attempts, bins }: NngeSettings, seed: number): NngeState {
  const weights = relativeWeightsOf(data);
  const scaling = weighColumns(data, weights, bins);
  const points = scale(data.features, scaling);
  const classes = [new Boxes(points.rows, points.columns), new Boxes(points.rows, points.columns)];
  for (const row of rowsTakingPart(weights, createRandom(seed))) {
    const label = data.labels[row]!;
    learnRow(points, row, classes[label]!, classes[1 - label]!, attempts);
  }
  const exemplars = classes.flatMap((boxes, label) =>
    boxes.records.map(({ members, right, wrong }, box) => ({
      label,
      bounds: Array.from(boxes.boundsOf(box), (bound) => bound + 0),
      right,
      wrong,
      rows: members.length,
    })),
  );
  return { scaling, exemplars: exemplars.sort((a, b) => b.rows - a.rows) };
}

function predict({ scaling, exemplars }: NngeState, { features }: Examples): Float64Array {
  const points = scale(features, scaling);
  const classes = [new Boxes(exemplars.length, points.columns), new Boxes(exemplars.length, points.columns)];
  for (const { label, bounds, right, wrong } of exemplars) {
    classes[label]!.set(classes[label]!.records.length, bounds, { members: [], right, wrong });
  }
  const distanceTo = (label: number, row: number): number =>
    classes[label]!.nearest(pointOf(points, row), 1).distances[0] ?? Number.POSITIVE_INFINITY;
  return new Float64Array(points.rows).map((_, row) => Number(distanceTo(1, row) < distanceTo(0, row)));
}

function describe({ scaling, exemplars }: NngeState, names: Names): string {
  const lineOf = ({ label, bounds, rows }: Exemplar): string => {
    const ranges = scaling.flatMap(({ offset, factor }, column) => {
      const [least, most] = [0, 1].map((end) =>
        brief(Number((bounds[2 * column + end]! / factor + offset).toFixed(4))),
      );
      return factor === 0 ? [] : `${names.columns[column]} ${least === most ? `= ${least}` : `in ${least} to ${most}`}`;
    });
    return `nearest to ${ranges.join(" and ")}: ${names.classes[label]} (${rows})`;
  };
  return exemplars.map(lineOf).join("\n");
}

/** It answers 0 or 1. */
export const nnge: Immediate<NngeSettings, NngeState> = {
  name: "nnge",
  version: 1,
  defaults: { attempts: 5, bins: 5 },
  fit,
  predict,
  describe,
};
