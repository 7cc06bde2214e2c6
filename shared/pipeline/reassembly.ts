/** An offering's current revision, as a function of the entries that are in force. */
import { assemble } from "../assembly/assemble.ts";
import { buildBags } from "../bags/bags.ts";
import { compareText, type Offering, type OfferingName } from "../domain/offering.ts";
import { scopesOver } from "../ingest/parts.ts";
import { dataKeys, digest, offeringId } from "../storage/keys.ts";
import { entryKey, readPart } from "../storage/parts.ts";
import { CURRENT } from "../storage/records.ts";
import { writeBags, writeOffering } from "../storage/revisions.ts";
import type { Store } from "../storage/store.ts";
import type { AssemblyRecord, PartEntry, Revision } from "../storage/upload-records.ts";
import { describesClass, type Standing, standingOf } from "./entries.ts";
import { adoptNewestRevision, compareRevisions, summaryOf } from "./offerings.ts";

type Made = Pick<AssemblyRecord, "revision" | "runsUntil" | "match" | "findings">;

/**
 * Reads this offering's parts and no other's, and none if nothing has changed. `changedBy` is the upload that asks. The
 * offering stays as `overtaken` as it was, unless told.
 */
export async function reassemble(
  store: Store,
  name: OfferingName,
  changedBy: string,
  overtaken?: boolean,
): Promise<void> {
  const { records } = store;
  const key = entryKey(name);
  let retracted = new Set<string>();

  const { names } = await records.assemblies.converge(key, async (current) => {
    const source = (await records.source.get(CURRENT))?.source;
    const lists = await Promise.all(
      scopesOver(name).map((scope) => records.entries.list({ prefix: `${entryKey(scope)}#` })),
    );
    const standing = await standingOf(store, lists.flat());
    const entries = standing.filter((entry) => entry.inForce && entry.source === source);
    retracted = uploadsOf(standing).difference(uploadsOf(standing.filter(({ inForce }) => inForce)));

    const basis = digest(entries.map(({ listedAt: _, ...entry }) => JSON.stringify(entry)).sort());
    const isOvertaken = overtaken ?? current?.overtaken ?? false;
    if (current?.basis === basis && Boolean(current.overtaken) === isOvertaken) return current;
    const made = await make(store, entries, isOvertaken);
    const names = [...(current?.names ?? []), ...(made.revision ? [made.revision] : [])];
    return {
      key,
      name: { course: (made.revision ?? name).course, term: (made.revision ?? name).term },
      basis,
      changedBy,
      overtaken: isOvertaken,
      ...made,
      names: [...new Map(names.map(({ course, term }) => [offeringId({ course, term }), { course, term }])).values()],
      uploads: [...uploadsOf(entries)].sort(),
      gradebookUploads: [...uploadsOf(entries.filter(({ kind }) => kind === "gradebook"))].sort(),
    };
  });

  for (const each of names) {
    const past = retracted.size > 0 ? await records.revisions.list({ prefix: `${offeringId(each)}#` }) : [];
    for (const revision of past.filter(({ upload }) => retracted.has(upload))) {
      await records.revisions.delete(revisionId(revision));
    }
    await adoptNewestRevision(store, each);
  }
}

export function revisionId(revision: Revision): string {
  return `${offeringId(revision)}#${revision.upload}#${revision.dataAsOf}`;
}

function uploadsOf(entries: Standing[]): Set<string> {
  return new Set(entries.map(({ upload }) => upload));
}

async function make(store: Store, entries: Standing[], overtaken: boolean): Promise<Made> {
  const parts = entries.filter((entry): entry is Standing & PartEntry => entry.kind !== "whole");
  const { offering, ...made } = parts.some(describesClass)
    ? await fromParts(store, parts, overtaken)
    : { revision: null, offering: null, match: null, findings: [] };
  const wholes = entries.flatMap((entry) => (entry.kind === "whole" ? [entry.revision] : []));
  const revision = [...wholes, ...(made.revision ? [made.revision] : [])].sort(compareRevisions).at(-1) ?? null;
  if (revision === null) return made;

  if (!(await store.data.head(dataKeys.revision(store.institution, revision.id, "bags.parquet")))) {
    await writeBags(store, revision.id, revision === made.revision ? buildBags(offering!) : undefined);
  }
  await store.records.revisions.put(revisionId(revision), revision);
  return { ...made, revision };
}

async function fromParts(
  store: Store,
  entries: (Standing & PartEntry)[],
  overtaken: boolean,
): Promise<Made & { offering: Offering | null }> {
  const evidence = await Promise.all(
    entries.map(async (entry) => ({
      ...(await readPart(store, entry)),
      upload: entry.upload,
      confirmed: entry.confirmed,
    })),
  );
  const { made, runsUntil, match, findings } = assemble(evidence, overtaken);
  if (made === null) return { revision: null, offering: null, match, findings };

  const { offering, upload, dataAsOf } = made;
  const inOrder = entries.toSorted(
    (a, b) => compareText(a.receivedAt, b.receivedAt) || compareText(a.upload, b.upload),
  );
  const { receivedAt, source } = inOrder.at(-1)!;
  const revision = {
    ...summaryOf(offering),
    id: await writeOffering(store, offering),
    upload,
    source,
    receivedAt,
    dataAsOf,
    seed: inOrder.findLast(({ seed }) => seed !== null)?.seed ?? null,
    deep: inOrder.findLast(({ deep }) => deep !== null)?.deep ?? null,
  };
  return { revision, offering, runsUntil, match, findings };
}
