/** Migrations as result rows. */
import type { Findings, StudyRow } from "../study.ts";
import type { Consistency } from "./consistency.ts";
import { migrationFinding } from "./moves.ts";
import type { Migration, StudentRow } from "./shapes.ts";

export type Traced = { migration: Migration; students: StudentRow[] };
export type Details = { migrations: Migration[]; consistency: Consistency[]; leftOut: string[] };
export type MigrationFindings = Findings<"study_migration", Details>;

export function migrationFindings(traced: Traced[], consistency: Consistency[], leftOut: string[]): MigrationFindings {
  const migrations = traced.map(({ migration }) => migration);
  const students = traced.flatMap((each) => each.students);
  return {
    finding: migrationFinding(migrations),
    results: migrations.flatMap(rowsOf),
    details: { migrations, consistency, leftOut },
    // Parquet's lists hold nulls, though the row type does not say so.
    tables: { study_migration_students: students as StudyRow<"study_migration_students">[] },
  };
}

/** A row for each cluster at each step. The ranking at the end of term has no step number, and no moves. */
function rowsOf({ course, term, out_of, steps }: Migration): StudyRow<"study_migration">[] {
  return steps.flatMap(({ assessment, k, silhouette, clusters, flows }, at) =>
    clusters.map((cluster) => {
      const arrivals = (direction: number) =>
        assessment === null || at === 0
          ? null
          : flows
              .filter(({ from, to }) => to === cluster.cluster && from !== null && Math.sign(to - from) === direction)
              .reduce((total, { students }) => total + students, 0);
      const step = assessment === null ? null : at + 1;
      return {
        course,
        term,
        step,
        assessment,
        k,
        silhouette,
        ...cluster,
        out_of,
        moved_up: arrivals(1),
        moved_down: arrivals(-1),
      };
    }),
  );
}
