/** Opens a data folder as the local runtime does. */
import { existsSync } from "node:fs";
import { extname, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { InputError } from "../../shared/domain/errors.ts";
import { subscriptions } from "../../shared/pipeline/routes.ts";
import { type EmbeddedPlatform, openEmbedded } from "../../shared/platform/embedded/platform.ts";
import { type Store, storeOf } from "../../shared/storage/store.ts";
import type { StoreFlags } from "../options.ts";

export type Local = Disposable & { platform: EmbeddedPlatform; store: Store };

export function openPlatform(folder: string): EmbeddedPlatform {
  const entry = fileURLToPath(new URL(`../job-thread${extname(import.meta.url)}`, import.meta.url));
  const jobCommand = [process.execPath, entry, resolve(folder)];
  return openEmbedded(folder, { subscriptions: subscriptions("local"), jobCommand, ownsMessages: true });
}

export function openLocal({ data, institution }: StoreFlags): Local {
  const platform = openPlatform(data);
  return { platform, store: storeOf(platform, institution), [Symbol.dispose]: platform.close };
}

/** For commands that need data, so that a mistyped folder is not taken for an empty one. */
export function openExisting(flags: StoreFlags): Local {
  if (existsSync(flags.data)) return openLocal(flags);
  throw new InputError(`There is no data folder ${flags.data}. Make one with "earlymark run", or name it with --data.`);
}
