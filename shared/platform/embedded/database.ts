import { chmodSync, existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { InputError } from "../../domain/errors.ts";
import { lostDatabase } from "./faults.ts";

export const DATABASE_FILE = "store.sqlite";
/** An empty file, made once the database is. A copy of the folder changes its inode, as it does every file's. */
export const MARKER_FILE = "store.marker";

const FORMAT_VERSION = 1;
const BUSY_TIMEOUT_MS = 60_000;
const SQLITE_BUSY = 5;

const SCHEMA = `
  CREATE TABLE rows (
    partition TEXT NOT NULL, sort TEXT NOT NULL, version TEXT NOT NULL, value TEXT NOT NULL,
    PRIMARY KEY (partition, sort)
  );
  CREATE TABLE messages (
    id INTEGER PRIMARY KEY AUTOINCREMENT, stage TEXT NOT NULL, event TEXT NOT NULL,
    state TEXT NOT NULL DEFAULT 'waiting', due_at INTEGER NOT NULL,
    deliveries INTEGER NOT NULL DEFAULT 0, max_deliveries INTEGER NOT NULL, holder TEXT, cause TEXT, owner TEXT
  );
  CREATE INDEX messages_by_state ON messages (state, due_at);
  CREATE INDEX messages_by_event ON messages (stage, event, state);
  CREATE INDEX messages_by_owner ON messages (owner);
  CREATE TABLE jobs (name TEXT PRIMARY KEY, state TEXT NOT NULL, holder TEXT NOT NULL, cause TEXT);
  CREATE TABLE checksums (
    store TEXT NOT NULL, key TEXT NOT NULL, checksum TEXT NOT NULL, PRIMARY KEY (store, key, checksum)
  ) WITHOUT ROWID;
  CREATE INDEX checksums_by_content ON checksums (checksum);
  CREATE TABLE arrivals (
    id TEXT PRIMARY KEY, stamp TEXT NOT NULL, size INTEGER NOT NULL, checksum TEXT,
    etag TEXT NOT NULL, received_at TEXT NOT NULL
  ) WITHOUT ROWID;
  CREATE TABLE secrets (name TEXT PRIMARY KEY, value BLOB NOT NULL);
  INSERT INTO secrets VALUES ('uploads', randomblob(32));
  PRAGMA user_version = ${FORMAT_VERSION};
`;

export function openDatabase(folder: string): DatabaseSync {
  mkdirSync(folder, { recursive: true });
  chmodSync(folder, 0o700);
  const wasMade = existsSync(join(folder, MARKER_FILE));
  const database = new DatabaseSync(join(folder, DATABASE_FILE), { timeout: BUSY_TIMEOUT_MS });
  try {
    const version = formatVersion(database);
    if (version === 0 && wasMade) throw lostDatabase("it is missing or empty");
    if (version > FORMAT_VERSION) {
      throw new InputError(
        `${folder} holds data in format ${version}, and this Earlymark reads up to format ${FORMAT_VERSION}. Upgrade Earlymark to open it.`,
      );
    }
    useWriteAheadLog(database);
    database.exec("PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON");
    if (version === 0) {
      withWriteLock(database, () => {
        if (formatVersion(database) === 0) database.exec(SCHEMA);
      });
    }
    return database;
  } catch (error) {
    database.close();
    throw error;
  }
}

/** Runs `work` as one transaction. No other process or thread writes meanwhile, and a dead one's lock goes with it. */
export function withWriteLock<Result>(database: DatabaseSync, work: () => Result): Result {
  database.exec("BEGIN IMMEDIATE");
  try {
    const result = work();
    database.exec("COMMIT");
    return result;
  } finally {
    if (database.isTransaction) database.exec("ROLLBACK");
  }
}

export function checkDatabase(database: DatabaseSync): void {
  const verdict = database.prepare("PRAGMA integrity_check(1)").get()!.integrity_check;
  if (verdict !== "ok") throw lostDatabase("it fails SQLite's integrity check");
}

/** secure_delete wipes the database's pages, but their earlier copies stay in the log until it is emptied. */
export function emptyLog(database: DatabaseSync): void {
  const deadline = Date.now() + BUSY_TIMEOUT_MS;
  // SQLite does not wait for another connection's checkpoint.
  while (database.prepare("PRAGMA wal_checkpoint(TRUNCATE)").get()!.busy) {
    if (Date.now() > deadline)
      throw new Error("Another program is reading store.sqlite, so its log cannot be emptied.");
  }
}

export function isBusy(error: unknown): boolean {
  return ((error as { errcode?: number }).errcode ?? 0) % 256 === SQLITE_BUSY;
}

function formatVersion(database: DatabaseSync): number {
  return database.prepare("PRAGMA user_version").get()!.user_version as number;
}

/** SQLite ignores the busy timeout when two processes switch a new database over at once. */
function useWriteAheadLog(database: DatabaseSync): void {
  const deadline = Date.now() + BUSY_TIMEOUT_MS;
  for (;;) {
    try {
      database.exec("PRAGMA journal_mode = WAL");
      return;
    } catch (error) {
      if (!isBusy(error) || Date.now() > deadline) throw error;
    }
  }
}
