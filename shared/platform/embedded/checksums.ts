/** A checksum of each file that the pipeline writes, so that a damaged one is never read as data, and a lost one is missed. */
import { hash } from "node:crypto";
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { DatabaseSync } from "node:sqlite";
import { withWriteLock } from "./database.ts";
import { checksumOf, unlessMissing } from "./folder.ts";
import type { Ledger } from "./objects.ts";

export type CheckedStore = "data" | "results";
export type StoredFile = { store: CheckedStore; key: string };

export type Checksums = {
  ledgerOf(store: CheckedStore): Ledger;
  /** The files under `prefix` that are missing, or are not as they were written. It reads them all. */
  damaged(store: CheckedStore, prefix: string): StoredFile[];
  /** Removes a file, which stays on record as missing until it is written again or deleted. */
  evict(file: StoredFile): void;
  /** The bytes that a file should hold, if another file still holds them. */
  twinOf(file: StoredFile): Uint8Array | undefined;
};

export const REMEDY = 'Run "earlymark repair".';

export function openChecksums(folder: string, database: DatabaseSync): Checksums {
  const file = "store = :store AND key = :key";
  const select = database.prepare(`SELECT checksum FROM checksums WHERE ${file}`);
  const insert = database.prepare("INSERT OR IGNORE INTO checksums VALUES (:store, :key, :checksum)");
  const remove = database.prepare(`DELETE FROM checksums WHERE ${file} AND checksum IS NOT :checksum`);
  const under = database.prepare(
    "SELECT DISTINCT store, key FROM checksums WHERE store = :store AND key >= :prefix AND key < :prefix || x'ff'",
  );
  const alike = database.prepare(
    `SELECT store, key, checksum FROM checksums WHERE checksum IN (SELECT checksum FROM checksums WHERE ${file})`,
  );

  const bytesOf = ({ store, key }: StoredFile) => unlessMissing(() => readFileSync(join(folder, store, key)));
  const sumOf = (bytes: Uint8Array): string => hash("sha256", bytes, "base64url");

  /** A file with no checksum was being written when its writer died, and is whole. */
  function look(stored: StoredFile): { bytes: Buffer | undefined; isSound: boolean } {
    const once = (): ReturnType<typeof look> => {
      const [bytes, expected] = [bytesOf(stored), select.all(stored).map(({ checksum }) => checksum)];
      return { bytes, isSound: expected.length === 0 || (bytes !== undefined && expected.includes(sumOf(bytes))) };
    };
    const seen = once();
    // A writer may have come between the file and its checksum.
    return seen.isSound ? seen : withWriteLock(database, once);
  }

  return {
    damaged: (store, prefix) => (under.all({ store, prefix }) as StoredFile[]).filter((each) => !look(each).isSound),

    evict(stored) {
      withWriteLock(database, () => rmSync(join(folder, stored.store, stored.key), { force: true }));
    },

    twinOf({ store, key }) {
      for (const twin of alike.all({ store, key }) as (StoredFile & { checksum: string })[]) {
        const bytes = bytesOf(twin);
        if (bytes && sumOf(bytes) === twin.checksum) return bytes;
      }
      return undefined;
    },

    ledgerOf: (store) => ({
      prepare(key, temporary) {
        const row = { store, key, checksum: checksumOf(temporary) };
        // The writer may die between replacing the file and committing, so until then either content is sound.
        if (select.get({ store, key })) insert.run(row);
        return () => {
          insert.run(row);
          remove.run(row);
        };
      },
      forget: (key) => void remove.run({ store, key, checksum: null }),
      keys: (prefix) => (under.all({ store, prefix }) as StoredFile[]).map(({ key }) => key),
      describe: (info) => info,
      read(key) {
        const { bytes, isSound } = look({ store, key });
        if (isSound || bytes === undefined) return bytes;
        throw new Error(`The stored file ${key} cannot be read: it is damaged. ${REMEDY}`);
      },
    }),
  };
}
