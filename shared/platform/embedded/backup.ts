import { mkdirSync, renameSync, rmSync } from "node:fs";
import { copyFile, mkdir, mkdtempDisposable, open } from "node:fs/promises";
import { dirname, join } from "node:path";
import { backup } from "node:sqlite";
import type { ObjectInfo } from "../ports.ts";
import { DATABASE_FILE, openDatabase } from "./database.ts";
import { walk } from "./folder.ts";

const STORES = ["uploads", "data", "results"];

/**
 * Copies a data folder as it was at one moment, while others go on using it. Every change to a stored file is made
 * under the write lock, so the bulk is copied first, and the lock is held only to catch up.
 */
export async function backUp(folder: string, target: string): Promise<ObjectInfo[]> {
  mkdirSync(dirname(target), { recursive: true });
  await using staging = await mkdtempDisposable(`${target}.unfinished-`);
  const copied = new Map<string, ObjectInfo>();

  async function catchUp(): Promise<void> {
    const files = STORES.flatMap((store) => [...walk(folder, `${store}/`)]);
    const present = new Set(files.map(({ key }) => key));
    for (const key of copied.keys()) {
      if (present.has(key)) continue;
      rmSync(join(staging.path, key), { force: true });
      copied.delete(key);
    }
    for (const file of files.filter(({ key, etag }) => copied.get(key)?.etag !== etag)) {
      if (await copyIfPresent(join(folder, file.key), join(staging.path, file.key))) copied.set(file.key, file);
    }
  }

  using writer = openDatabase(folder);
  using reader = openDatabase(folder);
  await catchUp();
  await catchUp();
  writer.exec("BEGIN IMMEDIATE");
  await catchUp();
  // The first read fixes what this connection sees.
  reader.exec("BEGIN; SELECT count(*) FROM sqlite_schema");
  writer.exec("ROLLBACK");
  await backup(reader, join(staging.path, DATABASE_FILE));
  reader.exec("ROLLBACK");

  for (const key of [...copied.keys(), DATABASE_FILE]) {
    await using file = await open(join(staging.path, key));
    await file.sync();
  }
  renameSync(staging.path, target);
  return [...copied.values()];
}

async function copyIfPresent(source: string, target: string): Promise<boolean> {
  await mkdir(dirname(target), { recursive: true });
  // A file keeps its mode, so an earlier copy may be read-only.
  rmSync(target, { force: true });
  try {
    await copyFile(source, target);
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ENOENT") return false;
    throw error;
  }
}
