/** The work of the ingest and build-bags stages on a folder. Prints the clicks that reached the bags. */
import { openLocal } from "../../cli/runtime/local.ts";
import { readOfferings } from "../../shared/assembly/read.ts";
import { buildBags } from "../../shared/bags/bags.ts";
import { sum } from "../../shared/stats/summary.ts";
import { readOffering, writeBags, writeOffering } from "../../shared/storage/revisions.ts";

const [folder, data] = process.argv.slice(2) as [string, string];
using local = openLocal({ data, institution: "default" });

let clicks = 0;
for (const offering of await readOfferings([folder])) {
  const revision = await writeOffering(local.store, offering);
  const cohort = buildBags(await readOffering(local.store, revision));
  await writeBags(local.store, revision, cohort);
  for (const { activity } of cohort.bags) clicks += sum(activity?.clicks ?? []);
}
console.log(String(clicks));
