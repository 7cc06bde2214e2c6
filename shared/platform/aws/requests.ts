import { setTimeout as sleep } from "node:timers/promises";

const MAX_ATTEMPTS = 8;
const FIRST_PAUSE_MS = 25;
const REQUESTS_AT_ONCE = 8;

/** By default the SDK waits for a silent connection for ever, which would use up a function's whole time. */
export const CLIENT_SETTINGS = {
  maxAttempts: 6,
  requestHandler: { connectionTimeout: 5000, socketTimeout: 60_000 },
};

/** Yields once an attempt, with a growing, jittered pause between them, for the failures that the SDK does not retry. */
export async function* attempts(): AsyncGenerator<void> {
  yield;
  for (let retry = 0; retry < MAX_ATTEMPTS - 1; retry++) {
    await sleep(FIRST_PAUSE_MS * 2 ** retry * (0.5 + Math.random() / 2));
    yield;
  }
}

/** Sends `items` a few batches at a time. `send` returns those that the service left undone, which go again. */
export async function sendInBatches<Item>(
  service: string,
  items: readonly Item[],
  batchSize: number,
  send: (batch: Item[]) => Promise<Item[]>,
): Promise<void> {
  let next = 0;

  async function sendWhole(batch: Item[]): Promise<void> {
    let left = batch;
    for await (const _ of attempts()) {
      left = await send(left);
      if (left.length === 0) return;
    }
    throw new Error(`${service} still left ${left.length} of a batch undone after ${MAX_ATTEMPTS} attempts.`);
  }

  async function lane(): Promise<void> {
    while (next < items.length) {
      next += batchSize;
      await sendWhole(items.slice(next - batchSize, next)).catch((error) => {
        next = items.length;
        throw error;
      });
    }
  }

  // Lambda freezes whatever outlives a failed call, and thaws it during some later one, so every lane must end first.
  const lanes = await Promise.allSettled(Array.from({ length: REQUESTS_AT_ONCE }, lane));
  for (const outcome of lanes) if (outcome.status === "rejected") throw outcome.reason;
}

export function isNamed(error: unknown, ...names: string[]): error is Error {
  return error instanceof Error && names.includes(error.name);
}

/** When the SDK has sent a request twice, the first may have worked and only its answer been lost. */
export function wasResent(error: unknown): boolean {
  return ((error as { $metadata?: { attempts?: number } }).$metadata?.attempts ?? 1) > 1;
}
