/** Sends a message for each offering that an upload bears on, once it is read, confirmed or retracted. */
import { randomBytes } from "node:crypto";
import { compareText } from "../domain/offering.ts";
import { broughtId, entryId } from "../storage/parts.ts";
import type { Store } from "../storage/store.ts";
import type { Building, Entry } from "../storage/upload-records.ts";
import { offeringsUnder, reapplyDeltas, superseded } from "./entries.ts";
import { emit } from "./stage.ts";
import { standingStamp } from "./uploads.ts";

export async function dispatchUpload(store: Store, id: string): Promise<void> {
  const { records, institution } = store;
  const upload = (await records.uploads.get(id))!;
  const brought = await records.brought.list({ prefix: `${id}#` });
  const stale = superseded(brought, upload.reading?.listedAt ?? "");
  await forget(store, "entries", stale);

  const [firstBundle] = brought
    .flatMap(({ kind, receivedAt }) => (kind === "bundle" ? receivedAt : []))
    .sort(compareText);
  const deltas = firstBundle === undefined ? { entries: [], dropped: [] } : await reapplyDeltas(store, firstBundle);
  await forget(store, "entries", deltas.dropped);

  // Each pass has rows of its own, so a worker that began before this one cannot clear them.
  const pass = randomBytes(4).toString("hex");
  const offerings = await offeringsUnder(store, [...brought, ...deltas.entries]);
  await records.building.putMany(
    [...offerings].map(([key, [{ course, term }, addsHistory]]): [string, Building] => {
      const building = `${id}#${key}#${pass}`;
      return [building, { id: building, upload: id, course: course!, term: term!, addsHistory }];
    }),
  );
  // Until now, these rows were all that would lead a retry back to their offerings.
  await forget(store, "brought", [...stale, ...deltas.dropped]);

  const dispatched = standingStamp(upload);
  await records.uploads.update(id, (current = upload) =>
    standingStamp(current) === dispatched ? { ...current, dispatched } : current,
  );
  const detail = { institution, upload: id };
  const building = await records.building.list({ prefix: `${id}#` });
  await emit(
    store,
    building.length === 0
      ? [{ type: "upload-built", detail }]
      : building.map((row) => ({ type: "offering-ingested", detail: { ...detail, building: row.id } })),
  );
}

async function forget({ records }: Store, from: "entries" | "brought", entries: Entry[]): Promise<void> {
  for (const entry of entries) await records[from].delete(from === "entries" ? entryId(entry) : broughtId(entry));
}
