import { join, resolve } from "node:path";
import type { ObjectStore, Platform, Subscription } from "../ports.ts";
import { openDatabase } from "./database.ts";
import { processJobRunner } from "./jobs.ts";
import { folderStore } from "./objects.ts";
import { openPresence } from "./presence.ts";
import { type Queue, sqliteBus, sqliteQueue } from "./queue.ts";
import { signedUploads } from "./signed-uploads.ts";
import { sqliteTable } from "./table.ts";

export type EmbeddedOptions = {
  subscriptions: readonly Subscription[];
  /** The program and arguments that run a training job. */
  jobCommand?: readonly string[];
  /** Where `receiveUpload` is served, at /uploads. Without it, upload targets are relative URLs. */
  origin?: string;
};

export type EmbeddedPlatform = Platform & {
  /** The data folder's absolute path. */
  folder: string;
  queue: Queue;
  /** Answers a POST to an upload target as S3 would. */
  receiveUpload(request: Request): Promise<Response>;
  close(): void;
};

/** The ports over one data folder, which any number of processes and threads may open at once. */
export function openEmbedded(dataFolder: string, options: EmbeddedOptions): EmbeddedPlatform {
  const folder = resolve(dataFolder);
  const database = openDatabase(folder);
  const presence = openPresence(folder, database);
  const open = (name: string) => folderStore(join(folder, name), database, presence);
  const stores = { uploads: open("uploads"), data: open("data"), results: open("results") };
  const signed = signedUploads(database, stores, options.origin);
  const objectStore = (name: keyof typeof stores): ObjectStore => ({
    ...stores[name],
    uploadTarget: async (key, size) => signed.target(name, key, size),
  });

  return {
    folder,
    uploads: objectStore("uploads"),
    data: objectStore("data"),
    results: objectStore("results"),
    table: sqliteTable(database),
    bus: sqliteBus(database, options.subscriptions),
    jobs: options.jobCommand ? processJobRunner(folder, options.jobCommand, database, presence) : null,
    queue: sqliteQueue(database, presence),
    receiveUpload: signed.receive,
    close() {
      if (!database.isOpen) return;
      presence.close();
      database.close();
    },
  };
}
