import { parquetReadObjects } from "hyparquet";
import { parquetWriteBuffer, type SchemaElement } from "hyparquet-writer";
import type { Columns, ColumnType, ScalarType } from "./tables.ts";

type ScalarValue<Type> = Type extends "int" | "double" ? number : Type extends "boolean" ? boolean : string;
type Value<Type> = Type extends { list: infer Item }
  ? (Item extends Columns ? RowOf<Item> : ScalarValue<Item>)[]
  : ScalarValue<Type>;

/** Timestamps are ISO 8601 text on this side, and milliseconds in the file, which is all that Athena reads. */
export type RowOf<Table extends Columns> = { [Name in keyof Table]: Value<Table[Name]> | null };

const PHYSICAL: Record<ScalarType, Omit<SchemaElement, "name">> = {
  string: { type: "BYTE_ARRAY", converted_type: "UTF8" },
  int: { type: "INT32" },
  double: { type: "DOUBLE" },
  boolean: { type: "BOOLEAN" },
  timestamp: { type: "INT64", converted_type: "TIMESTAMP_MILLIS" },
};

function fieldsOf(columns: Columns): SchemaElement[] {
  return Object.entries(columns).flatMap(([name, type]) => fieldOf(name, type));
}

function fieldOf(name: string, type: ColumnType): SchemaElement[] {
  if (typeof type === "string") return [{ name, repetition_type: "OPTIONAL", ...PHYSICAL[type] }];
  const element: SchemaElement[] =
    typeof type.list === "string"
      ? fieldOf("element", type.list)
      : [
          { name: "element", repetition_type: "OPTIONAL", num_children: Object.keys(type.list).length },
          ...fieldsOf(type.list),
        ];
  return [
    { name, repetition_type: "OPTIONAL", converted_type: "LIST", num_children: 1 },
    { name: "list", repetition_type: "REPEATED", num_children: 1 },
    ...element,
  ];
}

/** The same rows always give the same bytes, so a file can be named by its hash. */
export function encodeParquet<Table extends Columns>(table: Table, rows: readonly RowOf<Table>[]): Uint8Array {
  const columnData = Object.entries(table).map(([name, type]) => ({
    name,
    data: rows.map((row) => (type === "timestamp" && row[name] !== null ? new Date(row[name] as string) : row[name])),
  }));
  const schema = [{ name: "root", num_children: columnData.length }, ...fieldsOf(table)];
  return new Uint8Array(
    parquetWriteBuffer({ columnData, schema, rowGroupSize: 100_000, pageSize: 0, statistics: false }),
  );
}

export async function decodeParquet<Table extends Columns>(table: Table, bytes: Uint8Array): Promise<RowOf<Table>[]> {
  const rows = await parquetReadObjects({
    file: new Uint8Array(bytes).buffer,
    columns: Object.keys(table),
    parsers: { timestampFromMilliseconds: (milliseconds) => new Date(Number(milliseconds)).toISOString() },
  });
  return rows as RowOf<Table>[];
}
