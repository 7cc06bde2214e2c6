/** Asking for a student to be erased, or allowed back. The `erase` stage does the removing. */
import { changeSweeps, erasedOf, isSweepDue, readSweeps, type Sweeps } from "../../storage/erasures.ts";
import { pseudonymsOf } from "../../storage/pseudonyms.ts";
import type { Store } from "../../storage/store.ts";

export const ERASURE_STATES = ["none", "pending", "done", "failed"] as const;
export type Erasure = { state: (typeof ERASURE_STATES)[number]; found: boolean; other_case: boolean };

/** The longest that SQS keeps a message. */
const MESSAGE_LIFETIME_MS = 14 * 86_400_000;

export async function requestErasure(store: Store, studentId: string): Promise<void> {
  const pseudonymOf = await pseudonymsOf(store);
  const [pseudonym, folded] = [pseudonymOf(studentId), pseudonymOf(studentId.toLowerCase())];
  await erasedOf(store).update(
    pseudonym,
    (held) => held ?? { pseudonym, folded, at: new Date().toISOString(), found: false, swept: false },
  );
  await requestSweep(store, ({ epoch }) => ({ epoch: epoch + 1, erasedAt: Date.now() }));
}

export async function readErasure(store: Store, studentId: string): Promise<Erasure> {
  const sweeps = await readSweeps(store);
  const erased = await erasedOf(store).get((await pseudonymsOf(store))(studentId));
  if (erased === undefined) return { state: "none", found: false, other_case: false };
  const isPending = !erased.swept || isSweepDue(sweeps);
  const failures = isPending ? await store.records.failures.list({ prefix: "erase#" }) : [];
  const hasFailed = failures.some(({ deadLettered, at }) => deadLettered && Date.parse(at) >= sweeps.erasedAt);
  const state = hasFailed ? "failed" : isPending ? "pending" : "done";
  return { state, found: erased.found, other_case: Boolean(erased.namesakes?.length) };
}

/** Later uploads may hold the student again. What was erased stays erased. */
export async function allowBack(store: Store, studentId: string): Promise<void> {
  await erasedOf(store).delete((await pseudonymsOf(store))(studentId));
}

export async function requestSweep(
  store: Store,
  also: (sweeps: Sweeps) => Partial<Sweeps> = () => ({}),
): Promise<void> {
  await changeSweeps(store, (sweeps) => ({ ...also(sweeps), requested: sweeps.requested + 1 }));
  await store.bus.publish([{ type: "erasure-due", detail: { institution: store.institution } }]);
}

/**
 * Runs a stage's work, and asks for another sweep if it may have written a student whom a sweep had already passed:
 * because it overlapped an erasure, or because an earlier delivery did and died before it could say so.
 */
export async function mindingErasures(store: Store, isRetry: boolean, work: () => Promise<void>): Promise<void> {
  const before = await readSweeps(store);
  await work();
  const { epoch, erasedAt } = await readSweeps(store);
  if (before.swept.epoch < epoch || (isRetry && Date.now() - erasedAt < MESSAGE_LIFETIME_MS)) await requestSweep(store);
}
