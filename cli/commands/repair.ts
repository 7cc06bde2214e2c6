import type { Command } from "commander";
import { type StoreFlags, withStoreFlags } from "../options.ts";
import { counted, print } from "../output.ts";
import { repair } from "../repair/repair.ts";
import { openExisting } from "../runtime/local.ts";
import { drain } from "../runtime/workers.ts";

const FILES_SHOWN = 20;

export function define(command: Command): void {
  withStoreFlags(command).action(async (flags: StoreFlags) => {
    using local = openExisting(flags);
    const { found, losses, isComplete } = await repair(local, () => drain(local.platform));
    if (found.length === 0) return print("Every stored file is sound.");
    print(
      `Found ${counted(found.length, "damaged or missing file")}:`,
      ...found.slice(0, FILES_SHOWN).map(({ store, key }) => `  ${store}/${key}`),
      ...(found.length > FILES_SHOWN ? [`  and ${found.length - FILES_SHOWN} more`] : []),
      ...losses,
      isComplete ? "The store is sound again." : 'The repair is not finished. "earlymark status" shows any failures.',
    );
    if (!isComplete) process.exitCode = 1;
  });
}
