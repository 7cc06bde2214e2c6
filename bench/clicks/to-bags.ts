/** The work of the ingest and build-bags stages on a folder. Prints the clicks that were stored. */
import { openLocal } from "../../cli/runtime/local.ts";
import { readOfferings } from "../../shared/assembly/read.ts";
import { sum } from "../../shared/stats/summary.ts";
import { writeBags, writeOffering } from "../../shared/storage/revisions.ts";

const [folder, data] = process.argv.slice(2) as [string, string];
using local = openLocal({ data, institution: "default" });

let clicks = 0;
for (const offering of await readOfferings([folder])) {
  await writeBags(local.store, await writeOffering(local.store, offering));
  for (const { activity } of offering.enrolments) clicks += sum(activity?.clicks ?? []);
}
console.log(String(clicks));
