/** The routing table: which event starts which stage. CDK and the local runtime both build from it. */
import type { Subscription } from "../platform/ports.ts";

type OfUpload = { institution: string; upload: string };
type OfModel = { institution: string; model: string };

/** The detail of each event. None holds a student id. */
export type Events = {
  /** Sent by S3 for the upload bucket, and locally by the watcher. */
  "Object Created": { object: { key: string } };
  "upload-changed": OfUpload & { arrival: string };
  "upload-complete": OfUpload;
  "offering-ingested": OfUpload & { building: string };
  "upload-built": OfUpload;
  "training-due": OfModel;
  "job-due": OfModel;
  "model-written": OfModel;
  "training-ended": OfModel;
  "pin-changed": { institution: string };
  "scoring-due": { institution: string; course: string; term: string };
  /** Other systems may subscribe to this one. */
  "scores-published": { institution: string; course: string; term: string };
  "study-due": { institution: string; report: string };
  "erasure-due": { institution: string };
  "students-erased": { institution: string };
  /** Sent hourly by `serve`, where no bucket's lifecycle rule expires raw uploads. */
  "tidy-due": { institution: string };
};

export type EventType = keyof Events;
export type EventOf<Type extends EventType> = { [T in Type]: { type: T; detail: Events[T] } }[Type];

type Route = {
  on: readonly EventType[];
  /** How long a message waits before delivery. A folder on a laptop fills faster than a bucket does. */
  delaySeconds?: { aws: number; local: number };
  timeoutSeconds: number;
  /** Lambda gives one core for each 1,769 MB; 3,008 MB is the most that a new account may ask for. */
  memoryMb: number;
};

export const ROUTES = {
  receive: { on: ["Object Created"], timeoutSeconds: 30, memoryMb: 512 },
  settle: { on: ["upload-changed"], delaySeconds: { aws: 120, local: 2 }, timeoutSeconds: 30, memoryMb: 512 },
  ingest: { on: ["upload-complete"], timeoutSeconds: 900, memoryMb: 3008 },
  "build-bags": { on: ["offering-ingested"], timeoutSeconds: 120, memoryMb: 1769 },
  plan: { on: ["upload-built", "training-ended", "pin-changed", "students-erased"], timeoutSeconds: 60, memoryMb: 512 },
  train: { on: ["training-due"], timeoutSeconds: 900, memoryMb: 3008 },
  launch: { on: ["job-due"], delaySeconds: { aws: 60, local: 1 }, timeoutSeconds: 30, memoryMb: 512 },
  register: { on: ["model-written"], timeoutSeconds: 60, memoryMb: 512 },
  score: { on: ["scoring-due"], timeoutSeconds: 120, memoryMb: 1769 },
  migrate: { on: ["scores-published"], timeoutSeconds: 120, memoryMb: 1769 },
  study: { on: ["study-due"], delaySeconds: { aws: 15, local: 0.25 }, timeoutSeconds: 900, memoryMb: 3008 },
  erase: { on: ["erasure-due"], delaySeconds: { aws: 15, local: 0 }, timeoutSeconds: 900, memoryMb: 3008 },
  tidy: { on: ["upload-built", "tidy-due"], timeoutSeconds: 900, memoryMb: 1024 },
} as const satisfies Record<string, Route>;

export type StageName = keyof typeof ROUTES;
export type StageEvent<Name extends StageName> = EventOf<(typeof ROUTES)[Name]["on"][number]>;

export const STAGE_NAMES = Object.keys(ROUTES) as StageName[];

/**
 * The last delivery does no work. It records that the stage gave up, which a function that times out or runs out of
 * memory has no other chance to do.
 */
export const MAX_DELIVERIES = 5;

export function subscriptions(runtime: "aws" | "local"): (Subscription & { stage: StageName })[] {
  return STAGE_NAMES.map((stage) => {
    const route: Route = ROUTES[stage];
    return { stage, on: route.on, delaySeconds: route.delaySeconds?.[runtime] ?? 0, maxDeliveries: MAX_DELIVERIES };
  });
}
