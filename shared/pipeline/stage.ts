import { messageOf } from "../domain/errors.ts";
import type { BusEvent, Platform } from "../platform/ports.ts";
import { requireFormat } from "../storage/format.ts";
import { digest, INSTITUTION_ID } from "../storage/keys.ts";
import { type Store, storeOf } from "../storage/store.ts";
import { mindingErasures } from "./erasure/requests.ts";
import {
  type EventOf,
  type Events,
  type EventType,
  MAX_DELIVERIES,
  type StageEvent,
  type StageName,
} from "./routes.ts";

export type Settings = {
  /** When the attention network is trained. `on-request` is by an upload's `deep` option. */
  network: "always" | "on-request" | "never";
  /** Training jobs at once, over all institutions. */
  maxJobs: number;
};

export type Runtime = { platform: Platform; settings: Settings; progress: (message: string) => void };

export type Context = Omit<Runtime, "platform"> & {
  store: Store;
  /** The same for every delivery of one message. */
  messageId: string;
};

/** A stage may see any event twice, late, or after a crash at any point. It skips finished work but still emits. */
export type Stage<Name extends StageName> = {
  name: Name;
  handle(detail: StageEvent<Name>["detail"], context: Context): Promise<void>;
  /** Lets the rest of the pipeline go on without this message. */
  giveUp?(detail: StageEvent<Name>["detail"], context: Context, cause: string): Promise<void>;
};

export type Message = { id: string; event: BusEvent; deliveries: number };

export function emit(store: Store, events: EventOf<EventType>[]): Promise<void> {
  return store.bus.publish(events);
}

/** Runs one message through a stage. A failure is recorded for `status`, then thrown for the queue to retry. */
export async function deliver<Name extends StageName>(
  stage: Stage<Name>,
  { id, event, deliveries }: Message,
  { platform, ...runtime }: Runtime,
): Promise<void> {
  const detail = event.detail as StageEvent<Name>["detail"];
  const institution = institutionOf(event);
  if (institution === undefined) {
    runtime.progress("Ignored a file that is not under uploads/<institution>/, such as uploads/default/.");
    return;
  }
  const context = { ...runtime, store: storeOf(platform, institution), messageId: id };
  const { failures } = context.store.records;
  const failureId = `${stage.name}#${digest(event)}`;
  const record = (cause: string, deadLettered: boolean): Promise<void> =>
    failures.put(failureId, { stage: stage.name, event, cause, deadLettered, at: new Date().toISOString() });

  if (deliveries >= MAX_DELIVERIES) {
    const cause = (await failures.get(failureId))?.cause ?? "It ran out of time or memory, or was killed, every time.";
    await record(cause, true);
    await stage.giveUp?.(detail, context, cause);
    throw new Error(cause);
  }
  try {
    await requireFormat(platform.table);
    const work = (): Promise<void> => stage.handle(detail, context);
    await (stage.name === "erase" ? work() : mindingErasures(context.store, deliveries > 1, work));
  } catch (error) {
    await record(messageOf(error), false);
    throw error;
  }
  await failures.delete(failureId);
}

function institutionOf({ detail }: BusEvent): string | undefined {
  if (typeof detail.institution === "string") return detail.institution;
  const [folder = "", ...rest] = (detail as Events["Object Created"]).object.key.split("/");
  return rest.length > 0 && INSTITUTION_ID.test(folder) ? folder : undefined;
}
