/** Mends what uploads brought: parts and revisions. They are named by their content, so reading again writes the same files. */
import { contentsWithout } from "../../shared/pipeline/erasure/contents.ts";
import { reassemble, revisionId } from "../../shared/pipeline/reassembly.ts";
import { fetchContents } from "../../shared/pipeline/stages/ingest.ts";
import type { StoredReport } from "../../shared/pipeline/upload-report.ts";
import { filesOf, isRetracted } from "../../shared/pipeline/uploads.ts";
import { readErased } from "../../shared/storage/erasures.ts";
import { prefixOf } from "../../shared/storage/inventory.ts";
import { dataKeys } from "../../shared/storage/keys.ts";
import { encodeJson } from "../../shared/storage/objects.ts";
import { writePart } from "../../shared/storage/parts.ts";
import { writeBags, writeOffering } from "../../shared/storage/revisions.ts";
import type { Store } from "../../shared/storage/store.ts";
import type { Entry, Upload } from "../../shared/storage/upload-records.ts";
import { progress } from "../progress.ts";
import { type Damage, idsIn, type Loss } from "./damage.ts";

const DERIVED_FILES = ["bags.parquet", "migration.json"];
const NO_REPORT: StoredReport = {
  files: [],
  problems: [],
  refused: [],
  waitingFor: [],
  accepted: [],
  outcomes: [],
  notRefreshed: [],
};

export async function mendUploads(
  store: Store,
  damage: Damage[],
  evict: (key: string) => void,
): Promise<{ losses: Loss[]; isComplete: boolean }> {
  const { records, data, institution } = store;
  const outlineOf = (id: string): string => dataKeys.revision(institution, id, "offering.json");
  const parts = idsIn(damage, "parts");
  const revisions = idsIn(
    damage.filter(({ file }) => !DERIVED_FILES.includes(file)),
    "revisions",
  );
  // The outline says that the rest is there, so a revision is written again only once that has gone.
  for (const id of revisions) evict(outlineOf(id));

  const isMissing = async (entry: Entry): Promise<boolean> =>
    entry.kind === "whole"
      ? revisions.has(entry.revision.id) && !(await data.head(outlineOf(entry.revision.id)))
      : parts.has(entry.part) && !(await data.head(dataKeys.part(institution, entry.part)));
  const losses: Loss[] = [];
  const awaited = new Set<string>();
  for (const [id, entries] of Map.groupBy(await records.brought.list(), (entry) => entry.upload)) {
    const upload = (await records.uploads.get(id))!;
    const inForce = entries.filter(({ receivedAt }) => !isRetracted(upload, receivedAt));
    if ((await filtered(inForce, isMissing)).length === 0) continue;
    await readAgain(store, upload);
    const missing = await filtered(inForce, isMissing);
    for (const entry of missing) awaited.add(entry.kind === "whole" ? entry.revision.id : entry.part);
    if (missing.length > 0) losses.push(lostUpload(id, missing));
  }
  if (losses.length === 0) await assembleAgain(store, revisions);

  const current = new Set((await records.offerings.list()).map(({ revision }) => revision?.id));
  for (const id of idsIn(damage, "revisions")) {
    if (await data.head(outlineOf(id))) {
      await writeBags(store, id);
    } else if (!current.has(id) && !awaited.has(id)) {
      // An earlier week is read only to work out each student's change.
      for (const past of await records.revisions.list())
        if (past.id === id) await records.revisions.delete(revisionId(past));
      await data.purge(prefixOf(store, "revision", id));
    }
  }
  for (const id of parts.difference(awaited)) {
    if (!(await data.head(dataKeys.part(institution, id)))) await data.delete(dataKeys.part(institution, id));
  }
  return { losses: [...losses, ...(await mendPaperwork(store, damage))], isComplete: losses.length === 0 };
}

async function readAgain(store: Store, upload: Upload): Promise<void> {
  const files = await filesOf(store, upload);
  if (files.length === 0) return;
  const [read, erased] = [await fetchContents(upload, files, { store, progress }), await readErased(store)];
  const { offerings, parts, bundles } = erased ? contentsWithout(read, erased.isErased) : read;
  for (const offering of offerings) await writeOffering(store, offering);
  for (const part of [...parts, ...bundles]) await writePart(store, part);
}

/** A gradebook's revision is made from its parts. */
async function assembleAgain(store: Store, revisions: Set<string>): Promise<void> {
  for (const assembly of await store.records.assemblies.list()) {
    if (!revisions.has(assembly.revision?.id ?? "")) continue;
    await store.records.assemblies.update(assembly.key, (current = assembly) => ({ ...current, basis: "" }));
    await reassemble(store, assembly.name, assembly.changedBy);
  }
}

function lostUpload(id: string, missing: Entry[]): Loss {
  const names = [...new Set(missing.map(({ file, course, term }) => file ?? `${course} ${term}`))].join(", ");
  return `Upload ${id} has lost ${names}, and its raw files have gone. Undo it with "earlymark retract ${id}", send its export again, and repair again.`;
}

/** An upload's status cannot be shown without these two files. */
async function mendPaperwork(store: Store, damage: Damage[]): Promise<Loss[]> {
  const { institution, data } = store;
  const losses: Loss[] = [];
  for (const upload of await store.records.uploads.list()) {
    if (upload.reading && idsIn(damage, "reports").has(upload.reading.id)) {
      await data.put(dataKeys.report(institution, upload.reading.id), encodeJson(NO_REPORT));
      losses.push(`The validation report of upload ${upload.id} is lost. Its data is whole.`);
    }
    if (!idsIn(damage, "announcements").has(upload.id)) continue;
    if (upload.reading === null) {
      await store.records.uploads.delete(upload.id);
      await store.uploads.purge(`${institution}/${upload.name}/`);
      losses.push(`Upload ${upload.id} was damaged before it was read. Send it again.`);
    } else {
      const files = (await filesOf(store, upload)).map(({ name, size }) => ({ name, size }));
      await data.put(dataKeys.announcement(institution, upload.id), encodeJson(files));
    }
  }
  return losses;
}

async function filtered<Item>(items: Item[], keeps: (item: Item) => Promise<boolean>): Promise<Item[]> {
  const kept = await Promise.all(items.map(keeps));
  return items.filter((_, at) => kept[at]);
}
