import { type Command, Option } from "commander";
import { ROLES, type Role } from "../../shared/api/access.ts";
import { createKey } from "../../shared/api/keys.ts";
import type { ApiKey } from "../../shared/api/routes/keys.ts";
import { withClient } from "../connect.ts";
import { type StoreFlags, withStoreFlags } from "../options.ts";
import { aligned, print } from "../output.ts";
import { openLocal } from "../runtime/local.ts";

export function define(command: Command): void {
  withStoreFlags(command.command("create"))
    .description("Print a new bearer key, once")
    .addOption(new Option("--role <role>", "what it may do").choices(ROLES).default("reader"))
    .option("--name <name>", "who or what holds it")
    .action(create);
  withStoreFlags(command.command("list")).description("List the keys, without their secrets").action(list);
  withStoreFlags(command.command("revoke <id>")).description("Stop a key from working").action(revoke);
}

async function create(flags: StoreFlags & { role: Role; name?: string }): Promise<void> {
  const { institution, role, name } = flags;
  using local = openLocal(flags);
  print(await createKey(local.platform.table, { institution, role, name }));
}

async function list(flags: StoreFlags): Promise<void> {
  const keys = await withClient(flags, (client) => client.list<ApiKey>("/keys"));
  const rows = keys.map((key) => [key.id, key.role, key.created_at, key.revoked_at ?? "", key.name ?? ""]);
  print(...aligned([["id", "role", "created", "revoked", "name"], ...rows]));
}

async function revoke(id: string, flags: StoreFlags): Promise<void> {
  await withClient(flags, (client) => client.request("DELETE", `/keys/${encodeURIComponent(id)}`));
  print(`Revoked ${id}.`);
}
