import { selectRows } from "../examples.ts";
import type { Matrix } from "../learner.ts";
import { decay, FULL_DECAY } from "./curves.ts";
import { scalingOf } from "./preparation.ts";
import { rankOf } from "./splitter.ts";

export const KERNELS = ["linear", "polynomial", "rbf", "sigmoid"] as const;

/** With u·v the dot product: u·v, (gamma u·v + offset)^degree, exp(-gamma |u - v|²) and tanh(gamma u·v + offset). */
export type Kernel = { kind: (typeof KERNELS)[number]; gamma: number; degree: number; offset: number };

/** Fills `out` with the kernel between `point` and as many rows of `values`, which is row-major. */
export function kernelRow(kernel: Kernel, point: Float32Array, values: Float32Array, out: Float64Array): void {
  const { kind, gamma, degree, offset } = kernel;
  const columns = point.length;
  if (kind === "rbf") {
    for (let row = 0, cell = 0; row < out.length; row++) {
      let distance = 0;
      for (let column = 0; column < columns; column++) {
        const gap = point[column]! - values[cell++]!;
        distance += gap * gap;
      }
      out[row] = decay(gamma * distance);
    }
    return;
  }
  for (let row = 0, cell = 0; row < out.length; row++) {
    let product = 0;
    for (let column = 0; column < columns; column++) product += point[column]! * values[cell++]!;
    out[row] = product;
  }
  if (kind === "linear") return;
  for (let row = 0; row < out.length; row++) {
    const inner = gamma * out[row]! + offset;
    out[row] = kind === "polynomial" ? inner ** degree : Math.tanh(inner);
  }
}

/** The rows whose kernel value is not zero. A narrow radial kernel is zero for most pairs. */
export type SparseRow = { rows: Int32Array; values: Float64Array };

/** Keeps the rows in the order of their most varied column, so that those out of a radial kernel's reach are skipped. */
export function sparseKernel(kernel: Kernel, features: Matrix): (point: Float32Array) => SparseRow {
  const { rows: count, columns } = features;
  const spreads = scalingOf(features, new Float64Array(count).fill(1), "standard").map(
    ({ factor }) => factor && 1 / factor,
  );
  const widest = spreads.indexOf(Math.max(...spreads));
  const keyOf = (row: number): number => features.values[row * columns + widest]!;
  const order = Array.from({ length: count }, (_, row) => row).sort((a, b) => keyOf(a) - keyOf(b));
  const keys = new Float32Array([Number.NaN, ...order.map(keyOf)]);
  const sorted = selectRows(features, order).values;
  const reach = Math.sqrt(FULL_DECAY / kernel.gamma);
  const [rows, values] = [new Int32Array(count), new Float64Array(count)];
  return (point) => {
    const isLocal = kernel.kind === "rbf" && columns > 0;
    const from = isLocal ? rankOf(keys, point[widest]! - reach) : 0;
    const to = isLocal ? rankOf(keys, point[widest]! + reach) : count;
    kernelRow(kernel, point, sorted.subarray(from * columns), values.subarray(0, to - from));
    let kept = 0;
    for (let at = from; at < to; at++) {
      const value = values[at - from]!;
      rows[kept] = order[at]!;
      values[kept] = value;
      kept += +(value !== 0);
    }
    return { rows: rows.slice(0, kept), values: values.slice(0, kept) };
  };
}
