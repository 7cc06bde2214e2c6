/** Which revision of an offering is current. */
import { compareText, type OfferingName } from "../domain/offering.ts";
import { offeringId } from "../storage/keys.ts";
import { CURRENT } from "../storage/records.ts";
import type { Store } from "../storage/store.ts";
import type { Revision } from "../storage/upload-records.ts";
import { projectRevision, projectScores } from "./projection.ts";

export function buildingId(revision: Revision): string {
  return `${revision.upload}#${offeringId(revision)}#${revision.listedAt}`;
}

/** By what the data says first and by its arrival only then, so that any order of events ends the same. */
export function compareRevisions(a: Revision, b: Revision): number {
  const finished = (revision: Revision): number => Number(revision.state === "finished");
  return (
    finished(a) - finished(b) ||
    (a.asOfDay ?? 0) - (b.asOfDay ?? 0) ||
    compareText(a.receivedAt, b.receivedAt) ||
    compareText(a.id, b.id) ||
    compareText(a.upload, b.upload)
  );
}

/** Enters a revision whose files are all written. It replaces any earlier reading of the same upload. */
export async function enterRevision(store: Store, revision: Revision): Promise<void> {
  await store.records.revisions.update(`${offeringId(revision)}#${revision.upload}`, (entered) =>
    entered && entered.listedAt > revision.listedAt ? entered : revision,
  );
  await adoptNewestRevision(store, revision);
}

/** Points the offering at its newest revision from the store's source, and brings the results in line. */
export async function adoptNewestRevision(store: Store, { course, term }: OfferingName): Promise<void> {
  const { records } = store;
  const id = offeringId({ course, term });
  await records.offerings.converge(id, async (current) => {
    const held = await records.source.get(CURRENT);
    const entered = await records.revisions.list({ prefix: `${id}#` });
    const revision =
      entered
        .filter(({ source }) => source === held?.source)
        .sort(compareRevisions)
        .at(-1) ?? null;
    const kept = current?.revision?.source === revision?.source ? current : undefined;
    // A running offering keeps its scores, marked stale, until the new ones are ready.
    const scores = revision?.state === "running" ? (kept?.scores ?? null) : null;
    return { course, term, revision, scores, served: kept?.served ?? {} };
  });
  await Promise.all([projectRevision(store, { course, term }), projectScores(store, { course, term })]);
}
