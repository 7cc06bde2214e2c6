import { randomUUID } from "node:crypto";
import { createReadStream } from "node:fs";
import { readFile, stat, writeFile } from "node:fs/promises";
import { basename, join } from "node:path";
import type { Readable } from "node:stream";
import {
  DeleteObjectCommand,
  DeleteObjectsCommand,
  GetObjectCommand,
  HeadObjectCommand,
  ListObjectVersionsCommand,
  PutObjectCommand,
  paginateListObjectsV2,
  type S3Client,
} from "@aws-sdk/client-s3";
import { createPresignedPost } from "@aws-sdk/s3-presigned-post";
import { InputError } from "../../domain/errors.ts";
import { ConflictError, type ObjectInfo, type ObjectStore } from "../ports.ts";
import { attempts, isNamed, sendInBatches, wasResent } from "./requests.ts";

const UPLOAD_SECONDS = 3600;
const DELETE_OBJECTS_LIMIT = 1000;
const PASSING_FAILURES = ["InternalError", "SlowDown"];
/** The SDK cannot resend a stream, so files up to this size go from memory. */
const STREAM_ABOVE_BYTES = 8 * 1024 * 1024;
/** At four bytes a character at most, this leaves a copy's name within a file system's 255. */
const NAME_CHARACTERS = 50;

type Version = { Key?: string; VersionId?: string; IsLatest?: boolean };

/** Needs s3:ListBucket even to read: without it, S3 answers 403 for a missing key. */
export function s3ObjectStore(client: S3Client, Bucket: string): ObjectStore {
  const download = (Key: string) => client.send(new GetObjectCommand({ Bucket, Key })).catch(unlessMissing);
  const head = (Key: string) => client.send(new HeadObjectCommand({ Bucket, Key })).catch(unlessMissing);

  async function putIf(Key: string, Body: Uint8Array, expected: string | null): Promise<void> {
    const condition = expected === null ? { IfNoneMatch: "*" } : { IfMatch: expected };
    const write = randomUUID();
    let mayHaveWritten = false;
    let race: unknown;
    for await (const _ of attempts()) {
      try {
        await client.send(new PutObjectCommand({ Bucket, Key, Body, Metadata: { write }, ...condition }));
        return;
      } catch (error) {
        mayHaveWritten ||= wasResent(error);
        // IfMatch on an object that has gone is a 404, not a 412.
        if (isNamed(error, "PreconditionFailed", "NoSuchKey")) {
          if (mayHaveWritten && (await head(Key))?.Metadata?.write === write) return;
          throw new ConflictError("Another writer changed the object first.");
        }
        if (!isNamed(error, "ConditionalRequestConflict")) throw error;
        race = error;
      }
    }
    throw race;
  }

  /** The call succeeds even when keys fail. Returns those that are worth another try. */
  async function deleteVersions(versions: Version[]): Promise<Version[]> {
    const Objects = versions.map(({ Key, VersionId }) => ({ Key, VersionId }));
    const { Errors = [] } = await client.send(new DeleteObjectsCommand({ Bucket, Delete: { Objects, Quiet: true } }));
    const refusal = Errors.find(({ Code = "" }) => !PASSING_FAILURES.includes(Code));
    if (refusal) throw new Error(`S3 refused to delete an object's version (${refusal.Code}).`);
    return Errors;
  }

  return {
    get: async (key) => (await download(key))?.Body?.transformToByteArray(),

    async head(key) {
      const found = await head(key);
      return found && infoOf(key, found.ContentLength, found);
    },

    async put(Key, Body, expected) {
      if (expected === undefined) await client.send(new PutObjectCommand({ Bucket, Key, Body }));
      else await putIf(Key, Body, expected);
    },

    async putFile(Key, path) {
      const { size } = await stat(path);
      await using stream = size > STREAM_ABOVE_BYTES ? createReadStream(path) : undefined;
      const Body = stream ?? (await readFile(path));
      await client.send(new PutObjectCommand({ Bucket, Key, Body, ContentLength: size }));
    },

    async localPath(key, scratch) {
      const found = await download(key);
      if (!found) throw new Error(`There is no object ${key}.`);
      // Readers tell a file's kind by its ending.
      const path = join(scratch, `${randomUUID()}-${basename(key).slice(-NAME_CHARACTERS)}`);
      await writeFile(path, found.Body as Readable);
      return path;
    },

    async list(Prefix) {
      const objects: ObjectInfo[] = [];
      for await (const { Contents = [] } of paginateListObjectsV2({ client }, { Bucket, Prefix })) {
        // The S3 console makes an empty object, ending in a slash, to stand for a folder.
        const files = Contents.filter((object) => !object.Key!.endsWith("/"));
        objects.push(...files.map((object) => infoOf(object.Key!, object.Size, object)));
      }
      return objects;
    },

    async delete(Key) {
      await client.send(new DeleteObjectCommand({ Bucket, Key }));
    },

    async purge(Prefix, { keepCurrent = false } = {}) {
      const versions = await versionsUnder(client, Bucket, Prefix, keepCurrent);
      // Deleting a key's latest version uncovers the one before it, so the older ones go first.
      const { older = [], latest = [] } = Object.groupBy(versions, ({ IsLatest }) => (IsLatest ? "latest" : "older"));
      for (const group of [older, latest]) await sendInBatches("S3", group, DELETE_OBJECTS_LIMIT, deleteVersions);
    },

    async uploadTarget(Key, size) {
      // S3 would fill this in from the form, and so let the holder choose the key.
      if (/\$\{filename\}/.test(Key)) throw new InputError(`A file's name cannot contain \${filename}.`);
      return createPresignedPost(client, {
        Bucket,
        Key,
        Expires: UPLOAD_SECONDS,
        Conditions: [["content-length-range", size, size]],
      });
    },
  };
}

async function versionsUnder(
  client: S3Client,
  Bucket: string,
  Prefix: string,
  keepCurrent: boolean,
): Promise<Version[]> {
  const found: Version[] = [];
  for (let start = {}; ; ) {
    const page = await client.send(new ListObjectVersionsCommand({ Bucket, Prefix, ...start }));
    const { Versions = [], DeleteMarkers = [] } = page;
    found.push(...Versions.filter(({ IsLatest }) => !(keepCurrent && IsLatest)), ...DeleteMarkers);
    if (!page.IsTruncated) return found;
    start = { KeyMarker: page.NextKeyMarker, VersionIdMarker: page.NextVersionIdMarker };
  }
}

function infoOf(key: string, size: number | undefined, stamp: { ETag?: string; LastModified?: Date }): ObjectInfo {
  // A listing may give milliseconds where a header cannot, and revisions are ordered by this time.
  const receivedAt = new Date(Math.floor(stamp.LastModified!.getTime() / 1000) * 1000).toISOString();
  return { key, size: size!, etag: stamp.ETag!, receivedAt };
}

function unlessMissing(error: unknown): undefined {
  if (!isNamed(error, "NoSuchKey", "NotFound")) throw error;
}
