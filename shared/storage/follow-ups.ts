/** What advisers did about a score. The table is the record, and a Parquet file for each student is its copy. */
import { randomUUID } from "node:crypto";
import { type Collection, collection } from "./collection.ts";
import { resultsPrefix } from "./keys.ts";
import { wins } from "./objects.ts";
import { encodeParquet } from "./parquet.ts";
import { pseudonymsOf } from "./pseudonyms.ts";
import type { Store } from "./store.ts";
import { RESULT_TABLES } from "./tables.ts";

export const FOLLOW_UP_KINDS = ["contacted", "referred", "wrongly_flagged", "note"] as const;

export type FollowUp = {
  /** The student's pseudonym, then the time. */
  id: string;
  institution: string;
  course: string | null;
  term: string | null;
  student_id: string;
  kind: (typeof FOLLOW_UP_KINDS)[number];
  note: string | null;
  author: string;
  created_at: string;
};

export function followUps({ table, institution }: Store): Collection<FollowUp> {
  return collection(table, `${institution}#follow-ups`);
}

export async function addFollowUp(
  store: Store,
  given: Omit<FollowUp, "id" | "institution" | "created_at">,
): Promise<FollowUp> {
  const student = (await pseudonymsOf(store))(given.student_id);
  const now = new Date().toISOString();
  const id = `${student}-${now.replace(/\D/g, "")}-${randomUUID().slice(0, 8)}`;
  const followUp = { id, institution: store.institution, ...given, created_at: now };
  await followUps(store).put(id, followUp);
  await projectFollowUps(store, student);
  return followUp;
}

export async function purgeFollowUps(store: Store, pseudonym: string): Promise<void> {
  for (const { id } of await followUps(store).list({ prefix: pseudonym })) await followUps(store).delete(id);
  await store.results.purge(keyOf(store, pseudonym));
}

export async function projectFollowUps(store: Store, pseudonym: string): Promise<void> {
  const key = keyOf(store, pseudonym);
  for (let written = false; !written; ) {
    const seen = await store.results.head(key);
    const rows = await followUps(store).list({ prefix: pseudonym });
    written = await wins(store.results.put(key, encodeParquet(RESULT_TABLES.follow_ups, rows), seen?.etag ?? null));
  }
}

function keyOf({ institution }: Store, pseudonym: string): string {
  return `${resultsPrefix(institution, "follow_ups")}${pseudonym}.parquet`;
}
