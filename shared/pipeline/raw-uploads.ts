/** Raw files can hold names, and students who have been erased, so they are kept no longer than they are of use. */
import { isOptionsFile } from "../ingest/saved-options.ts";
import { digest } from "../storage/keys.ts";
import type { Store } from "../storage/store.ts";
import type { Upload } from "../storage/upload-records.ts";
import { filesOf, type UploadedFile } from "./uploads.ts";

/** S3 gives a file's time in whole seconds. */
const CLOCK_STEP_MS = 1000;

/** Deletes the files that the upload's reading has done with. An export that still waits for a table keeps its own. */
export async function discardReadFiles(store: Store, upload: Upload): Promise<void> {
  const { reading } = upload;
  if (reading === null || (reading.waitingFor.length > 0 && !upload.announced)) return;
  const files = await filesOf(store, upload);
  const isUnchanged = upload.announced || listingId(files) === reading.id;
  const wasRead = ({ receivedAt }: UploadedFile): boolean =>
    Date.parse(receivedAt) + CLOCK_STEP_MS <= Date.parse(reading.listedAt);
  await discard(store, isUnchanged ? files : files.filter(wasRead));
}

/** `earlymark.json` holds no student, and says what later files in its folder mean. */
export async function discard(store: Store, files: UploadedFile[]): Promise<void> {
  for (const { key } of files.filter((file) => !isOptionsFile(file))) {
    await store.uploads.delete(key);
    await store.uploads.purge(key, { keepCurrent: true });
  }
}

export function listingId(files: UploadedFile[]): string {
  return digest(files.map(({ key, etag }) => [key, etag]));
}
