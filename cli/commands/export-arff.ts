import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Command } from "commander";
import { readOfferings } from "../../shared/assembly/read.ts";
import { InputError } from "../../shared/domain/errors.ts";
import { arffExportOf } from "../../shared/studies/mil/export.ts";
import { exportOptionsOf, withExportFlags } from "../export-flags.ts";
import { print, warn } from "../output.ts";
import { progress } from "../progress.ts";

type Flags = { out: string; asOf?: number | string };

export function define(command: Command): void {
  withExportFlags(command)
    .argument("<path...>", "files, folders or archives with at least one finished term")
    .option("--out <dir>", "where to write each course's two files", "arff")
    .action(exportArff);
}

/** The as-of day applies to every finished term, so the reader must leave them whole. */
async function exportArff(paths: string[], { out, asOf, ...flags }: Flags): Promise<void> {
  if (typeof asOf === "string") throw new InputError("Here --as-of takes a day of the course, such as 56.");
  const { files, leftOut } = arffExportOf(await readOfferings(paths, exportOptionsOf(flags), progress), asOf);
  await mkdir(out, { recursive: true }).catch((error: NodeJS.ErrnoException) => {
    throw new InputError(`--out must be a folder that can be written to (${error.code}).`);
  });
  for (const { name, text } of files) await writeFile(join(out, name), text);
  warn(leftOut.map((reason) => `Left out: ${reason}`));
  print(...files.map(({ name }) => `Wrote ${join(out, name)}`));
}
