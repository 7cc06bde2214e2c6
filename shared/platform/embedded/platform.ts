import { join, resolve } from "node:path";
import type { ObjectStore, Platform, Subscription } from "../ports.ts";
import { type Arrivals, openArrivals } from "./arrivals.ts";
import { type Checksums, openChecksums } from "./checksums.ts";
import { checkDatabase, emptyLog, openDatabase } from "./database.ts";
import { processJobRunner } from "./jobs.ts";
import { type FolderOptions, folderStore } from "./objects.ts";
import { openPresence } from "./presence.ts";
import { ownership, type Queue, sqliteBus, sqliteQueue } from "./queue.ts";
import { signedUploads } from "./signed-uploads.ts";
import { sqliteTable } from "./table.ts";

export type EmbeddedOptions = {
  subscriptions: readonly Subscription[];
  /** The program and arguments that run a training job. */
  jobCommand?: readonly string[];
  /** Where `receiveUpload` is served, at /uploads. Without it, upload targets are relative URLs. */
  origin?: string;
  /** Whether this process sees its own messages through, so that no other takes them or waits for them while it lives. */
  ownsMessages?: boolean;
};

export type EmbeddedPlatform = Platform & {
  /** The data folder's absolute path. */
  folder: string;
  queue: Queue;
  checksums: Checksums;
  arrivals: Arrivals;
  /** Whether the process that `queue.owner` gave this name is still running. */
  isAlive(owner: string): boolean;
  /** For temporary files. It is removed on `close`, or after a crash by the next process to write. */
  scratch(): string;
  /** Answers a POST to an upload target as S3 would. */
  receiveUpload(request: Request): Promise<Response>;
  /** Reads the whole database, and throws if it is damaged. */
  checkDatabase(): void;
  close(): void;
};

/** The ports over one data folder, which any number of processes and threads may open at once. */
export function openEmbedded(dataFolder: string, options: EmbeddedOptions): EmbeddedPlatform {
  const folder = resolve(dataFolder);
  const database = openDatabase(folder);
  const presence = openPresence(folder, database);
  const [arrivals, checksums] = [openArrivals(folder, database), openChecksums(folder, database)];
  const owner = ownership(presence, options.ownsMessages ?? false);
  const open = (name: string, how: FolderOptions) => folderStore(join(folder, name), database, presence, how);
  const stores = {
    uploads: open("uploads", { ledger: arrivals.ledger, isDurable: true }),
    data: open("data", { ledger: checksums.ledgerOf("data"), isDurable: true }),
    // Copies, which `query` checks and `repair` makes again.
    results: open("results", { ledger: checksums.ledgerOf("results"), isDurable: false }),
  };
  const signed = signedUploads(database, stores, options.origin);
  const objectStore = (name: keyof typeof stores): ObjectStore => ({
    ...stores[name],
    uploadTarget: async (key, size) => signed.target(name, key, size),
  });

  return {
    folder,
    uploads: objectStore("uploads"),
    data: {
      ...objectStore("data"),
      // An erasure ends by purging old versions. The only ones here are the deleted rows in the database's log.
      purge: async (prefix, how) => (how?.keepCurrent ? emptyLog(database) : stores.data.purge(prefix)),
    },
    results: objectStore("results"),
    table: sqliteTable(database),
    bus: sqliteBus(database, options.subscriptions, owner),
    jobs: options.jobCommand ? processJobRunner(folder, options.jobCommand, database, presence, owner) : null,
    queue: sqliteQueue(database, presence, owner),
    checksums,
    arrivals,
    isAlive: presence.isAlive,
    scratch: presence.scratch,
    receiveUpload: signed.receive,
    checkDatabase: () => checkDatabase(database),
    close() {
      if (!database.isOpen) return;
      presence.close();
      database.close();
    },
  };
}
