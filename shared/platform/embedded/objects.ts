import { mkdirSync, readdirSync, readFileSync, renameSync, rmdirSync, rmSync, utimesSync } from "node:fs";
import { chmod, copyFile, open, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import type { DatabaseSync } from "node:sqlite";
import { ConflictError, type ObjectStore } from "../ports.ts";
import { withWriteLock } from "./database.ts";
import { infoOf, pathOf, unlessMissing, walk } from "./folder.ts";
import type { Presence } from "./presence.ts";

export type FolderStore = Omit<ObjectStore, "uploadTarget"> & {
  /** Has `write` fill a temporary file, which takes the key only if `write` succeeds. */
  putWith(key: string, write: (path: string) => Promise<void>, expected?: string | null): Promise<void>;
};

export function folderStore(root: string, database: DatabaseSync, presence: Presence): FolderStore {
  mkdirSync(root, { recursive: true });

  const putWith: FolderStore["putWith"] = async (key, write, expected) => {
    const path = pathOf(root, key);
    const temporary = presence.temporaryPath();
    try {
      await write(temporary);
      await seal(temporary);
      withWriteLock(database, () => {
        if (expected !== undefined && (infoOf(path, key)?.etag ?? null) !== expected) {
          throw new ConflictError("Another writer changed the object first.");
        }
        mkdirSync(dirname(path), { recursive: true });
        renameSync(temporary, path);
      });
    } finally {
      rmSync(temporary, { force: true });
    }
  };

  function remove(key: string): void {
    const path = pathOf(root, key);
    withWriteLock(database, () => {
      if (!infoOf(path, key)) return;
      rmSync(path, { force: true });
      for (let folder = dirname(path); folder !== root && !readdirSync(folder).length; folder = dirname(folder)) {
        rmdirSync(folder);
      }
    });
  }

  return {
    putWith,
    put: (key, bytes, expected) => putWith(key, (path) => writeFile(path, bytes), expected),
    putFile: (key, source) => putWith(key, (path) => copyWritable(source, path)),
    head: async (key) => infoOf(pathOf(root, key), key),

    async get(key) {
      const bytes = unlessMissing(() => readFileSync(pathOf(root, key)));
      // A small Buffer is a view of a shared pool, which would surprise whoever reads its `.buffer`.
      return bytes && new Uint8Array(bytes);
    },

    async localPath(key) {
      const path = pathOf(root, key);
      if (!infoOf(path, key)) throw new Error(`There is no object ${key}.`);
      return path;
    },

    async list(prefix) {
      return Array.from(walk(root, prefix), (info) => ({ info, bytes: Buffer.from(info.key) }))
        .sort((a, b) => a.bytes.compare(b.bytes))
        .map(({ info }) => info);
    },

    delete: async (key) => remove(key),

    async purge(prefix, { keepCurrent } = {}) {
      // A folder keeps no old versions.
      if (keepCurrent) return;
      for (const { key } of [...walk(root, prefix)]) remove(key);
    },
  };
}

async function copyWritable(source: string, path: string): Promise<void> {
  await copyFile(source, path);
  await chmod(path, 0o600);
}

async function seal(path: string): Promise<void> {
  // File systems reuse inodes and stamp files by a coarse clock, so without this two quick writes could share an etag.
  const now = (performance.timeOrigin + performance.now()) / 1000;
  utimesSync(path, now, now);
  // Finished work is skipped by its name, so a power cut must not leave a name on an empty file.
  await using file = await open(path, "r+");
  await file.datasync();
}
