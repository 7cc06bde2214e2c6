import { stat } from "node:fs/promises";
import pLimit from "p-limit";
import { InputError } from "../../shared/domain/errors.ts";
import { LIMITS } from "../../shared/ingest/limits.ts";
import type { ExportFile } from "../../shared/ingest/reading.ts";
import { emit } from "../../shared/pipeline/stage.ts";
import { announceUpload, uploadKey } from "../../shared/pipeline/uploads.ts";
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

  const upload = await announceUpload(store, sized, details);
  await pLimit(COPIES_AT_ONCE).map(files, ({ name, path }) =>
    store.uploads.putFile(uploadKey(store, upload, name), path),
  );
  await emit(store, [{ type: "upload-complete", detail: { institution: store.institution, upload: upload.id } }]);
  return upload.id;
}
