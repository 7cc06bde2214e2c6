/** The template's rules, queues and event source mappings, on a clock that skips the waiting. */
import { createHash, randomUUID } from "node:crypto";
import type { SQSBatchResponse, SQSEvent, SQSRecord } from "aws-lambda";
import { ACCOUNT, type Json, REGION, type Resource, type Template } from "./template.ts";

export type Message = { id: string; body: string; queue: Resource; deliveries: number; visibleAt: number };

export type Queues = {
  /** Every message that is on a queue, dead-letter queues included. */
  messages: Set<Message>;
  /** Each message as it was at each delivery. */
  delivered: Message[];
  publish(bus: string, source: string, type: string, detail: unknown): string;
  changeVisibility(receiptHandle: string, seconds: number): void;
  /** What `aws sqs start-message-move-task` does. */
  move(sourceArn: string, destinationArn: string): void;
  /** Delivers whatever falls due within this many seconds. */
  advance(seconds: number): Promise<void>;
};

function matches(pattern: Json, value: Json): boolean {
  if (Array.isArray(pattern)) return pattern.includes(value);
  return Object.entries(pattern).every(([key, inner]) => matches(inner, value?.[key]));
}

export function createQueues(template: Template, invoke: (ref: string, event: SQSEvent) => Promise<Json>): Queues {
  const messages = new Set<Message>();
  const delivered: Message[] = [];
  let now = 0;
  const queueAt = (arn: string): Resource => template.ofType("SQS::Queue").find((queue) => queue.arn === arn)!;
  const mappingOf = ({ queue }: Message): Resource | undefined =>
    template.ofType("Lambda::EventSourceMapping").find(({ props }) => props.EventSourceArn === queue.arn);

  function admitsEventBridge(queue: Resource, rule: Resource): boolean {
    return template
      .ofType("SQS::QueuePolicy")
      .flatMap(({ props }) => (props.Queues.includes(queue.ref) ? props.PolicyDocument.Statement : []))
      .some(
        ({ Effect, Action, Principal, Condition }) =>
          Effect === "Allow" &&
          Action.includes("sqs:SendMessage") &&
          Principal.Service === "events.amazonaws.com" &&
          Condition.ArnEquals["aws:SourceArn"] === rule.arn,
      );
  }

  async function deliver(message: Message): Promise<void> {
    const { VisibilityTimeout, RedrivePolicy } = message.queue.props;
    if (message.deliveries >= RedrivePolicy.maxReceiveCount) {
      message.queue = queueAt(RedrivePolicy.deadLetterTargetArn);
      return;
    }
    message.deliveries++;
    delivered.push({ ...message });
    message.visibleAt = now + VisibilityTimeout;
    const { FunctionName, FunctionResponseTypes = [] } = mappingOf(message)!.props;
    const { batchItemFailures }: SQSBatchResponse = await invoke(FunctionName, { Records: [recordOf(message)] });
    const failed = batchItemFailures.some(({ itemIdentifier }) => itemIdentifier === message.id);
    if (!(failed && FunctionResponseTypes.includes("ReportBatchItemFailures"))) messages.delete(message);
  }

  return {
    messages,
    delivered,

    publish(bus, source, type, detail) {
      const envelope = { version: "0", id: randomUUID(), account: ACCOUNT, region: REGION, resources: [] };
      const event = { ...envelope, time: new Date().toISOString(), source, "detail-type": type, detail };
      for (const rule of template.ofType("Events::Rule")) {
        if ((rule.props.EventBusName ?? "default") !== bus || !matches(rule.props.EventPattern, event)) continue;
        for (const queue of rule.props.Targets.map((target: Json) => queueAt(target.Arn))) {
          if (!admitsEventBridge(queue, rule)) throw new Error(`${queue.id} does not admit ${rule.id}.`);
          const visibleAt = now + queue.props.DelaySeconds;
          messages.add({ id: randomUUID(), body: JSON.stringify(event), queue, deliveries: 0, visibleAt });
        }
      }
      return envelope.id;
    },

    changeVisibility(receiptHandle, seconds) {
      [...messages].find(({ id }) => id === receiptHandle)!.visibleAt = now + seconds;
    },

    move(sourceArn, destinationArn) {
      const fresh = { queue: queueAt(destinationArn), deliveries: 0, visibleAt: now };
      for (const message of messages) {
        if (message.queue.arn === sourceArn) Object.assign(message, fresh, { id: randomUUID() });
      }
    },

    async advance(seconds) {
      const end = now + seconds;
      for (;;) {
        const due = [...messages].filter((message) => message.visibleAt <= end && mappingOf(message));
        const [next] = due.sort((a, b) => a.visibleAt - b.visibleAt);
        if (next === undefined) break;
        now = Math.max(now, next.visibleAt);
        await deliver(next);
      }
      now = end;
    },
  };
}

function recordOf({ id, body, queue, deliveries }: Message): SQSRecord {
  const sent = String(Date.now());
  return {
    messageId: id,
    receiptHandle: id,
    body,
    md5OfBody: createHash("md5").update(body).digest("hex"),
    attributes: {
      ApproximateReceiveCount: String(deliveries),
      ApproximateFirstReceiveTimestamp: sent,
      SentTimestamp: sent,
      SenderId: "AIDAIEXAMPLE",
    },
    messageAttributes: {},
    eventSource: "aws:sqs",
    eventSourceARN: queue.arn,
    awsRegion: REGION,
  };
}
