/** What an uploader can decide about an upload afterwards. Each is recorded, and the pipeline does the rest. */
import { InputError } from "../domain/errors.ts";
import type { Store } from "../storage/store.ts";
import type { Upload } from "../storage/upload-records.ts";
import { emit } from "./stage.ts";
import { isWhollyRetracted } from "./uploads.ts";

/** Applies the upload's held files. False if there is no such upload. */
export function confirmUpload(store: Store, id: string): Promise<boolean> {
  return decide(store, id, (upload, now) => {
    if (isWhollyRetracted(upload))
      throw new InputError("This upload was retracted. To use its files, upload them again.");
    return { ...upload, confirmedAt: now };
  });
}

/** Leaves every offering as it would be had the upload never come. False if there is no such upload. */
export function retractUpload(store: Store, id: string): Promise<boolean> {
  return decide(store, id, (upload, now) => ({ ...upload, retractedAt: now }));
}

async function decide(store: Store, id: string, change: (upload: Upload, now: string) => Upload): Promise<boolean> {
  const known = await store.records.uploads.get(id);
  if (known === undefined) return false;
  await store.records.uploads.update(id, (upload = known) => change(upload, new Date().toISOString()));
  await emit(store, [{ type: "upload-complete", detail: { institution: store.institution, upload: id } }]);
  return true;
}
