import { availableParallelism } from "node:os";
import { join } from "node:path";
import {
  type DuckDBConnection,
  DuckDBInstance,
  type DuckDBIntegerVector,
  type DuckDBListVector,
} from "@duckdb/node-api";
import type { Enrolment } from "../../domain/offering.ts";
import { addClicks } from "../draft.ts";
import { LIMITS } from "../limits.ts";
import { Fault } from "../problems.ts";
import { cellReader } from "../table/records.ts";
import type { Register } from "./register.ts";
import { type OuladTable, TABLES } from "./tables.ts";

/** Past this DuckDB spills to disk. Each thread needs its own share, so their number is held down too. */
const MEMORY_LIMIT = "400MB";
const THREADS = Math.min(4, availableParallelism());

export type ClickSummer = Disposable & {
  /**
   * Adds a table's clicks to its enrolments and returns its row count. If anything in it is unusual or wrong, adds
   * nothing and returns null: the table layer reads such a file more slowly, and can name the row.
   */
  add(table: OuladTable): Promise<number | null>;
};

export async function openClickSummer(register: Register, scratch: string): Promise<ClickSummer> {
  const instance = await DuckDBInstance.create(":memory:", {
    autoinstall_known_extensions: "false",
    autoload_known_extensions: "false",
    memory_limit: MEMORY_LIMIT,
    threads: String(THREADS),
    preserve_insertion_order: "false",
    temp_directory: join(scratch, "duckdb"),
  });
  const connection = await instance.connect();
  return {
    add: (table) => addTable(connection, table, register),
    [Symbol.dispose]() {
      connection.closeSync();
      instance.closeSync();
    },
  };
}

async function addTable(connection: DuckDBConnection, table: OuladTable, register: Register): Promise<number | null> {
  if (table.sheet !== null || table.headerRow > 1 || table.headings.length > LIMITS.columns) return null;
  // DuckDB takes a path as a pattern.
  const path = table.file.path.replace(/[*?[]/g, "[$&]");
  const result = await connection.run(dailyTotals(table), { path, separator: table.separator }).catch(() => null);
  if (result === null) return null;

  const { code_module, code_presentation, id_student } = TABLES.studentVle;
  const readers = [code_module, code_presentation, id_student].map((column) => cellReader(column));
  const found: { enrolment: Enrolment; days: DuckDBListVector; clicks: DuckDBListVector; at: number }[] = [];
  let rows = 0;
  for (const chunk of await result.fetchAllChunks()) {
    const [days, clicks] = [4, 5].map((column) => chunk.getColumnVector(column) as DuckDBListVector);
    for (let at = 0; at < chunk.rowCount; at++) {
      const keys = readers.map((read, column) => read(String(chunk.getColumnVector(column).getItem(at) ?? "")));
      if (keys.some((key) => key instanceof Fault)) return null;
      const [code_module, code_presentation, studentId] = keys as [string, string, string];
      const enrolment = register.find({ code_module, code_presentation })?.enrolments.get(studentId);
      if (enrolment === undefined) return null;
      found.push({ enrolment, days: days!, clicks: clicks!, at });
      rows += Number(chunk.getColumnVector(3).getItem(at));
    }
  }

  for (const { enrolment, days, clicks, at } of found) {
    const dayList = days.getItemVector(at) as DuckDBIntegerVector;
    const clickList = clicks.getItemVector(at) as DuckDBIntegerVector;
    for (let item = 0; item < dayList.itemCount; item++) {
      addClicks(enrolment, dayList.getItem(item)!, clickList.getItem(item)!);
    }
  }
  return rows;
}

/** Cells are read as text and matched first, because DuckDB's own cast would round 1.5 and take 0x10. */
function dailyTotals({ headings }: OuladTable): string {
  const names = headings.map((heading, at) => (Object.hasOwn(TABLES.studentVle, heading) ? heading : `unused_${at}`));
  return `
    WITH daily AS (
      SELECT code_module, code_presentation, id_student, date, count(*) AS n, sum(
        CASE WHEN strlen(sum_click) = 1 OR regexp_full_match(sum_click, '\\d{1,6}(\\.0)?')
        THEN sum_click::INTEGER ELSE error('unusual count') END
      )::INTEGER AS clicks
      FROM read_csv($path, delim = $separator, quote = '"', escape = '"', header = true, auto_detect = false,
        compression = 'none', hive_partitioning = false, columns = {${names.map((name) => `${name}: 'VARCHAR'`)}})
      GROUP BY ALL
    )
    SELECT code_module, code_presentation, id_student, sum(n)::BIGINT, list(
      CASE WHEN regexp_full_match(date, '-?\\d{1,3}(\\.0)?') THEN date::INTEGER ELSE error('unusual day') END
    ), list(clicks)
    FROM daily GROUP BY ALL`;
}
