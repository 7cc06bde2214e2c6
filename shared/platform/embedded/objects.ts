import { mkdirSync, readdirSync, renameSync, rmdirSync, rmSync, utimesSync } from "node:fs";
import { chmod, copyFile, open, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import type { DatabaseSync } from "node:sqlite";
import { ConflictError, type ObjectInfo, type ObjectStore } from "../ports.ts";
import { withWriteLock } from "./database.ts";
import { explained } from "./faults.ts";
import { infoOf, pathOf, walk } from "./folder.ts";
import type { Presence } from "./presence.ts";

export type FolderStore = Omit<ObjectStore, "uploadTarget"> & {
  /** Has `write` fill a temporary file, which takes the key only if `write` succeeds. */
  putWith(key: string, write: (path: string) => Promise<void>, expected?: string | null): Promise<void>;
};

/** What the database keeps about a folder's files. */
export type Ledger = {
  /** Hears of a file that is about to take the key. What it returns is called under the write lock, once it has. */
  prepare(key: string, temporary: string): () => void;
  forget(key: string): void;
  /** The keys on record, some of whose files may have been lost. */
  keys?(prefix: string): string[];
  describe(info: ObjectInfo): ObjectInfo;
  read(key: string, path: string): Buffer | undefined;
};

export type FolderOptions = {
  ledger: Ledger;
  /** Whether a file reaches the disk before it takes its name. Finished work is skipped by its name, even after a power cut. */
  isDurable: boolean;
};

export function folderStore(
  root: string,
  database: DatabaseSync,
  presence: Presence,
  { ledger, isDurable }: FolderOptions,
): FolderStore {
  mkdirSync(root, { recursive: true });

  function head(key: string): ObjectInfo | undefined {
    const info = infoOf(pathOf(root, key), key);
    return info && ledger.describe(info);
  }

  const putWith: FolderStore["putWith"] = async (key, write, expected) => {
    const path = pathOf(root, key);
    const temporary = presence.temporaryPath();
    const checkUnchanged = (): void => {
      if (expected !== undefined && (head(key)?.etag ?? null) !== expected) {
        throw new ConflictError("Another writer changed the object first.");
      }
    };
    try {
      checkUnchanged();
      await write(temporary);
      stamp(temporary);
      if (isDurable) await flush(temporary);
      const record = ledger.prepare(key, temporary);
      withWriteLock(database, () => {
        checkUnchanged();
        mkdirSync(dirname(path), { recursive: true });
        renameSync(temporary, path);
        record();
      });
    } catch (error) {
      throw explained(error);
    } finally {
      rmSync(temporary, { force: true });
    }
  };

  function remove(key: string): void {
    const path = pathOf(root, key);
    // Committed first, so that a crash leaves no file that seems to have been lost.
    ledger.forget(key);
    withWriteLock(database, () => {
      ledger.forget(key);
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
    head: async (key) => head(key),

    async get(key) {
      const bytes = ledger.read(key, pathOf(root, key));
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
        .map(({ info }) => ledger.describe(info));
    },

    delete: async (key) => remove(key),

    async purge(prefix, { keepCurrent } = {}) {
      // A folder keeps no old versions.
      if (keepCurrent) return;
      const present = Array.from(walk(root, prefix), ({ key }) => key);
      for (const key of new Set([...present, ...(ledger.keys?.(prefix) ?? [])])) remove(key);
    },
  };
}

async function copyWritable(source: string, path: string): Promise<void> {
  await copyFile(source, path);
  await chmod(path, 0o600);
}

function stamp(path: string): void {
  // File systems reuse inodes and stamp files by a coarse clock, so without this two quick writes could share an etag.
  const now = (performance.timeOrigin + performance.now()) / 1000;
  utimesSync(path, now, now);
}

async function flush(path: string): Promise<void> {
  await using file = await open(path, "r+");
  await file.datasync();
}
