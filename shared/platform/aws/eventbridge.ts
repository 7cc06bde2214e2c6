import { type EventBridgeClient, PutEventsCommand } from "@aws-sdk/client-eventbridge";
import type { EventBus } from "../ports.ts";
import { sendInBatches } from "./requests.ts";

const PUT_EVENTS_LIMIT = 10;
const PASSING_FAILURES = ["InternalException", "InternalFailure", "ThrottlingException"];

export function eventBridgeBus(client: EventBridgeClient, EventBusName: string): EventBus {
  return {
    publish: (events) =>
      sendInBatches("EventBridge", events, PUT_EVENTS_LIMIT, async (batch) => {
        const Entries = batch.map(({ type, detail }) => ({
          EventBusName,
          Source: "earlymark",
          DetailType: type,
          Detail: JSON.stringify(detail),
        }));
        // The call succeeds even when entries fail. Its results are in the entries' order.
        const { Entries: results = [] } = await client.send(new PutEventsCommand({ Entries }));
        const refusal = results.find(({ ErrorCode }) => ErrorCode && !PASSING_FAILURES.includes(ErrorCode));
        if (refusal) throw new Error(`EventBridge refused an event (${refusal.ErrorCode}): ${refusal.ErrorMessage}`);
        return batch.filter((_, index) => !results[index]?.EventId);
      }),
  };
}
