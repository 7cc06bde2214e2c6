import type { DatabaseSync } from "node:sqlite";
import type { BusEvent, EventBus, Subscription } from "../ports.ts";
import { withWriteLock } from "./database.ts";
import { holderPrefix, type Presence } from "./presence.ts";

const FIRST_RETRY_MS = 100;
const LONGEST_RETRY_MS = 5000;

/** `deliveries` counts from 1, as SQS's ApproximateReceiveCount does. */
export type Delivery = { id: number; stage: string; event: BusEvent; deliveries: number };
export type DeadLetter = Delivery & { cause: string };
export type Backlog = { ready: number; delayed: number; inFlight: number };

export type Queue = {
  /** The message that has been due longest. It stays claimed for as long as this process and thread live. */
  claim(): Delivery | undefined;
  acknowledge(delivery: Delivery): void;
  /** Retries after a growing pause, or dead-letters a message that has had its deliveries. */
  release(delivery: Delivery, cause: string): void;
  /** Releases what a crashed thread of this process held. `claim` would too, but without knowing the cause. */
  releaseThread(threadId: number, cause: string): void;
  backlog(): Backlog;
  deadLetters(): DeadLetter[];
  /** Gives every dead letter a fresh set of deliveries, and says how many there were. */
  redrive(): number;
};

export function sqliteBus(database: DatabaseSync, subscriptions: readonly Subscription[]): EventBus {
  // A waiting twin stands in for the new message, so it must also wait out the new message's delay.
  const merge = database.prepare(
    "UPDATE messages SET due_at = max(due_at, ?) WHERE stage = ? AND event = ? AND state = 'waiting'",
  );
  const insert = database.prepare("INSERT INTO messages (due_at, stage, event, max_deliveries) VALUES (?, ?, ?, ?)");

  return {
    async publish(events) {
      const now = Date.now();
      withWriteLock(database, () => {
        for (const { type, detail } of events) {
          const event = JSON.stringify({ type, detail }, withSortedKeys);
          for (const { stage, on, delaySeconds, maxDeliveries } of subscriptions) {
            if (!on.includes(type)) continue;
            const dueAt = delaySeconds > 0 ? now + delaySeconds * 1000 : 0;
            if (!merge.run(dueAt, stage, event).changes) insert.run(dueAt, stage, event, maxDeliveries);
          }
        }
      });
    },
  };
}

export function sqliteQueue(database: DatabaseSync, presence: Presence): Queue {
  const nextDue = "SELECT id FROM messages WHERE state = 'waiting' AND due_at <= :now ORDER BY due_at, id LIMIT 1";
  const giveUp = "UPDATE messages SET state = iif(deliveries < max_deliveries, 'waiting', 'dead'), holder = NULL";
  const stillClaimed = "id = :id AND deliveries = :deliveries AND state = 'claimed'";

  const peek = database.prepare(nextDue);
  const take = database.prepare(`
    UPDATE messages SET state = 'claimed', holder = :holder, deliveries = deliveries + 1
    WHERE id = (${nextDue}) RETURNING id, stage, event, deliveries`);
  const remove = database.prepare(`DELETE FROM messages WHERE ${stillClaimed}`);
  const retry = database.prepare(`${giveUp}, cause = :cause, due_at = :dueAt WHERE ${stillClaimed}`);
  const abandon = database.prepare(`${giveUp}, cause = ? WHERE state = 'claimed' AND holder GLOB ?`);
  const holders = database.prepare("SELECT DISTINCT holder FROM messages WHERE state = 'claimed'");
  const counts = database.prepare(`
    SELECT count(*) FILTER (WHERE state = 'waiting' AND due_at <= :now) AS ready,
           count(*) FILTER (WHERE state = 'waiting' AND due_at > :now) AS delayed,
           count(*) FILTER (WHERE state = 'claimed') AS inFlight
    FROM messages`);
  const dead = database.prepare(
    "SELECT id, stage, event, deliveries, cause FROM messages WHERE state = 'dead' ORDER BY id",
  );
  const revive = database.prepare(
    "UPDATE messages SET state = 'waiting', deliveries = 0, due_at = 0, cause = NULL WHERE state = 'dead'",
  );

  function releaseAbandoned(): void {
    for (const { holder } of holders.all() as { holder: string }[]) {
      if (!presence.isAlive(holder)) abandon.run("The worker stopped before it finished.", holder);
    }
  }

  return {
    claim() {
      releaseAbandoned();
      const now = Date.now();
      // Idle workers poll, so look before taking the write lock.
      if (!peek.get({ now })) return undefined;
      const holder = presence.holder();
      const [message] = take.all({ now, holder });
      return message && withParsedEvent<Delivery>(message);
    },

    acknowledge({ id, deliveries }) {
      remove.run({ id, deliveries });
    },

    release({ id, deliveries }, cause) {
      const pause = Math.min(FIRST_RETRY_MS * 2 ** (deliveries - 1), LONGEST_RETRY_MS);
      retry.run({ id, deliveries, cause, dueAt: Date.now() + pause });
    },

    releaseThread(threadId, cause) {
      abandon.run(cause, `${holderPrefix(threadId)}*`);
    },

    backlog() {
      releaseAbandoned();
      return { ...counts.get({ now: Date.now() }) } as Backlog;
    },

    deadLetters() {
      releaseAbandoned();
      return dead.all().map(withParsedEvent<DeadLetter>);
    },

    redrive: () => Number(revive.run().changes),
  };
}

function withParsedEvent<Message extends Delivery>(stored: Record<string, unknown>): Message {
  return { ...stored, event: JSON.parse(stored.event as string) } as Message;
}

function withSortedKeys(_key: string, value: unknown): unknown {
  if (typeof value !== "object" || value === null || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
}
