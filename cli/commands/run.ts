import type { Command } from "commander";
import { filesAt } from "../../shared/ingest/files.ts";
import { readStatus, readUploadStatus } from "../../shared/pipeline/status.ts";
import { readEvaluation } from "../../shared/storage/models.ts";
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
  const upload = await submitExport(local.store, files, { options, synthetic: false }, local.platform.queue.owner());
  await drain(local.platform, () => isUnfinished(local, upload, options.deep ?? false));
  const status = await reportOnUpload(local, upload);
  process.exitCode = options.deep && (await hasFailedNetwork(local)) ? 1 : status;
}

/** Another process may be training the model that this upload is scored with. */
async function isUnfinished({ store }: Local, id: string, wantsNetwork: boolean): Promise<boolean> {
  if ((await readUploadStatus(store, id))!.state === "processing") return true;
  for (const { model_id, deep, state } of (await readStatus(store)).jobs) {
    if (state === "failed" || (deep && !wantsNetwork)) continue;
    if (state !== "trained" || (await readEvaluation(store, model_id)) === null) return true;
  }
  return false;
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
