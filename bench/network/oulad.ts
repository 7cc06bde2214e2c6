import { buildBags, type Cohort } from "../../shared/bags/bags.ts";
import { readExport } from "../../shared/ingest/export.ts";
import { filesAt } from "../../shared/ingest/files.ts";
import { splitAtTerm } from "../../shared/risk/backtest.ts";

/** A term of the export at `path`, and the finished terms before it. */
export async function readTerms(path: string, term: string): Promise<{ history: Cohort[]; tested: Cohort[] }> {
  const { offerings } = await readExport(await filesAt([path]), {});
  return splitAtTerm(offerings.map(buildBags), term);
}
