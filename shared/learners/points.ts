/** Row-major numbers with none missing. A learner's `Matrix` is one too. */
export type Points = { rows: number; columns: number; values: Float64Array | Float32Array };

export function pointsOf(rows: readonly (readonly number[])[]): Points {
  return { rows: rows.length, columns: rows[0]?.length ?? 0, values: Float64Array.from(rows.flat()) };
}

export function rowsOf({ rows, columns, values }: Points): number[][] {
  return Array.from({ length: rows }, (_, row) => [...values.subarray(row * columns, (row + 1) * columns)]);
}

/** Between row `a` of one row-major array and row `b` of another. */
export function squaredDistance(
  these: Points["values"],
  a: number,
  those: Points["values"],
  b: number,
  columns: number,
): number {
  let total = 0;
  for (let column = 0; column < columns; column++) {
    const gap = these[a * columns + column]! - those[b * columns + column]!;
    total += gap * gap;
  }
  return total;
}
