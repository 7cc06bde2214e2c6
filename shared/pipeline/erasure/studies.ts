import { InputError } from "../../domain/errors.ts";
import type { IsErased } from "../../storage/erasures.ts";
import { resultsPrefix } from "../../storage/keys.ts";
import { decodeParquet } from "../../storage/parquet.ts";
import { removeReportFiles, reportsOf } from "../../storage/reports.ts";
import type { Store } from "../../storage/store.ts";
import { pinStudy, queueStudy } from "../study-requests.ts";

/**
 * Removes every report that names an erased student, and asks again for those that were made from stored data. Only
 * migration names students. Call it once the offerings point at their new revisions and the old ones are gone.
 */
export async function eraseFromStudies(store: Store, isErased: IsErased): Promise<void> {
  const prefix = resultsPrefix(store.institution, "study_migration_students");
  for (const { key } of await store.results.list(prefix)) {
    const bytes = await store.results.get(key);
    const rows = bytes ? await decodeParquet({ student_id: "string" }, bytes) : [];
    if (!rows.some((row) => isErased(row.student_id!))) continue;

    const id = key.slice(prefix.length, -".parquet".length);
    const report = await reportsOf(store).get(id);
    await reportsOf(store).delete(id);
    await removeReportFiles(store, id);
    if (!report?.selection) continue;
    try {
      await queueStudy(store, await pinStudy(store, { ...report, selection: report.selection }));
    } catch (error) {
      // Its offerings have been retracted since, so there is nothing to remake it from.
      if (!(error instanceof InputError)) throw error;
    }
  }
}
