import { messageOf } from "../domain/errors.ts";
import { ConflictError, type ObjectStore } from "../platform/ports.ts";

const REMEDY = 'In a data folder, run "earlymark repair". On AWS, restore its last version.';

export class MissingFileError extends Error {
  override name = "MissingFileError";
}

/** Reads an object that a record points to. If it is lost or damaged, the error names it. */
export async function readStored<Value>(
  store: ObjectStore,
  key: string,
  decode: (bytes: Uint8Array) => Value | Promise<Value>,
): Promise<Value> {
  const bytes = await store.get(key);
  if (bytes === undefined) throw new MissingFileError(`The stored file ${key} is missing. ${REMEDY}`);
  try {
    return await decode(bytes);
  } catch (cause) {
    throw new Error(`The stored file ${key} cannot be read: ${messageOf(cause)}`, { cause });
  }
}

export function readJson<Value>(store: ObjectStore, key: string): Promise<Value> {
  return readStored(store, key, decodeJson<Value>);
}

export function decodeJson<Value>(bytes: Uint8Array): Value {
  return JSON.parse(new TextDecoder().decode(bytes));
}

export function encodeJson(value: unknown): Uint8Array {
  return new TextEncoder().encode(JSON.stringify(value));
}

/** False when another writer was first; the store then holds theirs. */
export function putOnce(store: ObjectStore, key: string, bytes: Uint8Array): Promise<boolean> {
  return wins(store.put(key, bytes, null));
}

/** Whether a conditional write went through. */
export async function wins(write: Promise<void>): Promise<boolean> {
  try {
    await write;
    return true;
  } catch (error) {
    if (error instanceof ConflictError) return false;
    throw error;
  }
}
