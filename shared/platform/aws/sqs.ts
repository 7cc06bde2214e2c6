import type { SQSRecord } from "aws-lambda";
import type { BusEvent } from "../ports.ts";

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
