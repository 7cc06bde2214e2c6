import { mkdtempDisposable } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Command } from "commander";
import { callerWithKey, createKey, revokeKey } from "../../shared/api/keys.ts";
import { filesAt } from "../../shared/ingest/files.ts";
import { readUploadStatus } from "../../shared/pipeline/status.ts";
import { DEMO_DAY, writeSyntheticExport } from "../../shared/synthetic/export.ts";
import { type StoreFlags, wholeNumber, withStoreFlags } from "../options.ts";
import { print } from "../output.ts";
import { type Local, openLocal } from "../runtime/local.ts";
import { submitExport } from "../runtime/submit.ts";
import { drain } from "../runtime/workers.ts";
import { reportOnUpload } from "./run.ts";

type Flags = StoreFlags & { students: number; seed: number; serve: boolean; port?: number; write?: string };

/** So that the console has trends to show. */
const WEEKLY_DAYS = [4, 3, 2, 1, 0].map((weeksAgo) => DEMO_DAY - 7 * weeksAgo);

export function define(command: Command): void {
  withStoreFlags(command)
    .option("--students <n>", "students each term", wholeNumber(1, 1_000_000), 600)
    .option("--seed <n>", "another seed makes other students", wholeNumber(0, 0xffff_ffff), 1)
    .option("--no-serve", "stop once the scores are published")
    .option("--port <n>", "where to serve (default: any free port)", wholeNumber(0, 65_535))
    .option("--write <dir>", "only write the export, to a new or empty folder")
    .action(demo);
}

async function demo(flags: Flags): Promise<void> {
  if (flags.write !== undefined) {
    await writeSyntheticExport(flags.write, flags);
    return print(`Wrote a synthetic export to ${flags.write}.`);
  }
  using local = openLocal(flags);
  process.exitCode = await reportOnUpload(local, await uploadWeeks(local, flags));
  if (!flags.serve || process.exitCode !== 0) return;

  const { startServer, untilInterrupted } = await import("../runtime/server.ts");
  await using server = await startServer(local.platform, flags.port ?? 0);
  const { table } = local.platform;
  const key = await createKey(table, { institution: flags.institution, role: "admin", name: "demo" });
  print("", `Open ${server.url}/#key=${key}`, "Press Ctrl+C to stop.");
  await untilInterrupted();
  // The link stays in the terminal and the browser, and real data may come to this folder.
  await revokeKey(table, flags.institution, (await callerWithKey(table, `Bearer ${key}`))?.id ?? "");
}

/** Returns the last upload's id. */
async function uploadWeeks({ store, platform }: Local, { students, seed }: Flags): Promise<string> {
  await using scratch = await mkdtempDisposable(join(tmpdir(), "earlymark-demo-"));
  let upload = "";
  for (const day of WEEKLY_DAYS) {
    const folder = join(scratch.path, String(day));
    await writeSyntheticExport(folder, { students, seed, day, pastTerms: upload === "" ? undefined : 0 });
    upload = await submitExport(store, await filesAt([folder]), { options: {}, synthetic: true });
    await drain(platform);
    if ((await readUploadStatus(store, upload))?.state !== "done") break;
  }
  return upload;
}
