/** Which of the parts that uploads have brought are in force, and which offerings they bear on. */
import { byBundleOrder } from "../assembly/evidence.ts";
import { latestOf } from "../domain/term.ts";
import { applyDeltas, type Bundle } from "../ingest/bundles.ts";
import { ANY, keysOf, type Part } from "../ingest/parts.ts";
import { BUNDLES, entryId, entryKey, readStoredPart, writeEntries, writePart } from "../storage/parts.ts";
import type { Store } from "../storage/store.ts";
import type { Entry, PartEntry, Provenance } from "../storage/upload-records.ts";
import { isRetracted } from "./uploads.ts";

export type Standing = Entry & { confirmed: boolean; inForce: boolean };

export async function entryFor(store: Store, part: Part | Bundle, from: Provenance): Promise<PartEntry> {
  const { upload, listedAt, source, seed, deep } = from;
  const { kind, file, receivedAt } = part;
  const { course, term } = kind === "bundle" ? { course: null, term: null } : part;
  const key = kind === "bundle" ? BUNDLES : entryKey(part);
  const hasResults = kind === "outcomes" || (kind === "gradebook" && part.students.some(({ result }) => result));
  const delta = kind === "bundle" && part.delta;
  const about = { key, course, term, kind, file, receivedAt, hasResults, delta };
  return { upload, listedAt, source, seed, deep, ...about, part: await writePart(store, part) };
}

/** An entry counts once its whole reading is stored, and until its upload is retracted. */
export async function standingOf({ records }: Store, entries: Entry[]): Promise<Standing[]> {
  const ids = [...new Set(entries.map(({ upload }) => upload))];
  const uploads = new Map(await Promise.all(ids.map(async (id) => [id, await records.uploads.get(id)] as const)));
  return entries.map((entry) => {
    const upload = uploads.get(entry.upload);
    const inForce = Boolean(upload?.reading && entry.listedAt <= upload.reading.listedAt);
    const confirmed = entry.receivedAt <= (upload?.confirmedAt ?? "");
    return { ...entry, confirmed, inForce: inForce && !isRetracted(upload!, entry.receivedAt) };
  });
}

/**
 * The entries that a later reading of the same file has replaced: a late `earlymark.json` can change what a file means.
 * A file that was overwritten, has expired or is now refused keeps what it brought.
 */
export function superseded(brought: Entry[], committedAt: string): Entry[] {
  const originOf = (entry: Entry): string => (entry.kind === "whole" ? entry.key : `${entry.receivedAt} ${entry.file}`);
  const committed = brought.filter(({ listedAt }) => listedAt <= committedAt);
  return [...Map.groupBy(committed, originOf).values()].flatMap((alike) => {
    const last = latestOf(alike.map(({ listedAt }) => listedAt));
    return alike.filter(({ listedAt }) => listedAt < last);
  });
}

export function describesClass({ kind }: Entry): boolean {
  return kind === "gradebook" || kind === "whole";
}

/** An entry of each offering that these bear on, and whether they may add to the history. */
export async function offeringsUnder({ records }: Store, entries: Entry[]): Promise<Map<string, [Entry, boolean]>> {
  const found = new Map<string, [Entry, boolean]>();
  const add = (entry: Entry, cause: Entry): void => {
    found.set(entry.key, [entry, cause.hasResults || (found.get(entry.key)?.[1] ?? false)]);
  };
  for (const entry of entries.filter(describesClass)) add(entry, entry);

  const sides = entries.filter((entry) => !describesClass(entry) && entry.kind !== "bundle");
  for (const [term, alike] of Map.groupBy(sides, ({ key }) => key.split("#")[0]!)) {
    const byCourse = Map.groupBy(alike, (side) => keysOf(side)[1]);
    const listed = await records.entries.list({ prefix: term === ANY ? "" : `${term}#` });
    for (const entry of listed.filter(({ kind }) => kind === "gradebook")) {
      for (const course of [ANY, keysOf(entry)[1]]) for (const side of byCourse.get(course) ?? []) add(entry, side);
    }
  }
  return found;
}

/**
 * Works out again the classes of every OneRoster delta from `since` on, after a bundle has come or gone. Returns all the
 * entries that deltas have or had, of which `dropped` no longer apply.
 */
export async function reapplyDeltas(store: Store, since: string): Promise<{ entries: Entry[]; dropped: Entry[] }> {
  const { records } = store;
  const touched = new Map<string, Entry>();
  let wanted = new Set<string>();
  for (let done = ""; ; ) {
    const chain = await bundlesFor(store, since);
    if (JSON.stringify(chain) === done) break;
    done = JSON.stringify(chain);
    wanted = new Set();
    const bundles = await Promise.all(
      chain.map(async (entry) => ({ ...(await readStoredPart<Bundle>(store, entry.part)), entry })),
    );
    const applied = applyDeltas(bundles).filter(({ bundle }) => bundle.receivedAt >= since);

    for (const [upload, own] of Map.groupBy(applied, ({ bundle }) => bundle.entry.upload)) {
      const entries: Entry[] = [];
      for (const { bundle, parts } of own)
        for (const part of parts) entries.push(await entryFor(store, part, bundle.entry));
      await writeEntries(store, entries);
      const files = new Set(own.map(({ bundle }) => `${bundle.receivedAt} ${bundle.file}`));
      for (const entry of await records.brought.list({ prefix: `${upload}#` })) {
        if (entry.kind !== "bundle" && files.has(`${entry.receivedAt} ${entry.file}`))
          touched.set(entryId(entry), entry);
      }
      for (const entry of entries) wanted.add(entryId(entry));
      const deltaProblems = own.flatMap(({ problems }) => problems);
      await records.uploads.update(upload, (current) => ({ ...current!, deltaProblems }));
    }
  }
  const entries = [...touched.values()];
  return { entries, dropped: entries.filter((entry) => !wanted.has(entryId(entry))) };
}

/** From the last bulk bundle before `since`, which holds all that the deltas after it need. */
async function bundlesFor(store: Store, since: string): Promise<PartEntry[]> {
  const standing = await standingOf(store, await store.records.entries.list({ prefix: `${BUNDLES}#` }));
  const all = standing.filter((entry): entry is Standing & PartEntry => entry.inForce).sort(byBundleOrder);
  const chain = all.slice(
    Math.max(
      0,
      all.findLastIndex(({ delta, receivedAt }) => !delta && receivedAt < since),
    ),
  );
  return chain.slice(0, chain.findLastIndex(({ delta, receivedAt }) => delta && receivedAt >= since) + 1);
}
