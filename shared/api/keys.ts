import { createHash, randomBytes } from "node:crypto";
import type { Table } from "../platform/ports.ts";
import { type Collection, collection } from "../storage/collection.ts";
import type { Caller } from "./access.ts";

function keysIn(table: Table): Collection<Caller & { createdAt: string }> {
  return collection(table, "#keys");
}

/** A key is 256 random bits, so a fast hash is as hard to reverse as a slow one. */
function hashOf(key: string): string {
  return createHash("sha256").update(key).digest("hex");
}

/** Only the hash is stored, so the key cannot be shown again. */
export async function createKey(table: Table, caller: Caller): Promise<string> {
  const key = `em_${randomBytes(32).toString("base64url")}`;
  await keysIn(table).put(hashOf(key), { ...caller, createdAt: new Date().toISOString() });
  return key;
}

export async function callerWithKey(table: Table, authorization: string | undefined): Promise<Caller | undefined> {
  const key = authorization?.match(/^Bearer +(\S+)$/i)?.[1];
  return key === undefined ? undefined : keysIn(table).get(hashOf(key));
}
