/** Takes erased students out of what uploads brought. Files never change, so each is replaced by a copy without them. */

import { buildBags } from "../../bags/bags.ts";
import type { Bundle } from "../../ingest/bundles.ts";
import type { Part } from "../../ingest/parts.ts";
import type { IsErased } from "../../storage/erasures.ts";
import { inventoryOf } from "../../storage/inventory.ts";
import { dataKeys } from "../../storage/keys.ts";
import { readStored } from "../../storage/objects.ts";
import { decodeParquet } from "../../storage/parquet.ts";
import {
  broughtId,
  entryId,
  entryKey,
  everyEntry,
  readStoredPart,
  writeEntries,
  writePart,
} from "../../storage/parts.ts";
import { readOffering, readOutline, writeBags, writeOffering } from "../../storage/revisions.ts";
import type { Store } from "../../storage/store.ts";
import type { Entry, Revision } from "../../storage/upload-records.ts";
import { summaryOf } from "../offerings.ts";
import { reassemble, revisionId } from "../reassembly.ts";
import { isSideFile, offeringWithout, partWithout } from "./contents.ts";

/** What has to go, by id, with its replacement. There is none for what was left half written or half removed. */
export type Replacements = {
  parts: Map<string, string>;
  revisions: Map<string, Pick<Revision, "id" | "counts"> | null>;
};

export async function writeReplacements(store: Store, isErased: IsErased): Promise<Replacements> {
  const found: Replacements = { parts: new Map(), revisions: new Map() };
  async function replace(id: string, part: Part | Bundle): Promise<void> {
    const clean = partWithout(part, isErased);
    if (JSON.stringify(clean) !== JSON.stringify(part)) found.parts.set(id, await writePart(store, clean));
  }
  const sideFiles: string[] = [];
  for (const id of (await inventoryOf(store, "part")).keys()) {
    const part = await readStoredPart(store, id);
    if (isSideFile(part)) sideFiles.push(id);
    else await replace(id, part);
  }
  for (const id of sideFiles) await replace(id, await readStoredPart(store, id));

  for (const [id, files] of await inventoryOf(store, "revision")) {
    if (!(await mustGo(store, id, files, isErased))) continue;
    if (
      !["offering.json", "enrolments.parquet", "marks.parquet", "activity.parquet"].every((file) => files.has(file))
    ) {
      found.revisions.set(id, null);
      continue;
    }
    const clean = offeringWithout(await readOffering(store, id), isErased);
    const replacement = { id: await writeOffering(store, clean), counts: summaryOf(clean).counts };
    await writeBags(store, replacement.id, buildBags(clean));
    found.revisions.set(id, replacement);
  }
  return found;
}

async function mustGo(store: Store, id: string, files: Set<string>, isErased: IsErased): Promise<boolean> {
  // A revision that is still being written has only these.
  if (!files.has("enrolments.parquet"))
    return files.difference(new Set(["marks.parquet", "activity.parquet"])).size > 0;
  const key = dataKeys.revision(store.institution, id, "enrolments.parquet");
  const rows = await readStored(store.data, key, (bytes) => decodeParquet({ student_id: "string" }, bytes));
  const ids = rows.map(({ student_id }) => student_id!);
  // Row numbers are nobody's id.
  return !(files.has("offering.json") && (await readOutline(store, id)).numbered) && ids.filter(isErased).length > 0;
}

/** Points every record at the replacements, and assembles again the offerings that they could change. */
export async function adoptReplacements(store: Store, { parts, revisions }: Replacements): Promise<void> {
  const { records } = store;
  const replaced = (revision: Revision): Revision => ({ ...revision, ...revisions.get(revision.id) });
  for (const entry of await everyEntry(store)) {
    const next: Entry =
      entry.kind === "whole"
        ? { ...entry, revision: replaced(entry.revision) }
        : { ...entry, part: parts.get(entry.part) ?? entry.part };
    if (entryId(next) === entryId(entry)) continue;
    const isCommitted = entry.listedAt <= ((await records.uploads.get(entry.upload))?.reading?.listedAt ?? "");
    await writeEntries(store, [next]);
    await records.entries.delete(entryId(entry));
    // A reading that is still being stored may yet write the entry. This row lets the next reading find and drop it.
    if (isCommitted) await records.brought.delete(broughtId(entry));
  }

  for (const revision of await records.revisions.list()) {
    const isGone =
      revisions.get(revision.id) === null ||
      !(await store.data.head(dataKeys.revision(store.institution, revision.id, "offering.json")));
    if (isGone) await records.revisions.delete(revisionId(revision));
    else if (revisions.has(revision.id)) await records.revisions.put(revisionId(revision), replaced(revision));
  }

  const pointed = new Set(
    (await records.offerings.list()).flatMap(({ revision }) =>
      revision && revisions.has(revision.id) ? entryKey(revision) : [],
    ),
  );
  for (const { key, name, changedBy, revision, gradebookUploads } of await records.assemblies.list()) {
    const mayChange =
      pointed.has(key) || revisions.has(revision?.id ?? "") || (parts.size > 0 && gradebookUploads.length > 0);
    if (mayChange) await reassemble(store, name, changedBy);
  }
}
