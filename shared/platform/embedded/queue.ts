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

/** The process whose messages these are. Those of none, or of one that has ended, go to whoever claims them. */
export type Owner = () => string | null;

/** For the environment of a thread or job that works for this owner. */
export function ownerVariable(owner: string | null): { EARLYMARK_OWNER: string } {
  return { EARLYMARK_OWNER: owner ?? "" };
}

export function ownership(presence: Presence, ownsMessages: boolean): Owner {
  const inherited = process.env.EARLYMARK_OWNER;
  return () => inherited || (ownsMessages ? presence.holder() : null);
}

export type Queue = {
  owner: Owner;
  /** Of this owner's messages, the one that has been due longest. It stays claimed for as long as this process and thread live. */
  claim(): Delivery | undefined;
  acknowledge(delivery: Delivery): void;
  /** Retries after a growing pause, or dead-letters a message that has had its deliveries. */
  release(delivery: Delivery, cause: string): void;
  /** Returns a message without counting the delivery. */
  putBack(delivery: Delivery): void;
  /** Releases what a crashed thread of this process held. `claim` would too, but without knowing the cause. */
  releaseThread(threadId: number, cause: string): void;
  /** Of every owner. */
  backlog(): Backlog;
  /** Whether this owner has a message that is waiting or claimed. */
  hasWork(): boolean;
  deadLetters(): DeadLetter[];
  /** Gives every dead letter a fresh set of deliveries, and says how many there were. */
  redrive(): number;
};

export function sqliteBus(database: DatabaseSync, subscriptions: readonly Subscription[], ownerOf: Owner): EventBus {
  // A waiting twin stands in for the new message, so it must also wait out the new message's delay.
  const merge = database.prepare(
    "UPDATE messages SET due_at = max(due_at, ?) WHERE stage = ? AND event = ? AND state = 'waiting' AND owner IS ?",
  );
  const insert = database.prepare(
    "INSERT INTO messages (due_at, stage, event, max_deliveries, owner) VALUES (?, ?, ?, ?, ?)",
  );

  return {
    async publish(events) {
      const [now, owner] = [Date.now(), ownerOf()];
      withWriteLock(database, () => {
        for (const { type, detail } of events) {
          const event = JSON.stringify({ type, detail }, withSortedKeys);
          for (const { stage, on, delaySeconds, maxDeliveries } of subscriptions) {
            if (!on.includes(type)) continue;
            const dueAt = delaySeconds > 0 ? now + delaySeconds * 1000 : 0;
            if (!merge.run(dueAt, stage, event, owner).changes) insert.run(dueAt, stage, event, maxDeliveries, owner);
          }
        }
      });
    },
  };
}

export function sqliteQueue(database: DatabaseSync, presence: Presence, ownerOf: Owner): Queue {
  const ours = "coalesce(owner = :owner OR :owner IS NULL, true)";
  const nextDue = `SELECT id FROM messages WHERE state = 'waiting' AND due_at <= :now AND ${ours} ORDER BY due_at, id LIMIT 1`;
  const giveUp = "UPDATE messages SET state = iif(deliveries < max_deliveries, 'waiting', 'dead'), holder = NULL";
  const stillClaimed = "id = :id AND deliveries = :deliveries AND state = 'claimed'";

  const peek = database.prepare(nextDue);
  const take = database.prepare(`
    UPDATE messages SET state = 'claimed', holder = :holder, owner = :owner, deliveries = deliveries + 1
    WHERE id = (${nextDue}) RETURNING id, stage, event, deliveries`);
  const remove = database.prepare(`DELETE FROM messages WHERE ${stillClaimed}`);
  const retry = database.prepare(`${giveUp}, cause = :cause, due_at = :dueAt WHERE ${stillClaimed}`);
  const undo = database.prepare(
    `UPDATE messages SET state = 'waiting', holder = NULL, deliveries = deliveries - 1 WHERE ${stillClaimed}`,
  );
  const abandon = database.prepare(`${giveUp}, cause = ? WHERE state = 'claimed' AND holder GLOB ?`);
  const holders = database.prepare("SELECT DISTINCT holder FROM messages WHERE state = 'claimed'");
  // One seek for each owner, however long the queue is.
  const nextOwner = database.prepare("SELECT min(owner) AS owner FROM messages WHERE owner > ?");
  const disown = database.prepare("UPDATE messages SET owner = NULL WHERE owner = ?");
  const anyWork = database.prepare(`SELECT 1 FROM messages WHERE state IN ('waiting', 'claimed') AND ${ours} LIMIT 1`);
  const counts = database.prepare(`
    SELECT count(*) FILTER (WHERE state = 'waiting' AND due_at <= :now) AS ready,
           count(*) FILTER (WHERE state = 'waiting' AND due_at > :now) AS delayed,
           count(*) FILTER (WHERE state = 'claimed') AS inFlight
    FROM messages`);
  const dead = database.prepare(
    "SELECT id, stage, event, deliveries, cause FROM messages WHERE state = 'dead' ORDER BY id",
  );
  const revive = database.prepare(
    "UPDATE messages SET state = 'waiting', deliveries = 0, due_at = 0, cause = NULL, owner = ? WHERE state = 'dead'",
  );

  function releaseAbandoned(): void {
    for (const { holder } of holders.all() as { holder: string }[]) {
      if (!presence.isAlive(holder)) abandon.run("The worker stopped before it finished.", holder);
    }
    const ownerAfter = (owner: string) => nextOwner.get(owner)!.owner as string | null;
    for (let owner = ownerAfter(""); owner !== null; owner = ownerAfter(owner)) {
      if (!presence.isAlive(owner)) disown.run(owner);
    }
  }

  return {
    owner: ownerOf,

    claim() {
      releaseAbandoned();
      const [now, owner] = [Date.now(), ownerOf()];
      // Idle workers poll, so look before taking the write lock.
      if (!peek.get({ now, owner })) return undefined;
      const holder = presence.holder();
      const [message] = take.all({ now, holder, owner });
      return message && withParsedEvent<Delivery>(message);
    },

    acknowledge({ id, deliveries }) {
      remove.run({ id, deliveries });
    },

    release({ id, deliveries }, cause) {
      const pause = Math.min(FIRST_RETRY_MS * 2 ** (deliveries - 1), LONGEST_RETRY_MS);
      retry.run({ id, deliveries, cause, dueAt: Date.now() + pause });
    },

    putBack({ id, deliveries }) {
      undo.run({ id, deliveries });
    },

    releaseThread(threadId, cause) {
      abandon.run(cause, `${holderPrefix(threadId)}*`);
    },

    backlog() {
      releaseAbandoned();
      return { ...counts.get({ now: Date.now() }) } as Backlog;
    },

    hasWork() {
      releaseAbandoned();
      return anyWork.get({ owner: ownerOf() }) !== undefined;
    },

    deadLetters() {
      releaseAbandoned();
      return dead.all().map(withParsedEvent<DeadLetter>);
    },

    redrive: () => Number(revive.run(ownerOf()).changes),
  };
}

function withParsedEvent<Message extends Delivery>(stored: Record<string, unknown>): Message {
  return { ...stored, event: JSON.parse(stored.event as string) } as Message;
}

function withSortedKeys(_key: string, value: unknown): unknown {
  if (typeof value !== "object" || value === null || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
}
