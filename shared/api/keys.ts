/** Bearer keys, which `serve` uses where a deployment uses Cognito. */
import { hash, randomBytes } from "node:crypto";
import type { Table } from "../platform/ports.ts";
import { type Collection, collection } from "../storage/collection.ts";
import type { Caller, Identity } from "./access.ts";

export type KeyRecord = Identity & { name: string | null; createdAt: string; revokedAt: string | null };

/** By hash. A key is 256 random bits, so a fast hash is as hard to reverse as a slow one. */
function keysIn(table: Table): Collection<KeyRecord & { hash: string }> {
  return collection(table, "#keys");
}

/** Only the hash is stored, so the key cannot be shown again. */
export async function createKey(table: Table, grant: Caller & { name?: string }): Promise<string> {
  const key = `em_${randomBytes(32).toString("base64url")}`;
  const hashed = hash("sha256", key);
  await keysIn(table).put(hashed, {
    ...grant,
    hash: hashed,
    id: `key-${hashed.slice(0, 12)}`,
    name: grant.name ?? null,
    createdAt: new Date().toISOString(),
    revokedAt: null,
  });
  return key;
}

export async function callerWithKey(table: Table, authorization: string | undefined): Promise<Identity | undefined> {
  const key = authorization?.match(/^Bearer +(\S+)$/i)?.[1];
  const found = key === undefined ? undefined : await keysIn(table).get(hash("sha256", key));
  return found?.revokedAt === null ? found : undefined;
}

export async function listKeys(table: Table, institution: string): Promise<(KeyRecord & { hash: string })[]> {
  return (await keysIn(table).list()).filter((key) => key.institution === institution);
}

/** The record stays, to put a name to the audit log's entries. Undefined when the institution has no such key. */
export async function revokeKey(table: Table, institution: string, id: string): Promise<KeyRecord | undefined> {
  const key = (await listKeys(table, institution)).find((each) => each.id === id);
  return (
    key &&
    keysIn(table).update(key.hash, (held = key) => ({ ...held, revokedAt: held.revokedAt ?? new Date().toISOString() }))
  );
}
