import type { Examples, Matrix, TrainingSet } from "./learner.ts";

export function selectRows({ columns, values }: Matrix, rows: ArrayLike<number>): Matrix {
  const selected = new Float32Array(rows.length * columns);
  // Neighbouring rows are copied together, since a view costs more than a short copy.
  for (let first = 0, end = 1; first < rows.length; first = end++) {
    while (end < rows.length && rows[end] === rows[end - 1]! + 1) end++;
    selected.set(values.subarray(rows[first]! * columns, (rows[end - 1]! + 1) * columns), first * columns);
  }
  return { rows: rows.length, columns, values: selected };
}

export function selectColumns({ rows, columns, values }: Matrix, wanted: number[]): Matrix {
  const selected = new Float32Array(rows * wanted.length);
  for (let row = 0, cell = 0; row < rows; row++) {
    for (const column of wanted) selected[cell++] = values[row * columns + column]!;
  }
  return { rows, columns: wanted.length, values: selected };
}

/** The given examples in the given order, each with its bag. */
export function selectExamples({ features, bags }: Examples, rows: number[]): Examples {
  if (!bags) return { features: selectRows(features, rows) };
  const offsets = new Int32Array(rows.length + 1);
  const instances: number[] = [];
  rows.forEach((row, index) => {
    for (let instance = bags.offsets[row]!; instance < bags.offsets[row + 1]!; instance++) instances.push(instance);
    offsets[index + 1] = instances.length;
  });
  return { features: selectRows(features, rows), bags: { offsets, instances: selectRows(bags.instances, instances) } };
}

export function selectTraining(data: TrainingSet, rows: number[]): TrainingSet {
  const { labels, weights, groups } = data;
  return {
    ...selectExamples(data, rows),
    labels: new Uint8Array(rows.map((row) => labels[row]!)),
    weights: weights && new Float32Array(rows.map((row) => weights[row]!)),
    groups: groups && new Int32Array(rows.map((row) => groups[row]!)),
  };
}
