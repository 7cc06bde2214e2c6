import type { Command } from "commander";
import { RESULT_TABLES } from "../../shared/storage/tables.ts";
import { formatOption, type StoreFlags, withStoreFlags } from "../options.ts";
import { type Format, printRows } from "../output.ts";
import { openExisting } from "../runtime/local.ts";
import { runSql } from "../runtime/sql.ts";

export function define(command: Command): void {
  withStoreFlags(command)
    .argument("<sql>", `DuckDB's SQL, over ${Object.keys(RESULT_TABLES).join(", ")}`)
    .addOption(formatOption())
    .action(query);
}

async function query(sql: string, flags: StoreFlags & { format: Format }): Promise<void> {
  using local = openExisting(flags);
  const { columns, rows } = await runSql(local, sql);
  await printRows(columns, rows, flags.format);
}
