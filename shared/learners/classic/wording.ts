/** The pieces of a printed tree or rule. */
import type { Names } from "./immediate.ts";
import { type Counts, massOf } from "./splitter.ts";

/** Holds when the column's value is above the threshold, or with `high` false when it is not. */
export type Condition = { column: number; threshold: number; high: boolean };

export const brief = (value: number): string => String(Number(value.toPrecision(6)));

export function conditionText({ column, threshold, high }: Condition, names: Names): string {
  return `${names.columns[column]} ${high ? ">" : "<="} ${brief(threshold)}`;
}

export function conditionsText(conditions: Condition[], names: Names): string {
  return conditions.map((condition) => conditionText(condition, names)).join(" and ");
}

/** Such as "pass (right for 96% of 412)". */
export function verdictText(counts: Counts, names: Names, isPositive = counts.positive > counts.negative): string {
  const [name, mass] = [names.classes[Number(isPositive)]!, massOf(counts)];
  if (mass === 0) return name;
  const right = (isPositive ? counts.positive : counts.negative) / mass;
  return `${name} (right for ${Math.round(100 * right)}% of ${Number(mass.toFixed(1))})`;
}
