import { randomUUID } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { threadId } from "node:worker_threads";
import { isBusy, withWriteLock } from "./database.ts";
import { unlessMissing } from "./folder.ts";

const HOLDER_NAME = /^\d+-\d+-[\da-f-]{36}$/;

/**
 * Who is at work in a data folder. Each writer holds a file lock, which ends when its process or thread does. Unlike a
 * lease it needs no heartbeat from a busy event loop, and unlike a pid it cannot pass to a stranger.
 */
export type Presence = {
  /** This writer's name. The first call takes the write lock, so make it outside a transaction. */
  holder(): string;
  isAlive(holder: string): boolean;
  /** This writer's folder, on the data's own file system. What a dead writer leaves there, the next one removes. */
  scratch(): string;
  /** An unused path in it. */
  temporaryPath(): string;
  close(): void;
};

/** How the holder names of one of this process's threads begin. */
export function holderPrefix(thread: number): string {
  return `${process.pid}-${thread}-`;
}

export function openPresence(folder: string, database: DatabaseSync): Presence {
  const root = join(folder, "tmp");
  const self = holderPrefix(threadId) + randomUUID();
  const lockPath = (holder: string) => join(root, holder, "lock");
  const remove = (holder: string) => rmSync(join(root, holder), { recursive: true, force: true });
  let lock: DatabaseSync | undefined;

  function sweep(): void {
    // The user may have pointed us at a folder that already had a tmp/ of its own.
    const holders = unlessMissing(() => readdirSync(root))?.filter((name) => HOLDER_NAME.test(name));
    for (const other of holders ?? []) if (!isAlive(other)) remove(other);
  }

  function holder(): string {
    // Under the write lock, so that nobody sweeps this folder away between its making and its locking.
    lock ??= withWriteLock(database, () => {
      sweep();
      mkdirSync(join(root, self), { recursive: true });
      const held = new DatabaseSync(lockPath(self));
      held.exec("PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE");
      return held;
    });
    return self;
  }

  function isAlive(other: string): boolean {
    if (other === self) return true;
    try {
      using probe = new DatabaseSync(lockPath(other), { readOnly: true });
      probe.exec("PRAGMA user_version");
      return false;
    } catch (error) {
      if (isBusy(error)) return true;
      if (!existsSync(lockPath(other))) return false;
      throw error;
    }
  }

  return {
    holder,
    isAlive,
    scratch: () => join(root, holder()),
    temporaryPath: () => join(root, holder(), randomUUID()),
    close() {
      lock?.close();
      remove(self);
      // A thread that was stopped could not clear up after itself.
      if (lock) withWriteLock(database, sweep);
    },
  };
}
