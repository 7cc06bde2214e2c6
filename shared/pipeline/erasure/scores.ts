/** Takes erased students out of what was served. Everyone else's history stays as it was. */
import type { Score } from "../../domain/score.ts";
import type { IsErased } from "../../storage/erasures.ts";
import { inventoryOf } from "../../storage/inventory.ts";
import { digest, offeringId } from "../../storage/keys.ts";
import type { OfferingRecord } from "../../storage/records.ts";
import { countBands, readScoreSet, removeScoreSet, writeScoreSet } from "../../storage/scores.ts";
import type { Store } from "../../storage/store.ts";
import { projectRevision, projectScores } from "../projection.ts";
import type { Replacements } from "./uploads.ts";

export async function eraseFromScores(store: Store, isErased: IsErased, { revisions }: Replacements): Promise<void> {
  const { offerings } = store.records;
  const copyOf = (scoreSet: string, kept: Score[]): string =>
    digest(
      scoreSet,
      kept.map((score) => score.student_id),
    );

  for (const id of (await inventoryOf(store, "scores")).keys()) {
    const scores = await readScoreSet(store, id);
    if (await holdsRowNumbers(store, scores)) continue;
    const kept = scores.filter(({ student_id }) => !isErased(student_id));
    if (kept.length === scores.length) continue;

    const copy = copyOf(id, kept);
    await offerings.update(offeringId(scores[0]!), async (current) => {
      const offering = current!;
      // The count changes the record even where nothing else does, so that a scoring run that began earlier starts again.
      const touched = { ...offering, erasures: (offering.erasures ?? 0) + 1 };
      if (!Object.values(offering.served).includes(id)) return touched;
      await writeScoreSet(store, copy, kept);
      return withCopy(touched, id, copy, kept);
    });
    await projectScores(store, scores[0]!, { everyAsOf: true });
    await removeScoreSet(store, id);
  }

  // Until the offering is scored again, predictions are made against the revision that its scores name.
  for (const listed of await offerings.list()) {
    if (revisions.has(listed.scores?.revision ?? "")) {
      await offerings.update(offeringId(listed), ({ scores, ...offering } = listed) => ({
        ...offering,
        scores: scores && { ...scores, revision: revisions.get(scores.revision)?.id ?? scores.revision },
      }));
    }
    // An earlier sweep may have died between a pointer and its projection.
    if (listed.revision && [...revisions.values()].some((each) => each?.id === listed.revision!.id))
      await projectRevision(store, listed);
  }
}

function withCopy(offering: OfferingRecord, original: string, copy: string, kept: Score[]): OfferingRecord {
  const { scores, served } = offering;
  return {
    ...offering,
    scores: scores?.id === original ? { ...scores, id: copy, bands: countBands(kept) } : scores,
    served: Object.fromEntries(Object.entries(served).map(([asOf, id]) => [asOf, id === original ? copy : id])),
  };
}

async function holdsRowNumbers({ records }: Store, scores: Score[]): Promise<boolean> {
  if (scores.length === 0 || !scores.every(({ student_id }) => /^[1-9]\d{0,5}$/.test(student_id))) return false;
  const revisions = await records.revisions.list({ prefix: `${offeringId(scores[0]!)}#` });
  return revisions.some(({ numbered, dataAsOf }) => numbered && dataAsOf === scores[0]!.data_as_of);
}
