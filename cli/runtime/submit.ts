import { stat } from "node:fs/promises";
import pLimit from "p-limit";
import { InputError } from "../../shared/domain/errors.ts";
import { LIMITS } from "../../shared/ingest/limits.ts";
import type { ExportFile } from "../../shared/ingest/reading.ts";
import { emit } from "../../shared/pipeline/stage.ts";
import { announceUpload, outstandingFiles, uploadKey } from "../../shared/pipeline/uploads.ts";
import type { EmbeddedPlatform } from "../../shared/platform/embedded/platform.ts";
import type { RowKey, Table } from "../../shared/platform/ports.ts";
import { sum } from "../../shared/stats/summary.ts";
import { type Collection, collection } from "../../shared/storage/collection.ts";
import { type Store, storeOf } from "../../shared/storage/store.ts";
import type { Upload } from "../../shared/storage/upload-records.ts";

const COPIES_AT_ONCE = 8;

/**
 * Copies an export into uploads/ and says that it is complete. Returns the upload's id. Given the queue's `owner`, what
 * a crash leaves half copied is removed by the next process.
 */
export async function submitExport(
  store: Store,
  files: ExportFile[],
  details: Pick<Upload, "options" | "synthetic">,
  owner: string | null = null,
): Promise<string> {
  const sized = await Promise.all(files.map(async ({ name, path }) => ({ name, size: (await stat(path)).size })));
  const large = sized.find(({ size }) => size > LIMITS.fileBytes);
  if (large) throw new InputError(`${large.name} is over the limit of ${LIMITS.fileBytes / 2 ** 30} GB a file.`);
  if (sum(sized.map(({ size }) => size)) > LIMITS.unpackedBytes) {
    throw new InputError(`An export may be at most ${LIMITS.unpackedBytes / 2 ** 30} GB, unpacked.`);
  }

  const upload = await announceUpload(store, sized, details);
  await store.table.put(submittedRow(uploadKey(store, upload, "")), true);
  if (owner !== null)
    await copiesOf(store.table).put(upload.id, { institution: store.institution, upload: upload.id, owner });
  const limit = pLimit(COPIES_AT_ONCE);
  const copies = await Promise.allSettled(
    files.map(({ name, path }) => limit(() => store.uploads.putFile(uploadKey(store, upload, name), path))),
  );
  const failed = copies.find((copy) => copy.status === "rejected");
  await endCopy(store, upload, failed === undefined);
  if (failed) throw failed.reason;
  return upload.id;
}

/** Ends the copies of processes that died while they made them. */
export async function endAbandonedCopies(platform: EmbeddedPlatform): Promise<void> {
  for (const { institution, upload: id, owner } of await copiesOf(platform.table).list()) {
    if (platform.isAlive(owner)) continue;
    const store = storeOf(platform, institution);
    const upload = await store.records.uploads.get(id);
    if (upload === undefined) await copiesOf(platform.table).delete(id);
    else await endCopy(store, upload, (await outstandingFiles(store, upload)).length === 0);
  }
}

/** Half an export is never read, so no erasure would find it. It may also be what has filled the disk. */
async function endCopy(store: Store, upload: Upload, isWhole: boolean): Promise<void> {
  if (isWhole) {
    await emit(store, [{ type: "upload-complete", detail: { institution: store.institution, upload: upload.id } }]);
  } else {
    await store.uploads.purge(uploadKey(store, upload, ""));
    await store.records.uploads.delete(upload.id);
  }
  await copiesOf(store.table).delete(upload.id);
}

function copiesOf(table: Table): Collection<{ institution: string; upload: string; owner: string }> {
  return collection(table, "embedded#copies");
}

/** Whether a file under uploads/ came from `submitExport`, which leaves a watching server nothing to announce. */
export async function wasSubmitted(table: Table, key: string): Promise<boolean> {
  return (await table.get(submittedRow(key))) !== undefined;
}

function submittedRow(key: string): RowKey {
  return { partition: "embedded#submitted", sort: key.split("/", 2).join("/") };
}
