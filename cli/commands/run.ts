import type { Command } from "commander";
import { filesAt } from "../../shared/ingest/files.ts";
import { readStatus, readUploadStatus } from "../../shared/pipeline/status.ts";
import { exportOptionsOf, withExportFlags } from "../export-flags.ts";
import { type StoreFlags, withStoreFlags } from "../options.ts";
import { print, warn } from "../output.ts";
import { exitStatusOf, reportLines } from "../report-lines.ts";
import { runSummary } from "../run-summary.ts";
import { type Local, openLocal } from "../runtime/local.ts";
import { submitExport } from "../runtime/submit.ts";
import { drain } from "../runtime/workers.ts";

export function define(command: Command): void {
  withStoreFlags(withExportFlags(command)).argument("<path...>", "files, folders or archives").action(run);
}

async function run(paths: string[], flags: StoreFlags): Promise<void> {
  const options = exportOptionsOf(flags);
  const files = await filesAt(paths);
  using local = openLocal(flags);
  // A failed job is tried again for a later upload, so one that was interrupted must be on record before this one.
  if (options.deep) await drain(local.platform);
  const upload = await submitExport(local.store, files, { options, synthetic: false });
  await drain(local.platform);
  const status = await reportOnUpload(local, upload);
  process.exitCode = options.deep && (await hasFailedNetwork(local)) ? 1 : status;
}

async function hasFailedNetwork({ store }: Local): Promise<boolean> {
  return (await readStatus(store)).jobs.some(({ deep, state }) => deep && state === "failed");
}

/** Returns the exit status. */
export async function reportOnUpload({ store, platform }: Local, id: string): Promise<number> {
  const upload = (await readUploadStatus(store, id))!;
  const { report, state, message } = upload;
  if (report) warn(reportLines(report));
  if (report?.accepted.length && state !== "failed") print(...(await runSummary(store, platform.folder, report)));
  if (state !== "done") warn([`Upload ${id} is ${state}: ${message}`]);
  return exitStatusOf(upload);
}
