import { type Command, Option } from "commander";
import { ROLES, type Role } from "../../shared/api/access.ts";
import { createKey } from "../../shared/api/keys.ts";
import { type StoreFlags, withStoreFlags } from "../options.ts";
import { print } from "../output.ts";
import { openLocal } from "../runtime/local.ts";

export function define(command: Command): void {
  withStoreFlags(command.command("create"))
    .description("Print a new bearer key, once")
    .addOption(new Option("--role <role>", "what it may do").choices(ROLES).default("reader"))
    .action(create);
}

async function create(flags: StoreFlags & { role: Role }): Promise<void> {
  using local = openLocal(flags);
  print(await createKey(local.platform.table, { institution: flags.institution, role: flags.role }));
}
