import { randomUUID } from "node:crypto";
import type { DatabaseSync } from "node:sqlite";
import { ConflictError, type Row, type RowKey, type RowRange, type Table } from "../ports.ts";
import { withWriteLock } from "./database.ts";

// DynamoDB's limits, so that what works on a laptop also works deployed. A row's version and attribute names count too.
const MAX_PARTITION_BYTES = 2048;
const MAX_SORT_BYTES = 1024;
const MAX_ROW_BYTES = 400 * 1024 - 52;

type StoredRow = { sort: string; version: string; value: string };

export function sqliteTable(database: DatabaseSync): Table {
  const select = database.prepare("SELECT sort, version, value FROM rows WHERE partition = ? AND sort = ?");
  const upsert = database.prepare(
    "INSERT INTO rows VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE SET version = excluded.version, value = excluded.value",
  );
  const remove = database.prepare("DELETE FROM rows WHERE partition = ? AND sort = ?");
  const whole = database.prepare("SELECT sort, version, value FROM rows WHERE partition = ? ORDER BY sort");
  // No UTF-8 text holds the byte FF, so it ends the range of a prefix. One bound a side lets SQLite seek to a cursor.
  const ascending = database.prepare(`
    SELECT sort, version, value FROM rows
    WHERE partition = :partition AND sort IS NOT :after
      AND sort >= max(:prefix, coalesce(:after, '')) AND sort < :prefix || x'ff'
    ORDER BY sort LIMIT :limit`);
  const descending = database.prepare(`
    SELECT sort, version, value FROM rows
    WHERE partition = :partition AND sort >= :prefix AND sort < min(:prefix || x'ff', coalesce(:after, '' || x'ff'))
    ORDER BY sort DESC LIMIT :limit`);

  const find = (key: RowKey) => select.get(key.partition, key.sort) as StoredRow | undefined;

  return {
    async get<Value>(key: RowKey) {
      const stored = find(key);
      return stored && rowOf<Value>(key.partition, stored);
    },

    async put(key, value, expected) {
      const json = serialise(key, value);
      withWriteLock(database, () => {
        if (expected !== undefined && (find(key)?.version ?? null) !== expected) {
          throw new ConflictError("Another writer changed the row first.");
        }
        upsert.run(key.partition, key.sort, randomUUID(), json);
      });
    },

    async putMany(rows) {
      const version = randomUUID();
      withWriteLock(database, () => {
        for (const row of rows) upsert.run(row.partition, row.sort, version, serialise(row, row.value));
      });
    },

    async query<Value>(partition: string, range?: RowRange) {
      if (range === undefined) return (whole.all(partition) as StoredRow[]).map((row) => rowOf<Value>(partition, row));
      const bounds = { partition, prefix: range.prefix ?? "", after: range.after ?? null, limit: range.limit ?? -1 };
      const stored = (range.descending ? descending : ascending).all(bounds) as StoredRow[];
      return stored.map((row) => rowOf<Value>(partition, row));
    },

    async deleteMany(keys) {
      // Most deletions find nothing, and need not wait for the write lock to learn that.
      if (!keys.some(find)) return;
      withWriteLock(database, () => {
        for (const key of keys) remove.run(key.partition, key.sort);
      });
    },
  };
}

function rowOf<Value>(partition: string, { sort, version, value }: StoredRow): Row<Value> {
  return { partition, sort, version, value: JSON.parse(value) };
}

function serialise(key: RowKey, value: unknown): string {
  const json = JSON.stringify(value);
  const partitionBytes = Buffer.byteLength(key.partition);
  const sortBytes = Buffer.byteLength(key.sort);
  if (!partitionBytes || partitionBytes > MAX_PARTITION_BYTES || !sortBytes || sortBytes > MAX_SORT_BYTES) {
    throw new RangeError(`A partition key takes 1 to ${MAX_PARTITION_BYTES} bytes, a sort key 1 to ${MAX_SORT_BYTES}.`);
  }
  const bytes = partitionBytes + sortBytes + Buffer.byteLength(json);
  if (bytes > MAX_ROW_BYTES) throw new RangeError(`A row's size of ${bytes} bytes is over the limit of 400 KB.`);
  return json;
}
