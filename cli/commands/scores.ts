import type { Command } from "commander";
import { RESULT_TABLES } from "../../shared/storage/tables.ts";
import { withClient } from "../connect.ts";
import { type ClientFlags, formatOption, withClientFlags } from "../options.ts";
import { type Format, printRows, warn } from "../output.ts";

export function define(command: Command): void {
  withClientFlags(command).addOption(formatOption()).action(scores);
}

async function scores(flags: ClientFlags & { format: Format }): Promise<void> {
  const served = await withClient(flags, (client) => client.scores());
  const rows = served.map(({ stale: _, ...score }) => score);
  await printRows(Object.keys(RESULT_TABLES.scores), rows, flags.format);
  if (served.length === 0) warn(['No offering is running and scored. "earlymark status" shows what was uploaded.']);
  const stale = served.filter((score) => score.stale).length;
  if (stale > 0) warn([`${stale} of these scores are stale: see data_as_of.`]);
}
