/** Linear discriminant analysis, for any number of classes. */
import { EigenvalueDecomposition, Matrix } from "ml-matrix";
import type { Points } from "../points.ts";

export type Priors = "observed" | "equal";

/** One linear score for each class that was seen. */
export type Discriminant = { label: number; slopes: number[]; intercept: number }[];

/** Directions with less variance than this, among columns scaled to 1, only repeat other columns. */
const LEAST_VARIANCE = 1e-8;

/** A weight stands for that many equal rows. */
export function fitDiscriminant(
  points: Points,
  labels: ArrayLike<number>,
  { priors = "observed", weights }: { priors?: Priors; weights?: ArrayLike<number> } = {},
): Discriminant {
  const { rows, columns, values } = points;
  const classes = new Map<number, { size: number; mean: number[] }>();
  let total = 0;
  for (let row = 0; row < rows; row++) {
    const weight = weights?.[row] ?? 1;
    if (weight === 0) continue;
    if (!classes.has(labels[row]!)) classes.set(labels[row]!, { size: 0, mean: new Array(columns).fill(0) });
    const group = classes.get(labels[row]!)!;
    group.size += weight;
    total += weight;
    for (let column = 0; column < columns; column++) {
      group.mean[column]! += (weight * (values[row * columns + column]! - group.mean[column]!)) / group.size;
    }
  }

  const pooled = Array.from({ length: columns }, () => new Float64Array(columns));
  for (let row = 0; row < rows; row++) {
    const share = (weights?.[row] ?? 1) / total;
    if (share === 0) continue;
    const { mean } = classes.get(labels[row]!)!;
    for (let a = 0; a < columns; a++) {
      const part = share * (values[row * columns + a]! - mean[a]!);
      for (let b = 0; b < columns; b++) pooled[a]![b]! += part * (values[row * columns + b]! - mean[b]!);
    }
  }

  const precision = pseudoInverse(new Matrix(pooled));
  return [...classes]
    .sort(([a], [b]) => a - b)
    .map(([label, { size, mean }]) => {
      const slopes = precision.mmul(Matrix.columnVector(mean));
      const prior = priors === "equal" ? 1 / classes.size : size / total;
      return {
        label,
        slopes: slopes.to1DArray(),
        intercept: Math.log(prior) - slopes.dot(Matrix.columnVector(mean)) / 2,
      };
    });
}

/** A column that is constant within each class separates them perfectly, so it gets a tiny variance, not none. */
function pseudoInverse(covariance: Matrix): Matrix {
  const variances = covariance.diag();
  for (const [column, variance] of variances.entries()) if (variance < 1e-6) covariance.set(column, column, 1e-6);
  const scale = Matrix.diag(covariance.diag().map((variance) => variance ** -0.5));
  const { realEigenvalues, eigenvectorMatrix } = new EigenvalueDecomposition(scale.mmul(covariance).mmul(scale), {
    assumeSymmetric: true,
  });
  const axes = scale.mmul(eigenvectorMatrix);
  return axes
    .mmul(Matrix.diag(realEigenvalues.map((value) => (value > LEAST_VARIANCE ? 1 / value : 0))))
    .mmul(axes.transpose());
}

export function classify(model: Discriminant, { rows, columns, values }: Points): number[] {
  return Array.from({ length: rows }, (_, row) => {
    const scores = model.map(({ slopes, intercept }) =>
      slopes.reduce((score, slope, column) => score + slope * values[row * columns + column]!, intercept),
    );
    return model[scores.indexOf(Math.max(...scores))]!.label;
  });
}
