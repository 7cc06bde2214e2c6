import type { Command } from "commander";
import { withClient } from "../connect.ts";
import { type ClientFlags, withClientFlags } from "../options.ts";
import { print } from "../output.ts";

export function define(command: Command): void {
  withClientFlags(command)
    .argument("<student>", "their id, exactly as scores show it")
    .option("--allow", "instead, let later uploads hold an erased student again")
    .action(erase);
}

async function erase(student: string, flags: ClientFlags & { allow?: true }): Promise<void> {
  if (flags.allow) {
    await withClient(flags, (client) => client.allowBack(student));
    return print("Later uploads may hold this student again.");
  }
  const { found } = await withClient(flags, (client) => client.erase(student));
  print(
    `${found ? "Erased." : "No stored data held this id: check its spelling."} It will be kept out of later uploads.`,
  );
}
