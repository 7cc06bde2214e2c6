import { openAsBlob } from "node:fs";
import type { Command } from "commander";
import { filesAt } from "../../shared/ingest/files.ts";
import { remoteClient } from "../connect.ts";
import { exportOptionsOf, withExportFlags } from "../export-flags.ts";
import { followUpload } from "../follow-upload.ts";
import { print, warn } from "../output.ts";
import { progress } from "../progress.ts";
import { exitStatusOf, reportLines } from "../report-lines.ts";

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

  const status = await followUpload(client, id);
  warn(status.report ? reportLines(status.report) : []);
  print(`Upload ${id} is ${status.state}: ${status.message}`);
  process.exitCode = exitStatusOf(status);
}
