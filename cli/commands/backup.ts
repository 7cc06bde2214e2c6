import { existsSync, readdirSync } from "node:fs";
import { resolve, sep } from "node:path";
import type { Command } from "commander";
import { InputError } from "../../shared/domain/errors.ts";
import { backUp } from "../../shared/platform/embedded/backup.ts";
import { REMEDY } from "../../shared/platform/embedded/checksums.ts";
import { type StoreFlags, withStoreFlags } from "../options.ts";
import { counted, print } from "../output.ts";
import { openExisting } from "../runtime/local.ts";

export function define(command: Command): void {
  withStoreFlags(command).argument("<dir>", "a new or empty folder, for every institution's data").action(backup);
}

async function backup(dir: string, flags: StoreFlags): Promise<void> {
  using local = openExisting(flags);
  const [{ folder }, target] = [local.platform, resolve(dir)];
  if (target.startsWith(folder + sep)) throw new InputError("A backup must lie outside the data folder.");
  if (existsSync(target) && readdirSync(target).length > 0)
    throw new InputError(`${dir} is not empty. Name a new folder.`);
  const files = await backUp(folder, target);

  using copy = openExisting({ ...flags, data: target });
  copy.platform.checkDatabase();
  const damaged = (["data", "results"] as const).flatMap((store) => copy.platform.checksums.damaged(store, ""));
  if (damaged.length > 0) {
    throw new Error(`${dir} was written, but has ${counted(damaged.length, "damaged or missing file")}. ${REMEDY}`);
  }
  print(`Backed up the database and ${counted(files.length, "file")} to ${dir}, which is itself a data folder.`);
}
