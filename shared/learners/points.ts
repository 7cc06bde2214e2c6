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
  // In the plane, a loop costs more than the arithmetic does.
  if (columns === 2) {
    const across = these[2 * a]! - those[2 * b]!;
    const up = these[2 * a + 1]! - those[2 * b + 1]!;
    return across * across + up * up;
  }
  let total = 0;
  for (let column = 0; column < columns; column++) {
    const gap = these[a * columns + column]! - those[b * columns + column]!;
    total += gap * gap;
  }
  return total;
}

export function selectPoints({ columns, values }: Points, rows: ArrayLike<number>): Points {
  const selected = new Float64Array(rows.length * columns);
  for (let index = 0; index < rows.length; index++) {
    for (let column = 0; column < columns; column++) {
      selected[index * columns + column] = values[rows[index]! * columns + column]!;
    }
  }
  return { rows: rows.length, columns, values: selected };
}

/** `places[row]` is where that row is among the distinct points. */
export type Distinct = { points: Points; counts: Float64Array; places: Int32Array };

/** Marks repeat a great deal. Sorted by the first column, then the next, so that the order of rows changes nothing. */
export function distinctOf(points: Points): Distinct {
  const { rows, columns, values } = points;
  function compare(a: number, b: number): number {
    for (let column = 0; column < columns; column++) {
      const gap = values[a * columns + column]! - values[b * columns + column]!;
      if (gap !== 0) return gap < 0 ? -1 : 1;
    }
    return 0;
  }
  const order: number[] = [];
  for (let row = 0; row < rows; row++) order.push(row);
  order.sort(compare);

  const firsts: number[] = [];
  const counts = new Float64Array(rows);
  const places = new Int32Array(rows);
  for (let at = 0; at < rows; at++) {
    if (at === 0 || compare(order[at - 1]!, order[at]!) !== 0) firsts.push(order[at]!);
    places[order[at]!] = firsts.length - 1;
    counts[firsts.length - 1]!++;
  }
  return { points: selectPoints(points, firsts), counts: counts.slice(0, firsts.length), places };
}
