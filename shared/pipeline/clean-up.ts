/** Deletes what nothing has named for a week. Weekly snapshots and served history are always named. */

import { ANSWER_LIFETIME_MS } from "../storage/answers.ts";
import { collection } from "../storage/collection.ts";
import { folderOf, inventoryOf, type Kind, prefixOf } from "../storage/inventory.ts";
import { dataKeys, UPLOAD_RETENTION_DAYS } from "../storage/keys.ts";
import { everyEntry } from "../storage/parts.ts";
import { CURRENT } from "../storage/records.ts";
import { removeScoreSet } from "../storage/scores.ts";
import type { Store } from "../storage/store.ts";
import { discard } from "./raw-uploads.ts";
import { filesOf } from "./uploads.ts";

const DAY_MS = 86_400_000;
/** Long enough for any work in flight, cursor or weekly reader of the change feed. */
const UNUSED_DAYS = 7;
const FEED_MARK_DAYS = 90;

type Unused = { kind: Kind; id: string; since: number };

/** Does nothing if it has run in the past day. */
export async function cleanUp(store: Store): Promise<void> {
  const runs = collection<number>(store.table, `${store.institution}#clean-up`);
  if (Date.now() - ((await runs.get(CURRENT)) ?? 0) < DAY_MS) return;
  await removeUnused(store);
  await expire(store, folderOf(dataKeys.answer(store.institution, "")), ANSWER_LIFETIME_MS);
  await expire(store, folderOf(dataKeys.feed(store.institution, "")), FEED_MARK_DAYS * DAY_MS);
  for (const upload of await store.records.uploads.list()) {
    const files = await filesOf(store, upload);
    const isOld = (time: string): boolean => isOlder(time, UPLOAD_RETENTION_DAYS * DAY_MS);
    // A file that was copied in while nothing was running has yet to be read, however old it is.
    const readBy = upload.announced ? new Date().toISOString() : (upload.reading?.listedAt ?? "");
    await discard(
      store,
      files.filter(({ receivedAt }) => isOld(receivedAt) && receivedAt < readBy),
    );
  }
  await runs.put(CURRENT, Date.now());
}

async function removeUnused(store: Store): Promise<void> {
  const marks = collection<Unused>(store.table, `${store.institution}#unused`);
  const marked = new Map((await marks.list()).map(({ kind, id, since }) => [`${kind}#${id}`, since]));
  const inUse = await readInUse(store);
  for (const kind of Object.keys(inUse) as Kind[]) {
    for (const id of (await inventoryOf(store, kind)).keys()) {
      if (inUse[kind].has(id)) continue;
      const mark = `${kind}#${id}`;
      const since = marked.get(mark);
      if (since === undefined) await marks.put(mark, { kind, id, since: Date.now() });
      else if (Date.now() - since < UNUSED_DAYS * DAY_MS) marked.delete(mark);
      else await remove(store, kind, id);
    }
  }
  // These are gone, or in use again.
  for (const mark of marked.keys()) await marks.delete(mark);
}

async function readInUse(store: Store): Promise<Record<Kind, Set<string | null | undefined>>> {
  const { records } = store;
  const [entries, revisions, offerings, serving, pin] = await Promise.all([
    everyEntry(store),
    records.revisions.list(),
    records.offerings.list(),
    records.serving.get(CURRENT),
    records.pin.get(CURRENT),
  ]);
  const scoreSets = offerings.map(({ scores }) => scores);
  return {
    part: new Set(entries.map((entry) => (entry.kind === "whole" ? null : entry.part))),
    revision: new Set([
      ...entries.map((entry) => (entry.kind === "whole" ? entry.revision.id : null)),
      ...revisions.map(({ id }) => id),
      ...offerings.flatMap(({ revision, scores }) => [revision?.id, scores?.revision]),
    ]),
    scores: new Set(offerings.flatMap(({ served }) => Object.values(served))),
    model: new Set([
      pin?.model,
      serving?.model,
      serving?.best,
      ...(serving?.wanted ?? []),
      ...(serving?.earlier ?? []),
      ...scoreSets.map((scores) => scores?.model),
    ]),
  };
}

async function remove(store: Store, kind: Kind, id: string): Promise<void> {
  if (kind === "scores") return removeScoreSet(store, id);
  // Each of these says that the rest is there, so it goes first.
  if (kind === "model") await store.records.models.delete(id);
  if (kind === "revision") await store.data.purge(dataKeys.revision(store.institution, id, "offering.json"));
  await store.data.purge(prefixOf(store, kind, id));
}

async function expire({ data }: Store, folder: string, lifetimeMs: number): Promise<void> {
  for (const { key, receivedAt } of await data.list(folder)) if (isOlder(receivedAt, lifetimeMs)) await data.purge(key);
}

function isOlder(time: string, ageMs: number): boolean {
  return Date.now() - Date.parse(time) > ageMs;
}
