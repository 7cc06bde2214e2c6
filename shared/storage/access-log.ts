/** Who read or changed which student's data. Students appear only as pseudonyms. */
import { randomUUID } from "node:crypto";
import { setImmediate } from "node:timers/promises";
import { type Collection, collection } from "./collection.ts";
import { pseudonymsOf } from "./pseudonyms.ts";
import type { Store } from "./store.ts";

export type Access = { actor: string; role: string; action: string };
export type AccessEntry = Access & { id: string; at: string; students: string[] };

/** Keeps a row under the table's 400 KB. */
const STUDENTS_A_ROW = 10_000;

const batches = new WeakMap<Store, { entries: AccessEntry[]; written: Promise<void> }>();

export function accessLog({ table, institution }: Store): Collection<AccessEntry> {
  return collection(table, `${institution}#access-log`);
}

/** Resolves once the entry is stored. Requests that arrive together share one write. */
export async function logAccess(store: Store, access: Access, studentIds: string[]): Promise<void> {
  const students = [...new Set(studentIds)].map(await pseudonymsOf(store));
  const at = new Date().toISOString();
  const batch = batches.get(store) ?? { entries: [], written: writeSoon(store) };
  batches.set(store, batch);
  for (let start = 0; start === 0 || start < students.length; start += STUDENTS_A_ROW) {
    const id = `${at}#${randomUUID().slice(0, 13)}`;
    batch.entries.push({ ...access, id, at, students: students.slice(start, start + STUDENTS_A_ROW) });
  }
  await batch.written;
}

async function writeSoon(store: Store): Promise<void> {
  await setImmediate();
  const { entries } = batches.get(store)!;
  batches.delete(store);
  await accessLog(store).putMany(entries.map((entry) => [entry.id, entry]));
}
