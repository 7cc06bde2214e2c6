/** Who has been erased, by pseudonym, and how far the removal of their data has got. */
import { type Collection, collection } from "./collection.ts";
import { pseudonymsOf } from "./pseudonyms.ts";
import { CURRENT } from "./records.ts";
import type { Store } from "./store.ts";

export type Erased = {
  pseudonym: string;
  at: string;
  /** Whether any stored data held them. */
  found: boolean;
  /** Whether a whole sweep has looked for them. */
  swept: boolean;
  /** The pseudonym of their id in lower case. */
  folded?: string;
  /** Those in class lists at the last sweep whose ids differ from theirs only in letter case. */
  namesakes?: string[];
};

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

export type IsErased = {
  /** For an id from a class list. */
  (studentId: string): boolean;
  /**
   * A side file's row joins a student in any letter case, unless a class lists that very spelling. So ask about the
   * class lists first.
   */
  inSideFile(studentId: string): boolean;
};

export type ErasedList = {
  isErased: IsErased;
  all: Erased[];
  /** The pseudonyms of the erased students whom `isErased` has been asked about. */
  met: Set<string>;
  /** The namesakes that it has been asked about, by `folded`. */
  namesakes: Map<string, Set<string>>;
};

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

/** Null where nobody has been erased. */
export async function readErased(store: Store): Promise<ErasedList | null> {
  const all = await erasedOf(store).list();
  if (all.length === 0) return null;
  const pseudonymOf = await pseudonymsOf(store);
  const erased = new Set(all.map(({ pseudonym }) => pseudonym));
  const byFolded = Map.groupBy(all, ({ folded, pseudonym }) => folded ?? pseudonym);
  const spared = new Set(all.flatMap(({ namesakes = [] }) => namesakes));
  const met = new Set<string>();
  const namesakes = new Map<string, Set<string>>();

  function matches(studentId: string, isInSideFile: boolean): boolean {
    const pseudonym = pseudonymOf(studentId);
    if (erased.has(pseudonym)) {
      met.add(pseudonym);
      return true;
    }
    const lowerCase = studentId.toLowerCase();
    const folded = lowerCase === studentId ? pseudonym : pseudonymOf(lowerCase);
    const alike = byFolded.get(folded);
    if (alike === undefined) return false;
    if (!isInSideFile) {
      spared.add(pseudonym);
      namesakes.set(folded, (namesakes.get(folded) ?? new Set<string>()).add(pseudonym));
    }
    if (spared.has(pseudonym)) return false;
    for (const each of alike) met.add(each.pseudonym);
    return true;
  }

  const isErased = Object.assign((id: string) => matches(id, false), { inSideFile: (id: string) => matches(id, true) });
  return { isErased, all, met, namesakes };
}

function sweepsOf({ table, institution }: Store): Collection<Sweeps> {
  return collection(table, `${institution}#sweeps`);
}
