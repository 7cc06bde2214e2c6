import type { Matrix } from "../learner.ts";

/** Bin 0 holds missing values, and bin `b` those above `edges[b - 1]` and up to `edges[b]`. */
export const BINS = 32;

export type Binned = {
  columns: number;
  /** For each column. The first is below every number, so that a split there parts missing values from the rest. */
  edges: number[][];
  /** Row-major, for histograms, which read many columns of a few rows. */
  byRow: Uint8Array;
  /** Four rows to a word, for routing, which reads a few columns of every row. */
  byColumn: Int32Array[];
  hasGaps: boolean[];
  /** The columns that can be split. */
  varying: number[];
};

const EDGE_SAMPLE = 2048;

export function binColumns(features: Matrix): Binned {
  const { rows, columns, values } = features;
  const edges = Array.from({ length: columns }, (_, column) => edgesOf(features, column));
  const ladders = new Float64Array(columns * BINS).fill(Number.POSITIVE_INFINITY);
  for (const [column, own] of edges.entries()) ladders.set(own, column * BINS);
  const stride = 4 * Math.ceil(rows / 4);
  const byRow = new Uint8Array(rows * columns);
  const transposed = new Uint8Array(stride * columns);
  for (let row = 0, cell = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++, cell++) {
      // A binary search without branches. NaN is above nothing, so it stays in bin 0.
      const value = values[cell]!;
      const below = column * BINS - 1;
      let bin = +(value > ladders[below + 16]!) << 4;
      bin |= +(value > ladders[below + bin + 8]!) << 3;
      bin |= +(value > ladders[below + bin + 4]!) << 2;
      bin |= +(value > ladders[below + bin + 2]!) << 1;
      bin |= +(value > ladders[below + bin + 1]!);
      byRow[cell] = transposed[column * stride + row] = bin;
    }
  }
  const binsOf = (column: number) => transposed.subarray(column * stride, column * stride + rows);
  const hasGaps = edges.map((_, column) => binsOf(column).includes(0));
  return {
    columns,
    edges,
    byRow,
    byColumn: edges.map((_, column) => new Int32Array(transposed.buffer, column * stride, stride / 4)),
    hasGaps,
    varying: [...edges.keys()].filter(
      (column) => edges[column]!.length > 1 || (hasGaps[column] && binsOf(column).includes(1)),
    ),
  };
}

/** Quantiles of a sample, each moved halfway to the next distinct value. */
function edgesOf({ rows, columns, values }: Matrix, column: number): number[] {
  const sample: number[] = [];
  for (let row = 0; row < rows; row += Math.ceil(rows / EDGE_SAMPLE)) {
    const value = values[row * columns + column]!;
    if (Number.isFinite(value)) sample.push(value);
  }
  const sorted = new Float64Array(sample).sort();
  const edges = [-Number.MAX_VALUE];
  for (let index = 1; index < sorted.length; index++) {
    const due = index >= (edges.length * sorted.length) / (BINS - 1) || sorted[index] === sorted.at(-1);
    if (due && sorted[index]! > sorted[index - 1]!) edges.push((sorted[index - 1]! + sorted[index]!) / 2);
  }
  return edges.slice(0, BINS - 1);
}
