import type { Command } from "commander";
import { type StoreFlags, withStoreFlags } from "../options.ts";
import { counted, print } from "../output.ts";
import { openExisting } from "../runtime/local.ts";
import { drain } from "../runtime/workers.ts";

export function define(command: Command): void {
  withStoreFlags(command).action(redrive);
}

async function redrive(flags: StoreFlags): Promise<void> {
  using local = openExisting(flags);
  const revived = local.platform.queue.redrive();
  await drain(local.platform);
  const dead = local.platform.queue.deadLetters();
  print(
    `Tried ${counted(revived, "message")} again, and ${dead.length} failed.`,
    ...dead.map(({ stage, cause }) => `${stage}: ${cause}`),
  );
  if (dead.length > 0) process.exitCode = 1;
}
