import { hash, randomBytes } from "node:crypto";
import { collection } from "./collection.ts";
import type { Store } from "./store.ts";

/** Stands for a student in records that outlive an erasure. Without the institution's secret it cannot be guessed. */
export type Pseudonym = (studentId: string) => string;

const SECRET = "pseudonyms";
const known = new WeakMap<Store, Pseudonym>();

export async function pseudonymsOf(store: Store): Promise<Pseudonym> {
  if (!known.has(store)) {
    const secrets = collection<string>(store.table, `${store.institution}#secrets`);
    const secret = await secrets.update(SECRET, (held) => held ?? randomBytes(32).toString("hex"));
    // Unlike SHA-256, SHA-3 is a sound keyed hash with the key in front, and it costs a third of an HMAC object.
    known.set(store, (studentId) => hash("sha3-256", secret + spellingOf(studentId), "hex").slice(0, 24));
  }
  return known.get(store)!;
}

/** An email address is the same in any letter case. Other ids, such as Salesforce's, need not be. */
function spellingOf(studentId: string): string {
  return studentId.includes("@") ? studentId.toLowerCase() : studentId;
}
