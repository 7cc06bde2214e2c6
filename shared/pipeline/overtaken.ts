/** A term's last weekly file says that it is running. Only the files of a later term can show that it has since ended. */
import { dateOf, latestOf, nameKey } from "../domain/term.ts";
import type { Store } from "../storage/store.ts";
import type { AssemblyRecord } from "../storage/upload-records.ts";
import { reassemble } from "./reassembly.ts";

/** Ends the offerings that a later term has overtaken, and revives those whose later term was retracted. */
export async function endOvertaken(store: Store, changedBy: string): Promise<void> {
  // The last round catches an offering that another upload changed meanwhile.
  for (;;) {
    const assemblies = await store.records.assemblies.list();
    const isOvertaken = overtakenTest(assemblies);
    const due = assemblies.filter((assembly) => isOvertaken(assembly) !== Boolean(assembly.overtaken));
    if (due.length === 0) return;
    for (const assembly of due) await reassemble(store, assembly.name, changedBy, !assembly.overtaken);
  }
}

function overtakenTest(assemblies: AssemblyRecord[]): (assembly: AssemblyRecord) => boolean {
  const revisions = assemblies.flatMap(({ revision }) => revision ?? []);
  const terms = [...Map.groupBy(revisions, ({ source, termStart }) => `${source} ${termStart}`).values()].map(
    (alike) => ({ ...alike[0]!, dataAsOf: latestOf(alike.map(({ dataAsOf }) => dataAsOf)) }),
  );
  // A file that names no term may be about any, so it speaks only for its own course.
  const unnamed = Map.groupBy(
    revisions.filter(({ termStart }) => termStart === null),
    ({ course }) => nameKey(course),
  );

  return ({ revision, runsUntil }) => {
    if (!revision?.termStart || !runsUntil) return false;
    const later = terms.filter(({ termStart }) => (termStart ?? "") > revision.termStart!);
    return [...later, ...(unnamed.get(nameKey(revision.course)) ?? [])].some(
      ({ source, dataAsOf }) => source === revision.source && dateOf(dataAsOf) > runsUntil,
    );
  };
}
