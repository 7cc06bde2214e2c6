import { type FSWatcher, watch } from "node:fs";
import { basename, join, relative, sep } from "node:path";
import { messageOf } from "../../domain/errors.ts";
import type { ObjectInfo } from "../ports.ts";
import { idOf } from "./arrivals.ts";
import { infoOf, statOf, unlessMissing, walk } from "./folder.ts";
import type { EmbeddedPlatform } from "./platform.ts";

/** A file is reported once it looks the same on two ticks running, since a copy shows before it is whole. */
const TICK_MS = 80;
const RETRY_MS = 1000;
/** Notifications overflow, and network drives send none, so everything is also looked over this often. */
const SWEEP_MS = 15_000;
const REPORTED = "embedded#reported-uploads";

/**
 * The twin of S3's Object Created event: reports each new or changed file under uploads/ at least once, also those
 * that came while nothing watched. A report that fails is made again. Returns the function that stops it.
 */
export function watchUploads(platform: EmbeddedPlatform, onObject: (object: ObjectInfo) => Promise<void>): () => void {
  const root = join(platform.folder, "uploads");
  const watchers = new Map<string, FSWatcher>();
  const touched = new Set<string>();
  const settling = new Map<string, string>();
  let reported = new Map<string, string>();
  let sweepAt = 0;
  let stopped = false;
  let timer = setTimeout(tick);

  function watchFolder(folder: string): void {
    // A folder that was removed and made again needs a new watcher.
    const previous = watchers.get(folder);
    try {
      const watcher = unlessMissing(() =>
        watch(folder, (_change, name) => {
          if (name) touched.add(relative(root, join(folder, name)).replaceAll(sep, "/"));
          // A folder's own removal comes under its own name, and no watcher above uploads/ would see it return.
          if (!name || (folder === root && name === basename(root))) sweepAt = 0;
        }),
      );
      if (watcher) watchers.set(folder, watcher.on("error", sweepSoon));
      else sweepSoon();
    } catch {
      // The system is out of watchers.
      sweepSoon();
    }
    previous?.close();
  }

  function sweepSoon(): void {
    sweepAt = Math.min(sweepAt, Date.now() + RETRY_MS);
  }

  function touchUnreported(prefix: string): Set<string> {
    const present = new Set<string>();
    for (const found of walk(root, prefix, watchFolder)) {
      const { key, etag } = platform.arrivals.ledger.describe(found);
      const id = idOf(key);
      present.add(id);
      if (reported.get(id) !== etag) touched.add(key);
    }
    return present;
  }

  async function sweep(): Promise<void> {
    sweepAt = Date.now() + SWEEP_MS;
    reported = new Map((await platform.table.query<string>(REPORTED)).map((row) => [row.sort, row.value]));
    if (stopped) return;
    for (const [folder, watcher] of watchers) {
      if (statOf(folder)) continue;
      watcher.close();
      watchers.delete(folder);
    }
    const present = touchUnreported("");
    const gone = [...reported.keys()].filter((id) => !present.has(id));
    if (gone.length > 0) await platform.table.deleteMany(gone.map((sort) => ({ partition: REPORTED, sort })));
  }

  async function look(key: string): Promise<void> {
    const path = join(root, key);
    const found = infoOf(path, key);
    const object = found && platform.arrivals.ledger.describe(found);
    const lastSeen = settling.get(key);
    settling.delete(key);
    if (!object) {
      const stats = statOf(path);
      if (stats?.isDirectory()) touchUnreported(`${key}/`);
      if (stats?.isSymbolicLink()) process.emitWarning(`Links under ${root} are not followed. Copy the files in.`);
    } else if (object.etag === lastSeen) {
      await platform.arrivals.note(key);
      await onObject(object);
      reported.set(idOf(key), object.etag);
      if (!stopped) await platform.table.put({ partition: REPORTED, sort: idOf(key) }, object.etag);
    } else if (object.etag !== reported.get(idOf(key))) {
      settling.set(key, object.etag);
    }
  }

  function warnAndRetry(error: unknown): void {
    if (!stopped) process.emitWarning(`An upload could not be announced, and will be tried again: ${messageOf(error)}`);
    sweepSoon();
  }

  async function tick(): Promise<void> {
    if (Date.now() >= sweepAt) await sweep().catch(warnAndRetry);
    for (const key of settling.keys()) touched.add(key);
    // What a new folder holds joins the set while it is being read, and so gets its first look in this tick.
    const looked = new Set<string>();
    for (const key of touched) {
      if (stopped || looked.has(key)) continue;
      looked.add(key);
      touched.delete(key);
      await look(key).catch(warnAndRetry);
    }
    if (!stopped) timer = setTimeout(tick, TICK_MS);
  }

  return () => {
    stopped = true;
    clearTimeout(timer);
    for (const watcher of watchers.values()) watcher.close();
  };
}
