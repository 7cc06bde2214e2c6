/**
 * An uploaded file's etag and time of receipt come from its inode, which a copy of the data folder, or a `chown`,
 * changes. They are recorded, so that afterwards old exports are not taken for new data.
 */
import { createHash, hash } from "node:crypto";
import { createReadStream, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { DatabaseSync } from "node:sqlite";
import type { ObjectInfo } from "../ports.ts";
import { MARKER_FILE, withWriteLock } from "./database.ts";
import { checksumOf, infoOf, unlessMissing, walk } from "./folder.ts";
import type { Ledger } from "./objects.ts";

export type Arrivals = {
  ledger: Ledger;
  /** Records a file that someone copied in. */
  note(key: string): Promise<void>;
};

/** `stamp` is the etag that the file system gives it now. Files that we wrote are never replaced, and need no checksum. */
type Arrival = { stamp: string; size: number; checksum: string | null; etag: string; received_at: string };

const MARKER_ID = "";

/** A path can outgrow a sort key, and can name a student. */
export function idOf(key: string): string {
  return hash("sha256", key, "base64url");
}

export function openArrivals(folder: string, database: DatabaseSync): Arrivals {
  const root = join(folder, "uploads");
  const select = database.prepare("SELECT * FROM arrivals WHERE id = ?");
  const upsert = database.prepare("INSERT OR REPLACE INTO arrivals VALUES (?, ?, ?, ?, ?, ?)");
  const restamp = database.prepare("UPDATE arrivals SET stamp = ? WHERE id = ?");
  const remove = database.prepare("DELETE FROM arrivals WHERE id = ?");
  const find = (id: string) => select.get(id) as Arrival | undefined;

  function record(id: string, { etag, size, receivedAt }: ObjectInfo, checksum: string | null): void {
    upsert.run(id, etag, size, checksum, etag, receivedAt);
  }

  const marker = join(folder, MARKER_FILE);
  const isInPlace = (): boolean => (infoOf(marker, "")?.etag ?? null) === find(MARKER_ID)?.stamp;

  function recogniseCopies(): void {
    if (isInPlace()) return;
    for (const { key, size, etag } of walk(root, "")) {
      const known = find(idOf(key));
      if (known?.size !== size || known.stamp === etag) continue;
      if (known.checksum === null || known.checksum === checksumOf(join(root, key))) restamp.run(etag, idOf(key));
    }
    writeFileSync(marker, "");
    record(MARKER_ID, infoOf(marker, "")!, null);
  }

  if (!isInPlace()) withWriteLock(database, recogniseCopies);

  return {
    async note(key) {
      const path = join(root, key);
      const before = infoOf(path, key);
      if (before === undefined || find(idOf(key))?.stamp === before.etag) return;
      const checksum = createHash("sha256");
      for await (const chunk of createReadStream(path)) checksum.update(chunk);
      if (infoOf(path, key)?.etag === before.etag) record(idOf(key), before, checksum.digest("base64url"));
    },

    ledger: {
      prepare: (key) => () => record(idOf(key), infoOf(join(root, key), key)!, null),
      forget: (key) => void remove.run(idOf(key)),
      read: (_key, path) => unlessMissing(() => readFileSync(path)),
      describe(info) {
        const known = find(idOf(info.key));
        return known?.stamp === info.etag ? { ...info, etag: known.etag, receivedAt: known.received_at } : info;
      },
    },
  };
}
