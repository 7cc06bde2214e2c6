import { readOfferings } from "../../shared/assembly/read.ts";
import { buildBags, type Cohort } from "../../shared/bags/bags.ts";
import { splitAtTerm } from "../../shared/risk/backtest.ts";

/** A term of the export at `path`, and the finished terms before it. */
export async function readTerms(path: string, term: string): Promise<{ history: Cohort[]; tested: Cohort[] }> {
  const offerings = await readOfferings([path]);
  return splitAtTerm(offerings.map(buildBags), term);
}
