import type { Command } from "commander";
import type { ApiAuditEntry } from "../../shared/api/routes/access.ts";
import { withClient } from "../connect.ts";
import { type ClientFlags, formatOption, withClientFlags } from "../options.ts";
import { type Format, printRows } from "../output.ts";

export function define(command: Command): void {
  withClientFlags(command).argument("[student]", "only this student's data").addOption(formatOption()).action(audit);
}

async function audit(student: string | undefined, flags: ClientFlags & { format: Format }): Promise<void> {
  const query = student === undefined ? "" : `?student_id=${encodeURIComponent(student)}`;
  const entries = await withClient(flags, (client) => client.list<ApiAuditEntry>(`/audit${query}`));
  await printRows(["at", "actor", "role", "action", "students"], entries, flags.format);
}
