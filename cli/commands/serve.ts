import { mkdirSync } from "node:fs";
import { join } from "node:path";
import type { Command } from "commander";
import { messageOf } from "../../shared/domain/errors.ts";
import { emit } from "../../shared/pipeline/stage.ts";
import { type StoreFlags, wholeNumber, withStoreFlags } from "../options.ts";
import { print, warn } from "../output.ts";
import { openLocal } from "../runtime/local.ts";
import { DEFAULT_PORT, startServer, untilInterrupted } from "../runtime/server.ts";

export function define(command: Command): void {
  withStoreFlags(command)
    .option("--port <n>", "0 for any free one", wholeNumber(0, 65_535), DEFAULT_PORT)
    .action(serve);
}

async function serve(flags: StoreFlags & { port: number }): Promise<void> {
  using local = openLocal(flags);
  const watched = join(local.platform.folder, "uploads", flags.institution);
  mkdirSync(watched, { recursive: true });
  await using server = await startServer(local.platform, flags.port);
  print(`Serving on ${server.url}`, `Watching ${watched}`, 'Requests need a key from "earlymark key create".');
  const tidy = (): Promise<void> =>
    emit(local.store, [{ type: "tidy-due", detail: { institution: flags.institution } }]).catch((error) =>
      warn([`Cleaning up has to wait: ${messageOf(error)}`]),
    );
  using _hourly = setInterval(tidy, 3_600_000);
  await tidy();
  await untilInterrupted();
}
