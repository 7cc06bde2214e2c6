/** What an uploader can decide about an upload afterwards. Each is recorded, and the pipeline does the rest. */
import { cameTogether } from "../assembly/evidence.ts";
import { InputError } from "../domain/errors.ts";
import { dateOf } from "../domain/term.ts";
import type { Store } from "../storage/store.ts";
import type { Upload } from "../storage/upload-records.ts";
import { emit } from "./stage.ts";
import { isRetracted, isWhollyRetracted } from "./uploads.ts";

/** Applies the upload's held files. False if there is no such upload. */
export function confirmUpload(store: Store, id: string): Promise<boolean> {
  return decide(store, id, (upload, now) => {
    if (isWhollyRetracted(upload))
      throw new InputError("This upload was retracted. To use its files, upload them again.");
    return { ...upload, confirmedAt: now };
  });
}

/**
 * Leaves every offering as it would be had the upload never come, or else the files that a folder received from `since`
 * on. False if there is no such upload.
 */
export async function retractUpload(store: Store, id: string, since?: string): Promise<boolean> {
  const brought = await store.records.brought.list({ prefix: `${id}#` });
  return decide(store, id, (upload, now) => {
    const live = brought.filter(({ receivedAt }) => !isRetracted(upload, receivedAt));
    const receipts = live.map(({ receivedAt }) => receivedAt).sort();
    const [first = now, last = now] = [receipts[0], receipts.at(-1)];
    // Retracting is final, and a folder may hold a whole term's weeks beside the one that is wrong.
    if (since === undefined && !cameTogether(live)) {
      throw new InputError(
        `This folder's files came between ${first} and ${last}. Say from when to undo them, as in --since ${dateOf(last)}, or --since ${dateOf(first)} for all.`,
      );
    }
    const from = since === undefined ? first : new Date(since).toISOString();
    if (from <= first) return { ...upload, retractedAt: now };
    if (from > last) throw new InputError(`Nothing in this upload that still counts came after ${last}.`);
    return { ...upload, retractedSpans: [...(upload.retractedSpans ?? []), [from, now]] };
  });
}

async function decide(store: Store, id: string, change: (upload: Upload, now: string) => Upload): Promise<boolean> {
  const known = await store.records.uploads.get(id);
  if (known === undefined) return false;
  await store.records.uploads.update(id, (upload = known) => change(upload, new Date().toISOString()));
  await emit(store, [{ type: "upload-complete", detail: { institution: store.institution, upload: id } }]);
  return true;
}
