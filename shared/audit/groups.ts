import { compareText, type ProtectedAttributes } from "../domain/offering.ts";
import { countStudents, type Predictions, SMALLEST_GROUP } from "./held-out.ts";

/** A null value stands for everyone else: those with none recorded, and those whose group is not shown. */
export type Group = { value: string | null; rows: number[]; students: number };

/**
 * The groups that may be published, largest first and the pool last. Small ones are pooled, unnamed. A pool that is
 * itself too small takes in the next smallest group, or subtracting the rest from the totals would give it away.
 */
export function publishableGroups(bags: Predictions["bags"], attribute: keyof ProtectedAttributes): Group[] {
  const groupOf = (value: string | null, rows: number[]): Group => ({
    value,
    rows,
    students: countStudents(bags, rows),
  });
  const all = [...Map.groupBy(bags.keys(), (row) => bags[row]!.attributes[attribute])]
    .map(([value, rows]) => groupOf(value, rows))
    .sort((a, b) => b.students - a.students || compareText(a.value ?? "", b.value ?? ""));
  const isShown = ({ value, students }: Group) => value !== null && students >= SMALLEST_GROUP;
  const shown = all.filter(isShown);
  const hidden = all.flatMap((group) => (isShown(group) ? [] : group.rows));
  if (hidden.length === 0) return shown;
  const pool = countStudents(bags, hidden) < SMALLEST_GROUP ? hidden.concat(shown.pop()?.rows ?? []) : hidden;
  return shown.length === 0 ? [] : [...shown, groupOf(null, pool)];
}
