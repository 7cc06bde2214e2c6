/** Who has been erased, by pseudonym, and how far the removal of their data has got. */
import { type Collection, collection } from "./collection.ts";
import { pseudonymsOf } from "./pseudonyms.ts";
import { CURRENT } from "./records.ts";
import type { Store } from "./store.ts";

/** `found` is whether any stored data held them, and `swept` whether a whole sweep has looked for them. */
export type Erased = { pseudonym: string; at: string; found: boolean; swept: boolean };

export type Sweeps = {
  /** Raised by each erasure. */
  epoch: number;
  erasedAt: number;
  /** Raised too by work that overlapped an erasure, and so may have left something behind. */
  requested: number;
  /** The two counts as they stood when the last complete sweep began. */
  swept: { epoch: number; requested: number };
  /** The message that is sweeping. Its retries keep the lease, so the lease needs no expiry. */
  lease: string | null;
};

export type IsErased = (studentId: string) => boolean;

const NO_SWEEPS: Sweeps = { epoch: 0, erasedAt: 0, requested: 0, swept: { epoch: 0, requested: 0 }, lease: null };

export function erasedOf({ table, institution }: Store): Collection<Erased> {
  return collection(table, `${institution}#erased`);
}

export async function readSweeps(store: Store): Promise<Sweeps> {
  return (await sweepsOf(store).get(CURRENT)) ?? NO_SWEEPS;
}

export function changeSweeps(store: Store, change: (sweeps: Sweeps) => Partial<Sweeps>): Promise<Sweeps> {
  return sweepsOf(store).update(CURRENT, (sweeps = NO_SWEEPS) => ({ ...sweeps, ...change(sweeps) }));
}

export function isSweepDue({ requested, swept }: Sweeps): boolean {
  return swept.requested < requested;
}

/** Null where nobody has been erased. `met` gathers the pseudonyms of those that it is asked about. */
export async function readErased(
  store: Store,
): Promise<{ isErased: IsErased; all: Set<string>; met: Set<string> } | null> {
  const erased = new Set((await erasedOf(store).list()).map(({ pseudonym }) => pseudonym));
  if (erased.size === 0) return null;
  const pseudonymOf = await pseudonymsOf(store);
  const met = new Set<string>();
  function isErased(studentId: string): boolean {
    const pseudonym = pseudonymOf(studentId);
    if (erased.has(pseudonym)) met.add(pseudonym);
    return erased.has(pseudonym);
  }
  return { isErased, all: erased, met };
}

function sweepsOf({ table, institution }: Store): Collection<Sweeps> {
  return collection(table, `${institution}#sweeps`);
}
