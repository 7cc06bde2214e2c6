import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ConflictError } from "../../shared/platform/ports.ts";

/** The stores and the table in memory, since thousands of schedules cannot wait for a disk. Every call is atomic. */
export function memoryPorts() {
  return { uploads: memoryStore(), data: memoryStore(), results: memoryStore(), table: memoryTable() };
}

let writes = 0;

function check(expected, found) {
  if (expected !== undefined && expected !== (found ?? null)) throw new ConflictError("Another writer was first.");
}

function memoryStore() {
  const objects = new Map();
  const under = (prefix) => [...objects.keys()].filter((key) => key.startsWith(prefix)).sort();
  const store = {
    get: async (key) => objects.get(key)?.bytes,
    head: async (key) => objects.get(key)?.info,
    list: async (prefix) => under(prefix).map((key) => objects.get(key).info),
    delete: async (key) => void objects.delete(key),
    putFile: (key, path) => store.put(key, new Uint8Array(readFileSync(path))),
    async put(key, bytes, expected) {
      check(expected, objects.get(key)?.info.etag);
      objects.set(key, {
        bytes,
        info: { key, size: bytes.length, etag: String(++writes), receivedAt: new Date().toISOString() },
      });
    },
    async purge(prefix, { keepCurrent } = {}) {
      if (!keepCurrent) for (const key of under(prefix)) objects.delete(key);
    },
    async localPath(key, scratch) {
      if (!objects.has(key)) throw new Error(`There is no object ${key}.`);
      const path = join(scratch, `${++writes}.csv`);
      writeFileSync(path, objects.get(key).bytes);
      return path;
    },
  };
  return store;
}

function memoryTable() {
  const partitions = new Map();
  const rowsIn = (partition) => partitions.get(partition) ?? partitions.set(partition, new Map()).get(partition);
  const write = ({ partition, sort }, value) =>
    rowsIn(partition).set(sort, { json: JSON.stringify(value), version: String(++writes) });
  const read = ({ partition, sort }) => {
    const row = rowsIn(partition).get(sort);
    return row && { partition, sort, version: row.version, value: JSON.parse(row.json) };
  };
  return {
    get: async (key) => read(key),
    async put(key, value, expected) {
      check(expected, rowsIn(key.partition).get(key.sort)?.version);
      write(key, value);
    },
    async putMany(rows) {
      for (const row of rows) write(row, row.value);
    },
    async deleteMany(keys) {
      for (const { partition, sort } of keys) rowsIn(partition).delete(sort);
    },
    async query(partition, { prefix = "", after, limit, descending } = {}) {
      const sorts = [...rowsIn(partition).keys()].filter((sort) => sort.startsWith(prefix)).sort();
      const later = (descending ? sorts.reverse() : sorts).filter(
        (sort) => after === undefined || (descending ? sort < after : sort > after),
      );
      return later.slice(0, limit).map((sort) => read({ partition, sort }));
    },
    everything: () =>
      [...partitions].flatMap(([partition, rows]) => [...rows.keys()].map((sort) => read({ partition, sort }))),
  };
}
