/** The local twin of Athena: DuckDB over one institution's Parquet files. */
import { join, sep } from "node:path";
import { DuckDBInstance, quotedIdentifier, quotedString } from "@duckdb/node-api";
import { InputError, messageOf } from "../../shared/domain/errors.ts";
import { REMEDY } from "../../shared/platform/embedded/checksums.ts";
import { resultsPrefix } from "../../shared/storage/keys.ts";
import { type Columns, type ColumnType, RESULT_TABLES, type ResultTable } from "../../shared/storage/tables.ts";
import type { Local } from "./local.ts";

export type Answer = { columns: string[]; rows: Record<string, unknown>[] };

const SQL_TYPES = { string: "VARCHAR", int: "INTEGER", double: "DOUBLE", boolean: "BOOLEAN", timestamp: "TIMESTAMP" };

export async function runSql({ platform, store }: Local, sql: string): Promise<Answer> {
  const results = join(platform.folder, "results");
  const instance = await DuckDBInstance.create(":memory:", {
    autoinstall_known_extensions: "false",
    autoload_known_extensions: "false",
    temp_directory: join(platform.folder, "tmp", `query-${process.pid}`),
  });
  try {
    const connection = await instance.connect();
    for (const table of Object.keys(RESULT_TABLES) as ResultTable[]) {
      const prefix = resultsPrefix(store.institution, table);
      // DuckDB would answer without a missing file's rows, and not notice every damaged one.
      const [damaged] = sql.toLowerCase().includes(table) ? platform.checksums.damaged("results", prefix) : [];
      if (damaged) throw new Error(`The results file ${damaged.key} is damaged or missing. ${REMEDY}`);
      const hasFiles = (await store.results.list(prefix)).length > 0;
      await connection.run(viewOf(table, hasFiles ? join(results, prefix) : null)).catch((error) => {
        throw new Error(`The ${table} table cannot be read (${messageOf(error)}). ${REMEDY}`);
      });
    }
    const reader = await connection.runAndReadAll(sql).catch((error) => {
      const message = messageOf(error);
      throw message.includes(results + sep) ? new Error(message) : new InputError(message);
    });
    return { columns: reader.deduplicatedColumnNames(), rows: reader.getRowObjectsJS().map(plain) as Answer["rows"] };
  } finally {
    instance.closeSync();
  }
}

/** The empty row set declares every column, so a table with no files, or with older ones, has them all. */
function viewOf(table: ResultTable, folder: string | null): string {
  const columns = Object.entries<ColumnType>(RESULT_TABLES[table]);
  const declared = columns.map(([name, type]) => `NULL::${sqlType(type)} AS ${quotedIdentifier(name)}`);
  const view = `CREATE VIEW ${table} AS SELECT ${declared.join(", ")} WHERE false`;
  if (folder === null) return view;
  // DuckDB takes a path as a pattern.
  const files = quotedString(`${folder.replace(/[*?[]/g, "[$&]")}*.parquet`);
  return `${view} UNION ALL BY NAME FROM read_parquet(${files}, hive_partitioning = false, union_by_name = true)`;
}

function sqlType(type: ColumnType): string {
  if (typeof type === "string") return SQL_TYPES[type];
  return `${typeof type.list === "string" ? sqlType(type.list) : structOf(type.list)}[]`;
}

function structOf(columns: Columns): string {
  return `STRUCT(${Object.entries(columns).map(([name, type]) => `${quotedIdentifier(name)} ${sqlType(type)}`)})`;
}

/** Counts come as bigint, which JSON lacks. One too large to be exact as a number becomes text. */
function plain(value: unknown): unknown {
  if (typeof value === "bigint") return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
  if (value instanceof Date) return value.toISOString();
  if (Array.isArray(value)) return value.map(plain);
  if (typeof value !== "object" || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([name, each]) => [name, plain(each)]));
}
