import { openAsBlob } from "node:fs";
import { setTimeout } from "node:timers/promises";
import type { Command } from "commander";
import { filesAt } from "../../shared/ingest/files.ts";
import { remoteClient } from "../connect.ts";
import { exportOptionsOf, withExportFlags } from "../export-flags.ts";
import { print, warn } from "../output.ts";
import { progress } from "../progress.ts";
import { exitStatusOf, problemLines } from "../report-lines.ts";

const LONGEST_WAIT_MS = 3000;

export function define(command: Command): void {
  withExportFlags(command)
    .argument("<path...>", "files, folders or archives")
    .requiredOption("--url <url>", "the deployment's API")
    .action(upload);
}

async function upload(paths: string[], flags: { url: string }): Promise<void> {
  const options = exportOptionsOf(flags);
  const files = await Promise.all(
    (await filesAt(paths)).map(async ({ name, path }) => ({ name, content: await openAsBlob(path) })),
  );
  const client = await remoteClient(flags.url);
  const id = await client.upload(files, options, (name) => progress(`Sending ${name}`));

  let status = await client.uploadStatus(id);
  for (
    let wait = 100;
    ["receiving", "processing"].includes(status.state);
    wait = Math.min(wait * 1.3, LONGEST_WAIT_MS)
  ) {
    progress(status.message);
    await setTimeout(wait);
    status = await client.uploadStatus(id);
  }
  warn(problemLines(status.report?.problems ?? []));
  print(`Upload ${id} is ${status.state}: ${status.message}`);
  process.exitCode = exitStatusOf(status);
}
