/** US dollars in us-east-1. Check them against AWS's price list before quoting a figure. */
import type { Template } from "../../tests/deployed/template.ts";
import type { UNITS } from "./meter.ts";

const GB = 2 ** 30;
const MINUTES_A_MONTH = 730 * 60;

const SQS_REQUEST = 0.4e-6;
const ALARM = 0.1;
const DASHBOARD = 3;
/** Free in every account, for good. No other allowance is counted. */
const ALWAYS_FREE = { sqsRequests: 1e6, alarms: 10, dashboards: 3 };

/** Lambda keeps up to five long polls of 20 seconds open on each queue. */
const POLLS_A_MINUTE = 5 * 3;
/** Assumed, for Lambda's own lines and an access log entry. */
const LOG_BYTES_AN_INVOCATION = 1000;

/** A month's use. Bytes are those stored throughout it. */
export type Month = Record<(typeof UNITS)[number] | "apiRequests", number>;

export function costOfUse(month: Month): Record<string, number> {
  const messages = month.invocations - month.apiRequests;
  return {
    Lambda: month.invocations * 0.2e-6 + month.gbSeconds * 0.0000166667,
    "S3 requests": month.s3Writes * 0.005e-3 + month.s3Reads * 0.0004e-3,
    "S3 storage": ((month.uploadBytes + month.objectBytes) / GB) * 0.023,
    "DynamoDB requests": month.tableWrites * 0.625e-6 + month.tableReads * 0.125e-6,
    "DynamoDB storage and recovery": (month.tableBytes / GB) * (0.25 + 0.2),
    // A message is sent, received and deleted.
    "API Gateway, EventBridge, SQS and logs":
      (month.apiRequests + month.events) * 1e-6 +
      messages * 3 * SQS_REQUEST +
      ((month.invocations * LOG_BYTES_AN_INVOCATION) / GB) * 0.5,
  };
}

export function idleCost(template: Template, withAllowances: boolean): number {
  const billed = (used: number, free: number): number => Math.max(0, used - (withAllowances ? free : 0));
  const polls = template.ofType("Lambda::EventSourceMapping").length * POLLS_A_MINUTE * MINUTES_A_MONTH;
  return (
    billed(polls, ALWAYS_FREE.sqsRequests) * SQS_REQUEST +
    billed(template.ofType("CloudWatch::Alarm").length, ALWAYS_FREE.alarms) * ALARM +
    billed(template.ofType("CloudWatch::Dashboard").length, ALWAYS_FREE.dashboards) * DASHBOARD
  );
}
