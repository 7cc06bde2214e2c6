import type { Matrix } from "../learner.ts";

/** How raw columns become a network's inputs. */
export type Encoding = {
  means: number[];
  /** One over the standard deviation, or 0 for a column that never varied. */
  scales: number[];
  /** The columns that had gaps in training. Each gets a further input that is 1 where the value is missing. */
  gapped: number[];
};

/** In standard deviations. One wild value must not swamp the rest of its row. */
const LIMIT = 5;

export function fitEncoding({ rows, columns, values }: Matrix): Encoding {
  const counts = new Float64Array(columns);
  const means = new Float64Array(columns);
  const squares = new Float64Array(columns);
  for (let row = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++) {
      const value = values[row * columns + column]!;
      if (!Number.isFinite(value)) continue;
      const gap = value - means[column]!;
      means[column]! += gap / ++counts[column]!;
      squares[column]! += gap * (value - means[column]!);
    }
  }
  return {
    means: Array.from(means),
    scales: Array.from(squares, (sum, column) => (sum > 0 ? Math.sqrt(counts[column]! / sum) : 0)),
    gapped: [...counts.keys()].filter((column) => counts[column]! > 0 && counts[column]! < rows),
  };
}

export function areNumbers(values: unknown, count: number): boolean {
  return Array.isArray(values) && values.length === count && values.every(Number.isFinite);
}

export function isEncoding(encoding: Encoding | undefined, columns: number): boolean {
  if (!encoding || !areNumbers(encoding.means, columns) || !areNumbers(encoding.scales, columns)) return false;
  return Array.isArray(encoding.gapped) && encoding.gapped.every((column) => column in encoding.means);
}

export function encodedWidth({ means, gapped }: Encoding): number {
  return means.length + gapped.length + 1;
}

/** A missing value becomes its column's mean. Each row ends in a constant 1, whose weights are the layer's biases. */
export function encode(encoding: Encoding, { rows, columns, values }: Matrix): Matrix {
  const { means, scales, gapped } = encoding;
  if (rows > 0 && columns !== means.length) {
    throw new Error(`The network was trained on ${means.length} columns and was given ${columns}.`);
  }
  const width = encodedWidth(encoding);
  const encoded = new Float32Array(rows * width);
  for (let row = 0, at = 0; row < rows; row++) {
    const start = row * columns;
    for (let column = 0; column < columns; column++) {
      const standard = (values[start + column]! - means[column]!) * scales[column]!;
      encoded[at++] = Number.isNaN(standard) ? 0 : Math.min(LIMIT, Math.max(-LIMIT, standard));
    }
    for (const column of gapped) encoded[at++] = Number.isNaN(values[start + column]) ? 1 : 0;
    encoded[at++] = 1;
  }
  return { rows, columns: width, values: encoded };
}
