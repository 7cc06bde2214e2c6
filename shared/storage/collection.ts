import type { RowRange, Table } from "../platform/ports.ts";
import { wins } from "./objects.ts";

/** One partition of the table, typed. */
export type Collection<Value> = {
  get(id: string): Promise<Value | undefined>;
  list(range?: RowRange): Promise<Value[]>;
  put(id: string, value: Value): Promise<void>;
  putMany(entries: [id: string, value: Value][]): Promise<void>;
  delete(id: string): Promise<void>;
  /** Writes `change(current)` conditionally, starting again if another writer got in first. */
  update(id: string, change: Change<Value>): Promise<Value>;
  /**
   * Updates until the row already holds what is desired. The last round catches a writer whose other inputs changed
   * under it, so racing writers end at the same value. `desired` must agree when shown its own result.
   */
  converge(id: string, desired: Change<Value>): Promise<Value>;
};

/** Opens one of an institution's collections by its kind. */
export type Opener = <Value>(kind: string) => Collection<Value>;

type Change<Value> = (current: Value | undefined) => Value | Promise<Value>;

export function collection<Value>(table: Table, partition: string): Collection<Value> {
  async function write(sort: string, change: Change<Value>, once: boolean): Promise<Value> {
    for (;;) {
      const row = await table.get<Value>({ partition, sort });
      const next = await change(row?.value);
      if (JSON.stringify(next) === JSON.stringify(row?.value)) return next;
      if ((await wins(table.put({ partition, sort }, next, row?.version ?? null))) && once) return next;
    }
  }

  return {
    get: async (sort) => (await table.get<Value>({ partition, sort }))?.value,
    list: async (range) => (await table.query<Value>(partition, range)).map((row) => row.value),
    put: (sort, value) => table.put({ partition, sort }, value),
    putMany: (entries) => table.putMany(entries.map(([sort, value]) => ({ partition, sort, value }))),
    delete: (sort) => table.deleteMany([{ partition, sort }]),
    update: (sort, change) => write(sort, change, true),
    converge: (sort, desired) => write(sort, desired, false),
  };
}
