/** Answers to writes that carried an idempotency key, kept so that a retry gets the same one. */
import { dataKeys } from "./keys.ts";
import { decodeJson, encodeJson, wins } from "./objects.ts";
import type { Store } from "./store.ts";

export const ANSWER_LIFETIME_MS = 24 * 3_600_000;
/** Longer than any request may run, so a claim this old was left by a crash. */
const CLAIM_LIFETIME_MS = 60_000;

export type Answer = { status: number; type: string; body: string };
export type Claim = { request: string; at: number; answer: Answer | null };

/** Takes the key for this request and returns undefined, or returns the claim that already holds it. */
export async function claimAnswer(store: Store, id: string, request: string): Promise<Claim | undefined> {
  const key = dataKeys.answer(store.institution, id);
  for (;;) {
    const seen = await store.data.head(key);
    const bytes = seen && (await store.data.get(key));
    const held = bytes && decodeJson<Claim>(bytes);
    if (held && Date.now() - held.at < (held.answer ? ANSWER_LIFETIME_MS : CLAIM_LIFETIME_MS)) return held;
    const claim: Claim = { request, at: Date.now(), answer: null };
    if (await wins(store.data.put(key, encodeJson(claim), seen?.etag ?? null))) return undefined;
  }
}

/** With no answer, the key is free again. */
export function settleAnswer(store: Store, id: string, request: string, answer: Answer | null): Promise<void> {
  const claim: Claim = { request, at: answer ? Date.now() : 0, answer };
  return store.data.put(dataKeys.answer(store.institution, id), encodeJson(claim));
}
