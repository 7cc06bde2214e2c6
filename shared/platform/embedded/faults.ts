/** What the system and SQLite say of a full disk or a damaged database, in words that give the way back. */
import { messageOf } from "../../domain/errors.ts";

const SQLITE = { ioError: 10, corrupt: 11, full: 13, notADatabase: 26 };
const NO_ROOM = ["ENOSPC", "EDQUOT", "EFBIG"];

/** No work can go on until space is freed, so it is no fault of the message at hand. */
export class DiskFullError extends Error {
  override name = "DiskFullError";
}

export function explained(error: unknown): unknown {
  const { code = "", errcode = 0 } = Object(error) as { code?: string; errcode?: number };
  const sqliteCode = errcode % 256;
  // SQLite reports an I/O error when there is no room for its log's index, or a quota is reached.
  if (NO_ROOM.includes(code) || sqliteCode === SQLITE.full || sqliteCode === SQLITE.ioError) {
    const state = sqliteCode === SQLITE.ioError ? "full or failing" : "full";
    return new DiskFullError(
      `The disk is ${state} (${messageOf(error)}). What was stored is safe: free some space, and run the command again.`,
    );
  }
  if (sqliteCode === SQLITE.corrupt || sqliteCode === SQLITE.notADatabase) return lostDatabase(messageOf(error));
  return error;
}

export function lostDatabase(cause: string): Error {
  return new Error(
    `The data folder's store.sqlite is damaged (${cause}). Use a backup, or run the exports again into a new folder.`,
  );
}
