/** The results store is a projection of the pointers: copies of immutable files, under names that never change. */
import type { OfferingName } from "../domain/offering.ts";
import { dataKeys, offeringId, resultsStem } from "../storage/keys.ts";
import { readStored, wins } from "../storage/objects.ts";
import type { OfferingRecord } from "../storage/records.ts";
import type { Store } from "../storage/store.ts";

export async function projectRevision(store: Store, name: OfferingName): Promise<void> {
  await Promise.all(
    (["enrolments", "bags"] as const).map((table) =>
      project(store, name, `${resultsStem(store.institution, table, name)}.parquet`, ({ revision }) =>
        revision ? dataKeys.revision(store.institution, revision.id, `${table}.parquet`) : undefined,
      ),
    ),
  );
}

export async function projectScores(store: Store, name: OfferingName, { everyAsOf = false } = {}): Promise<void> {
  const fileOf = (scoreSet: string | undefined): string | undefined =>
    scoreSet && dataKeys.scores(store.institution, scoreSet);
  await project(store, name, `${resultsStem(store.institution, "scores", name)}.parquet`, ({ scores }) =>
    fileOf(scores?.id),
  );

  const stem = `${resultsStem(store.institution, "score_history", name)}_`;
  const present = (await store.results.list(stem)).map(({ key }) => key.slice(stem.length, -".parquet".length));
  const { served: sets = {}, scores } = (await store.records.offerings.get(offeringId(name))) ?? {};
  const served = Object.keys(sets).sort((a, b) => a.localeCompare(b, "en", { numeric: true }));
  // Only the current as-of is ever scored again, but one of the last two may have been when a worker died.
  const recent = everyAsOf ? served : served.filter((asOf, at) => sets[asOf] === scores?.id || at >= served.length - 2);
  const unsettled = new Set(served).symmetricDifference(new Set(present)).union(new Set(recent));
  for (const asOf of unsettled) {
    await project(store, name, `${stem}${asOf}.parquet`, (offering) => fileOf(offering.served[asOf]));
  }
}

/** The write is conditional and the pointer is read again after it, so a slow worker cannot leave an old copy. */
async function project(
  store: Store,
  name: OfferingName,
  key: string,
  fileOf: (offering: OfferingRecord) => string | undefined,
): Promise<void> {
  const wantedFile = async (): Promise<string | undefined> => {
    const offering = await store.records.offerings.get(offeringId(name));
    return offering && fileOf(offering);
  };
  for (;;) {
    const seen = await store.results.head(key);
    const file = await wantedFile();
    if (file !== undefined) {
      const bytes = await readStored(store.data, file, (stored) => stored);
      if (!(await wins(store.results.put(key, bytes, seen?.etag ?? null)))) continue;
    } else if (seen !== undefined) {
      await store.results.delete(key);
    }
    if ((await wantedFile()) === file) return;
  }
}
