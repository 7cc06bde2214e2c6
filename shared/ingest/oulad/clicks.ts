import { availableParallelism } from "node:os";
import { join } from "node:path";
import {
  type DuckDBConnection,
  type DuckDBDoubleVector,
  DuckDBInstance,
  type DuckDBListVector,
} from "@duckdb/node-api";
import { addClicks } from "../draft.ts";
import { LIMITS } from "../limits.ts";
import { Fault } from "../problems.ts";
import { cellReader } from "../table/records.ts";
import type { Register } from "./register.ts";
import { type OuladTable, TABLES } from "./tables.ts";

/** Past this DuckDB spills to disk. Each thread needs its own share, so their number is held down too. */
const MEMORY_LIMIT = "400MB";
const THREADS = Math.min(4, availableParallelism());

/** A day and its clicks travel as one number, which sorts by day. */
const DAY_UNIT = 2 ** 32;

/** One student's rows, as the table spells their codes. */
type StudentClicks = { keys: string[]; rows: number; days: number[]; clicks: number[] };

/** Null if anything in the table is unusual or wrong. The table layer reads it more slowly, and can name the row. */
export type Summed = StudentClicks[] | null;

export async function sumClicks(tables: OuladTable[], scratch: string): Promise<Summed[]> {
  const instance = await DuckDBInstance.create(":memory:", {
    autoinstall_known_extensions: "false",
    autoload_known_extensions: "false",
    memory_limit: MEMORY_LIMIT,
    threads: String(THREADS),
    preserve_insertion_order: "false",
    temp_directory: join(scratch, "duckdb"),
  });
  const connection = await instance.connect();
  try {
    const sums: Summed[] = [];
    for (const table of tables) sums.push(await sumTable(connection, table));
    return sums;
  } finally {
    connection.closeSync();
    instance.closeSync();
  }
}

async function sumTable(connection: DuckDBConnection, table: OuladTable): Promise<Summed> {
  if (table.sheet !== null || table.headerRow > 1 || table.headings.length > LIMITS.columns) return null;
  // DuckDB takes a path as a pattern.
  const path = table.file.path.replace(/[*?[]/g, "[$&]");
  const result = await connection.run(dailyTotals(table), { path, separator: table.separator }).catch(() => null);
  if (result === null) return null;

  const students: StudentClicks[] = [];
  for (const chunk of await result.fetchAllChunks()) {
    const lists = chunk.getColumnVector(4) as DuckDBListVector;
    for (let at = 0; at < chunk.rowCount; at++) {
      const list = lists.getItemVector(at) as DuckDBDoubleVector;
      const days: number[] = new Array(list.itemCount);
      const clicks: number[] = new Array(list.itemCount);
      for (let item = 0; item < days.length; item++) {
        const packed = list.getItem(item)!;
        days[item] = Math.floor(packed / DAY_UNIT) | 0;
        clicks[item] = packed | 0;
      }
      const keys = [0, 1, 2].map((column) => String(chunk.getColumnVector(column).getItem(at) ?? ""));
      students.push({ keys, rows: Number(chunk.getColumnVector(3).getItem(at)), days, clicks });
    }
  }
  return students;
}

/** Gives the sums to their enrolments and returns the table's row count. If one has none, adds nothing and returns null. */
export function addSums(students: StudentClicks[], register: Register): number | null {
  const { code_module, code_presentation, id_student } = TABLES.studentVle;
  const readers = [code_module, code_presentation, id_student].map((column) => cellReader(column));
  const enrolments = students.map(({ keys }) => {
    const read = readers.map((reader, column) => reader(keys[column]!));
    if (read.some((key) => key instanceof Fault)) return undefined;
    const [code_module, code_presentation, studentId] = read as [string, string, string];
    return register.find({ code_module, code_presentation })?.enrolments.get(studentId);
  });
  if (enrolments.includes(undefined)) return null;

  for (const [at, { days, clicks }] of students.entries()) {
    const enrolment = enrolments[at]!;
    const isTidy = days.every((day, item) => clicks[item]! > 0 && day !== days[item - 1]);
    if (isTidy && enrolment.activity === null) enrolment.activity = { days, clicks };
    else for (const [item, day] of days.entries()) addClicks(enrolment, day, clicks[item]!);
  }
  return students.reduce((sum, { rows }) => sum + rows, 0);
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
    SELECT code_module, code_presentation, id_student, sum(n)::BIGINT, list_sort(list(
      CASE WHEN regexp_full_match(date, '-?\\d{1,3}(\\.0)?') THEN date::INTEGER ELSE error('unusual day') END
        * ${DAY_UNIT}::DOUBLE + clicks
    ))
    FROM daily GROUP BY ALL`;
}
