/** What `confirm` and `retract` share. */
import type { Command } from "commander";
import { withClient } from "./connect.ts";
import { followUpload } from "./follow-upload.ts";
import { type ClientFlags, withClientFlags } from "./options.ts";
import { print } from "./output.ts";
import { exitStatusOf } from "./report-lines.ts";

export function defineDecision(command: Command, decision: "confirm" | "retract"): void {
  withClientFlags(command)
    .argument("<upload>", 'its id, as "earlymark status" shows it')
    .action(async (id: string, flags: ClientFlags & { since?: string }) => {
      const status = await withClient(flags, async (client) => {
        await (decision === "confirm" ? client.confirm(id) : client.retract(id, flags.since));
        return followUpload(client, id);
      });
      const isUndone = decision === "retract" && status.state !== "failed";
      if (isUndone && status.state !== "retracted")
        print(`Upload ${id} keeps its files from before ${flags.since}, and no others.`);
      else print(`Upload ${id} is ${status.state}: ${status.message}`);
      process.exitCode = isUndone ? 0 : exitStatusOf(status);
    });
}
