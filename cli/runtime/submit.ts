import { stat } from "node:fs/promises";
import pLimit from "p-limit";
import { InputError } from "../../shared/domain/errors.ts";
import { LIMITS } from "../../shared/ingest/limits.ts";
import type { ExportFile } from "../../shared/ingest/reading.ts";
import { emit } from "../../shared/pipeline/stage.ts";
import { announceUpload, uploadKey } from "../../shared/pipeline/uploads.ts";
import type { RowKey } from "../../shared/platform/ports.ts";
import { sum } from "../../shared/stats/summary.ts";
import type { Store } from "../../shared/storage/store.ts";
import type { Upload } from "../../shared/storage/upload-records.ts";

const COPIES_AT_ONCE = 8;

/** Copies an export into uploads/ and says that it is complete. Returns the upload's id. */
export async function submitExport(
  store: Store,
  files: ExportFile[],
  details: Pick<Upload, "options" | "synthetic">,
): Promise<string> {
  const sized = await Promise.all(files.map(async ({ name, path }) => ({ name, size: (await stat(path)).size })));
  const large = sized.find(({ size }) => size > LIMITS.fileBytes);
  if (large) throw new InputError(`${large.name} is over the limit of ${LIMITS.fileBytes / 2 ** 30} GB a file.`);
  if (sum(sized.map(({ size }) => size)) > LIMITS.unpackedBytes) {
    throw new InputError(`An export may be at most ${LIMITS.unpackedBytes / 2 ** 30} GB, unpacked.`);
  }

  const upload = await announceUpload(store, sized, details);
  await store.table.put(submittedRow(uploadKey(store, upload, "")), true);
  const limit = pLimit(COPIES_AT_ONCE);
  const copies = await Promise.allSettled(
    files.map(({ name, path }) => limit(() => store.uploads.putFile(uploadKey(store, upload, name), path))),
  );
  const failed = copies.find((copy) => copy.status === "rejected");
  if (failed) {
    // Half an export is of no use, and may be what has filled the disk.
    await store.uploads.purge(uploadKey(store, upload, ""));
    await store.records.uploads.delete(upload.id);
    throw failed.reason;
  }
  await emit(store, [{ type: "upload-complete", detail: { institution: store.institution, upload: upload.id } }]);
  return upload.id;
}

/** Whether a file under uploads/ came from `submitExport`, which leaves a watching server nothing to announce. */
export async function wasSubmitted(table: Store["table"], key: string): Promise<boolean> {
  return (await table.get(submittedRow(key))) !== undefined;
}

function submittedRow(key: string): RowKey {
  return { partition: "embedded#submitted", sort: key.split("/", 2).join("/") };
}
