/** How files in the upload store group into exports. */
import { randomBytes } from "node:crypto";
import { isLitter } from "../ingest/litter.ts";
import type { ObjectInfo } from "../platform/ports.ts";
import { alias, dataKeys } from "../storage/keys.ts";
import { encodeJson, readJson } from "../storage/objects.ts";
import type { Store } from "../storage/store.ts";
import type { Upload } from "../storage/upload-records.ts";

/** No alias starts with an underscore, so no folder can take this id. */
const LOOSE_FILES = "_loose";

export type AnnouncedFile = { name: string; size: number };
export type UploadedFile = ObjectInfo & { name: string };

/** A folder or archive under the institution's prefix is an export. Other files there make one export together. */
export function uploadHolding(store: Store, key: string): Upload {
  const [first = "", ...deeper] = key.slice(store.institution.length + 1).split("/");
  const name = deeper.length > 0 || /\.zip$/i.test(first) ? first : "";
  return {
    id: name === "" ? LOOSE_FILES : alias(name),
    name,
    announced: false,
    options: {},
    synthetic: false,
    createdAt: new Date().toISOString(),
    lastArrival: null,
    reading: null,
  };
}

/** Starts an upload whose files are known, so that it is read as soon as the last of them arrives. */
export async function announceUpload(
  store: Store,
  files: AnnouncedFile[],
  details: Pick<Upload, "options" | "synthetic">,
): Promise<Upload> {
  const name = `${new Date().toISOString().replace(/[-:]|\.\d+/g, "")}-${randomBytes(4).toString("hex")}`;
  const upload = { ...uploadHolding(store, `${store.institution}/${name}/`), ...details, announced: true };
  await store.data.put(dataKeys.announcement(store.institution, upload.id), encodeJson(files));
  await store.records.uploads.put(upload.id, upload);
  return upload;
}

export function uploadKey(store: Store, upload: Upload, fileName: string): string {
  return `${store.institution}/${upload.name}/${fileName}`;
}

export async function filesOf(store: Store, upload: Upload): Promise<UploadedFile[]> {
  const prefix = `${store.institution}/${upload.name}`;
  return (await store.uploads.list(prefix))
    .filter(({ key }) => !key.endsWith("/") && !isLitter(key) && uploadHolding(store, key).id === upload.id)
    .map((object) => ({ ...object, name: object.key.slice(prefix.length).replace(/^\//, "") || upload.name }));
}

/** The names of the announced files that have not arrived whole. */
export async function outstandingFiles(store: Store, upload: Upload): Promise<string[]> {
  const announced = await readJson<AnnouncedFile[]>(store.data, dataKeys.announcement(store.institution, upload.id));
  const sizes = new Map((await filesOf(store, upload)).map(({ name, size }) => [name, size]));
  return announced.filter(({ name, size }) => !isLitter(name) && sizes.get(name) !== size).map(({ name }) => name);
}

/** Whether a file received then was taken back. */
export function isRetracted({ announced, retractedAt, retractedSpans = [] }: Upload, receivedAt: string): boolean {
  if (retractedSpans.some(([from, to]) => from <= receivedAt && receivedAt <= to)) return true;
  return retractedAt !== undefined && (announced || receivedAt <= retractedAt);
}

export function isWhollyRetracted(upload: Upload): boolean {
  return isRetracted({ ...upload, retractedSpans: [] }, upload.reading?.listedAt ?? "");
}

/** Changes whenever the upload's offerings need assembling again. */
export function standingStamp({ reading, confirmedAt, retractedAt, retractedSpans = [] }: Upload): string {
  return [reading?.id, confirmedAt, retractedAt, ...retractedSpans].join(" ");
}

/** Only for an announced upload can this be told: S3 dates a file sent in parts by its start, not by its arrival. */
export function hasRead({ announced, reading }: Upload, { receivedAt }: ObjectInfo): boolean {
  return announced && reading !== null && receivedAt < reading.listedAt;
}
