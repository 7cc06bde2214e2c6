import { chmodSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { InputError } from "../../domain/errors.ts";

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
    deliveries INTEGER NOT NULL DEFAULT 0, max_deliveries INTEGER NOT NULL, holder TEXT, cause TEXT
  );
  CREATE INDEX messages_by_state ON messages (state, due_at);
  CREATE INDEX messages_by_event ON messages (stage, event, state);
  CREATE TABLE jobs (name TEXT PRIMARY KEY, state TEXT NOT NULL, holder TEXT NOT NULL, cause TEXT);
  CREATE TABLE secrets (name TEXT PRIMARY KEY, value BLOB NOT NULL);
  INSERT INTO secrets VALUES ('uploads', randomblob(32));
  PRAGMA user_version = ${FORMAT_VERSION};
`;

export function openDatabase(folder: string): DatabaseSync {
  mkdirSync(folder, { recursive: true });
  chmodSync(folder, 0o700);
  const database = new DatabaseSync(join(folder, "store.sqlite"), { timeout: BUSY_TIMEOUT_MS });
  try {
    const version = formatVersion(database);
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
