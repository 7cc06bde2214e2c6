import { decay } from "./curves.ts";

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
