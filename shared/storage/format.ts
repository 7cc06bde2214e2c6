import { InputError } from "../domain/errors.ts";
import type { Table } from "../platform/ports.ts";
import { collection } from "./collection.ts";
import { CURRENT } from "./records.ts";

/** Of the records and files in a store. Raising it takes a migration, and a fixture in tests/fixtures/stores. */
export const STORE_FORMAT = 1;

const checked = new WeakSet<Table>();

/** Stamps a new store, and refuses one that a later release has written, before anything in it is misread. */
export async function requireFormat(table: Table): Promise<void> {
  if (checked.has(table)) return;
  const format = await collection<number>(table, "#format").update(CURRENT, (held) => held ?? STORE_FORMAT);
  if (format > STORE_FORMAT) {
    throw new InputError(
      `The stored data has format ${format}, and this Earlymark reads up to format ${STORE_FORMAT}. Upgrade Earlymark to open it.`,
    );
  }
  checked.add(table);
}
