import { createHash } from "node:crypto";
import { closeSync, lstatSync, openSync, readdirSync, readSync } from "node:fs";
import { join, relative, sep } from "node:path";
import { InputError } from "../../domain/errors.ts";
import type { ObjectInfo } from "../ports.ts";

/** Where a key's file belongs. Keys that lead out of `root`, by their spelling or through a link, are refused. */
export function pathOf(root: string, key: string): string {
  const path = join(root, key);
  const segments = relative(root, path).split(sep);
  if (!key || key.includes("\0") || segments[0] === ".." || segments.join("/") !== key) {
    throw new InputError('A stored file\'s name must be a relative path with no empty, "." or ".." part.');
  }
  let reached = root;
  for (const segment of segments) {
    reached = join(reached, segment);
    const stats = statOf(reached);
    if (!stats) break;
    if (stats.isSymbolicLink()) throw new InputError(`Links under ${root} are not followed. Copy the files in.`);
  }
  return path;
}

export function statOf(path: string) {
  return unlessMissing(() => lstatSync(path, { bigint: true, throwIfNoEntry: false }));
}

export function infoOf(path: string, key: string): ObjectInfo | undefined {
  const stats = statOf(path);
  if (!stats?.isFile()) return undefined;
  return {
    key,
    size: Number(stats.size),
    etag: [stats.ino, stats.size, stats.mtimeNs, stats.ctimeNs].map((part) => part.toString(36)).join("-"),
    // Not mtime, which `cp -p` and unzip carry over from the original.
    receivedAt: stats.ctime.toISOString(),
  };
}

/** The files whose keys start with `prefix`, in no order. `onFolder` hears of each folder before it is read. */
export function* walk(root: string, prefix: string, onFolder?: (path: string) => void): Generator<ObjectInfo> {
  const folderKey = prefix.slice(0, prefix.lastIndexOf("/") + 1);
  const folder = folderKey ? pathOf(root, folderKey.slice(0, -1)) : root;
  onFolder?.(folder);
  for (const entry of unlessMissing(() => readdirSync(folder, { withFileTypes: true })) ?? []) {
    const key = folderKey + entry.name;
    if (!key.startsWith(prefix)) continue;
    if (entry.isDirectory()) {
      yield* walk(root, `${key}/`, onFolder);
    } else {
      const info = infoOf(join(folder, entry.name), key);
      if (info) yield info;
    }
  }
}

const chunk = Buffer.allocUnsafe(2 ** 18);

/** Synchronous, for use under the write lock. */
export function checksumOf(path: string): string {
  const [hash, descriptor] = [createHash("sha256"), openSync(path, "r")];
  try {
    for (let read = readSync(descriptor, chunk); read > 0; read = readSync(descriptor, chunk)) {
      hash.update(chunk.subarray(0, read));
    }
    return hash.digest("base64url");
  } finally {
    closeSync(descriptor);
  }
}

/** Anyone may remove a file at any moment, and a key may name a folder or pass through a file. */
export function unlessMissing<Result>(read: () => Result): Result | undefined {
  try {
    return read();
  } catch (error) {
    if (["ENOENT", "ENOTDIR", "EISDIR"].includes((error as NodeJS.ErrnoException).code ?? "")) return undefined;
    throw error;
  }
}
