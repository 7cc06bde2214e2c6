import type { Command } from "commander";
import type { Status } from "../../shared/pipeline/status.ts";
import { withClient } from "../connect.ts";
import { type ClientFlags, withClientFlags } from "../options.ts";
import { aligned, print, printJson } from "../output.ts";

export function define(command: Command): void {
  withClientFlags(command).option("--json", "print JSON").action(status);
}

async function status(flags: ClientFlags & { json?: true }): Promise<void> {
  const found = await withClient(flags, (client) => client.status());
  if (flags.json) printJson(found);
  else print(...linesOf(found));
}

function linesOf({ source, uploads, model_id, shortfall, jobs, failures }: Status): string[] {
  const section = (title: string, rows: string[][]): string[] =>
    rows.length === 0 ? [`${title}: none`] : [title, ...aligned(rows)];
  return [
    `Data: ${source}`,
    `Model: ${model_id ?? "none yet"}`,
    ...(shortfall === null ? [] : [shortfall]),
    ...section(
      "Uploads",
      uploads.map(({ id, state, message }) => [id, state, message]),
    ),
    ...section(
      "Training",
      jobs.map((job) => [job.model_id, job.state, job.cause ?? job.device ?? ""]),
    ),
    ...section(
      "Failures",
      failures.map(({ stage, subject, dead_lettered, cause }) => [
        stage,
        subject,
        dead_lettered ? "given up" : "retrying",
        cause,
      ]),
    ),
  ];
}
