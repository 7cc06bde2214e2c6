/** A finished study as files. */
import { encodeParquet } from "../storage/parquet.ts";
import { STUDY_TABLES, type StudyTable } from "../storage/study-tables.ts";
import type { Columns } from "../storage/tables.ts";
import type { StudyName } from "./catalogue.ts";
import type { Findings } from "./study.ts";
import type { Plan } from "./tasks.ts";

export type StudyDocument = Findings & { study: StudyName; options: unknown };

export type Outputs = { document: StudyDocument; html: string; tables: [table: StudyTable, parquet: Uint8Array][] };

export async function outputsOf(
  { name, study, options }: Plan,
  findings: Findings,
  { institution, id, requestedAt }: { institution: string; id: string; requestedAt: string },
): Promise<Outputs> {
  const run = { institution, report_id: id, ran_at: requestedAt, options: JSON.stringify(options) };
  const tables = Object.entries({ [study.table]: findings.results, ...findings.tables }) as [StudyTable, object[]][];
  return {
    document: { study: name, options, ...findings },
    html: await study.report(findings),
    tables: tables.map(([table, rows]) => [
      table,
      encodeParquet<Columns>(
        STUDY_TABLES[table],
        rows.map((row) => ({ ...run, ...row })),
      ),
    ]),
  };
}
