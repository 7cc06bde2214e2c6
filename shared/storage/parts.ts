/** The parts that uploads bring, and the entries that say which offerings they are about. */
import { gunzipSync, gzipSync } from "node:zlib";
import { LRUCache } from "lru-cache";
import type { Bundle } from "../ingest/bundles.ts";
import { ANY, keysOf, type Part, type Scope } from "../ingest/parts.ts";
import { alias, dataKeys, digest } from "./keys.ts";
import { encodeJson, readStored } from "./objects.ts";
import type { Store } from "./store.ts";
import type { Entry, PartEntry } from "./upload-records.ts";

/** No term's key is this, so no offering's prefix reaches the bundles. */
export const BUNDLES = "_bundles";

/** A roster for the whole institution is read by every offering. A part never changes, so it can be kept. */
const shared = new LRUCache<string, Part>({ max: 16, ttl: 60_000, ttlAutopurge: true });

/** Starts the id of every entry of this scope, and names an offering's assembly. */
export function entryKey(scope: Scope): string {
  return keysOf(scope)
    .map((key) => (key === ANY ? key : alias(key)))
    .join("#");
}

/** Stores the part unless the same content is stored already, and returns its id. */
export async function writePart(store: Store, part: Part | Bundle): Promise<string> {
  const json = encodeJson(part);
  const id = digest(store.institution, json);
  const key = dataKeys.part(store.institution, id);
  if (!(await store.data.head(key))) await store.data.put(key, gzipSync(json, { level: 1 }));
  return id;
}

export function readStoredPart<Of extends Part | Bundle>(store: Store, id: string): Promise<Of> {
  return readStored(store.data, dataKeys.part(store.institution, id), (bytes) => JSON.parse(String(gunzipSync(bytes))));
}

export async function readPart(store: Store, { part: id, course }: PartEntry): Promise<Part> {
  const part = shared.get(id) ?? (await readStoredPart<Part>(store, id));
  if (course === null) shared.set(id, part);
  return part;
}

export function entryId({ key, upload, listedAt, ...entry }: Entry): string {
  return `${key}#${upload}#${listedAt}#${entry.kind === "whole" ? entry.revision.id : entry.part}`;
}

export function broughtId(entry: Entry): string {
  return `${entry.upload}#${entryId(entry)}`;
}

/** By upload first, so that a crash leaves no entry that its upload cannot find. */
export async function writeEntries({ records }: Store, entries: Entry[]): Promise<void> {
  await records.brought.putMany(entries.map((entry) => [broughtId(entry), entry]));
  await records.entries.putMany(entries.map((entry) => [entryId(entry), entry]));
}

/** From both lists, since a write that races a removal can leave an entry in only one. */
export async function everyEntry({ records }: Store): Promise<Entry[]> {
  const entries = [...(await records.brought.list()), ...(await records.entries.list())];
  return [...new Map(entries.map((entry) => [entryId(entry), entry])).values()];
}
