/** Support vector classification (Cortes and Vapnik, 1995). A row's weight multiplies its cost. */
import { selectRows } from "../examples.ts";
import type { Examples, TrainingSet } from "../learner.ts";
import type { Immediate } from "./immediate.ts";
import { type Kernel, kernelRow } from "./kernels.ts";
import { mergeRepeats, type Scaling, type ScalingKind, scale, scalingOf, weightsOf } from "./preparation.ts";
import { combineRows, solveDual } from "./smo.ts";

export type SvmSettings = {
  kernel: Kernel["kind"];
  cost: number;
  /** Null is one over the number of columns. */
  gamma: number | null;
  degree: number;
  offset: number;
  tolerance: number;
  scaling: ScalingKind;
};

/** `vectors` is row-major, with a row for each coefficient. A linear machine has one: its normal. */
export type SvmState = { scaling: Scaling; kernel: Kernel; vectors: number[]; coefficients: number[]; bias: number };

function fit(data: TrainingSet, settings: SvmSettings): SvmState {
  const { kernel: kind, gamma, degree, offset } = settings;
  const kernel = { kind, gamma: gamma ?? 1 / Math.max(1, data.features.columns), degree, offset };
  const weights = weightsOf(data);
  const scaling = scalingOf(data.features, weights, settings.scaling);
  const merged = mergeRepeats(scale(data.features, scaling), data.labels, weights);
  const { coefficients: all, bias } = solveDual(merged, kernel, settings.cost, settings.tolerance);
  const support = [...all.keys()].filter((row) => all[row] !== 0);
  const coefficients = support.map((row) => all[row]!);
  return kind === "linear"
    ? { scaling, kernel, vectors: [...combineRows(merged.features, support, coefficients)], coefficients: [1], bias }
    : { scaling, kernel, vectors: [...selectRows(merged.features, support).values], coefficients, bias };
}

/** Above 0 for the positive class; 1 and -1 lie on the margins. */
export function decisionValues(state: SvmState, { features }: Examples): Float64Array {
  const { rows, columns, values } = scale(features, state.scaling);
  const vectors = new Float32Array(state.vectors);
  const coefficients = new Float64Array(state.coefficients);
  const similarities = new Float64Array(coefficients.length);
  return new Float64Array(rows).map((_, row) => {
    kernelRow(state.kernel, values.subarray(row * columns, (row + 1) * columns), vectors, similarities);
    let value = state.bias;
    for (let at = 0; at < coefficients.length; at++) value += coefficients[at]! * similarities[at]!;
    return value;
  });
}

/** The machine is not calibrated, so it answers 0 or 1. */
export const svm: Immediate<SvmSettings, SvmState> = {
  name: "svm",
  version: 1,
  defaults: { kernel: "rbf", cost: 1, gamma: null, degree: 3, offset: 0, tolerance: 1e-3, scaling: "none" },
  fit,
  predict: (state, examples) => decisionValues(state, examples).map((value) => Number(value > 0)),
};
