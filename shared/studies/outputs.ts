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
  run: { institution: string; report_id: string },
): Promise<Outputs> {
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
