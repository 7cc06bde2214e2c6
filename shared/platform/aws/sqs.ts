import type { SQSRecord } from "aws-lambda";
import type { BusEvent } from "../ports.ts";
import { CLIENT_SETTINGS } from "./requests.ts";

const FIRST_RETRY_SECONDS = 15;

/**
 * A failed message stays hidden for six of its function's timeouts, which can be 90 minutes. This brings it back
 * after 15 seconds, then 1, 4 and 16 minutes. After its last delivery it goes to the dead-letter queue at once.
 */
export async function retrySoon(QueueUrl: string, record: SQSRecord, maxDeliveries: number): Promise<void> {
  const { ChangeMessageVisibilityCommand, SQSClient } = await import("@aws-sdk/client-sqs");
  const deliveries = Number(record.attributes.ApproximateReceiveCount);
  const VisibilityTimeout = deliveries < maxDeliveries ? FIRST_RETRY_SECONDS * 4 ** (deliveries - 1) : 0;
  const client = new SQSClient({ ...CLIENT_SETTINGS, useQueueUrlAsEndpoint: false });
  try {
    await client.send(
      new ChangeMessageVisibilityCommand({ QueueUrl, ReceiptHandle: record.receiptHandle, VisibilityTimeout }),
    );
  } finally {
    client.destroy();
  }
}

/** The event that an EventBridge rule put on a queue: one of ours, or one of AWS's, such as S3's "Object Created". */
export function eventOf(record: SQSRecord): BusEvent {
  const { "detail-type": type, detail } = parse(record.body) ?? {};
  if (typeof type !== "string" || typeof detail !== "object" || detail === null) {
    throw new Error(`Message ${record.messageId} is not an EventBridge event.`);
  }
  return { type, detail: detail as BusEvent["detail"] };
}

/** JSON.parse's own error would quote the body into the log. */
function parse(body: string): Record<string, unknown> | null {
  try {
    return JSON.parse(body);
  } catch {
    return null;
  }
}
