import { readdir, realpath, stat } from "node:fs/promises";
import { basename, join, resolve } from "node:path";
import { InputError } from "../domain/errors.ts";
import { LIMITS } from "./limits.ts";
import { isLitter } from "./litter.ts";
import { tellingName } from "./path-names.ts";
import type { ExportFile } from "./reading.ts";

/**
 * The files at these paths, less litter. Among several paths a folder keeps its name, since it may be a term's. A name
 * that is already taken goes under `2/`, `3/`…
 */
export async function filesAt(paths: string[]): Promise<ExportFile[]> {
  const files = new Map<string, ExportFile>();
  const seen = new Set<string>();

  async function visit(path: string, name: string): Promise<void> {
    const real = await realpath(path).catch((error: NodeJS.ErrnoException) => {
      throw new InputError(`${path} ${error.code === "ENOENT" ? "does not exist" : `cannot be read (${error.code})`}.`);
    });
    if (seen.has(real)) return;
    seen.add(real);

    const entry = await stat(real);
    if (entry.isFile()) add(resolve(path), name || basename(path));
    if (!entry.isDirectory()) return;
    const folder = name || (paths.length > 1 ? basename(resolve(path)) : tellingName(basename(resolve(path))));
    for (const child of (await readdir(real)).sort()) {
      if (!isLitter(child)) await visit(join(path, child), folder ? `${folder}/${child}` : child);
    }
  }

  function add(path: string, wanted: string): void {
    let name = wanted;
    for (let copy = 2; files.has(name); copy++) name = `${copy}/${wanted}`;
    files.set(name, { name, path });
    if (files.size > LIMITS.files) throw new InputError(`An export may hold at most ${LIMITS.files} files.`);
  }

  for (const path of paths) await visit(path, "");
  if (files.size === 0) throw new InputError(`There are no files to read in ${paths.join(", ")}.`);
  return [...files.values()];
}
