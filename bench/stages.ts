/** 100 times OULAD's enrolments, with each stage in a process of its own as on Lambda. */

import { type ChildProcess, fork } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { openLocal } from "../cli/runtime/local.ts";
import { submitExport } from "../cli/runtime/submit.ts";
import { filesAt } from "../shared/ingest/files.ts";
import { ROUTES, type StageName } from "../shared/pipeline/routes.ts";
import { readUploadStatus } from "../shared/pipeline/status.ts";
import { ownerVariable } from "../shared/platform/embedded/queue.ts";
import { exportAt } from "./scaled-export.ts";
import { printTable, scratch } from "./timing.ts";

await byStage(await exportAt(Number(process.argv[2] ?? 100)));

async function byStage(folder: string): Promise<void> {
  using local = openLocal({ data: scratch(), institution: "default" });
  const { queue } = local.platform;
  const env = { ...process.env, ...ownerVariable(queue.owner()) };
  const upload = await submitExport(local.store, await filesAt([folder]), { options: {}, synthetic: false });
  const stages = new Map<string, { child: ChildProcess; messages: number; longest: number; megabytes: number }>();
  for (let delivery = queue.claim(); delivery; delivery = queue.claim()) {
    // Lambda gives Node's heap nine tenths of a function's memory.
    const execArgv = [`--max-old-space-size=${Math.floor(0.9 * ROUTES[delivery.stage as StageName].memoryMb)}`];
    const start = (): ChildProcess =>
      fork(join(import.meta.dirname, "one-stage.ts"), [local.platform.folder], { execArgv, env });
    const stage = stages.get(delivery.stage) ?? { child: start(), messages: 0, longest: 0, megabytes: 0 };
    if (!stages.has(delivery.stage)) console.error(`Starting ${delivery.stage}`);
    stage.child.send(delivery);
    const [{ seconds, megabytes }] = await once(stage.child, "message");
    stages.set(delivery.stage, {
      ...stage,
      messages: stage.messages + 1,
      longest: Math.max(stage.longest, seconds),
      megabytes,
    });
    queue.acknowledge(delivery);
  }
  for (const { child } of stages.values()) child.kill();
  const { state, message } = (await readUploadStatus(local.store, upload))!;
  if (state !== "done") throw new Error(`The upload is ${state}: ${message}`);
  printTable(
    ["Stage", "Messages", "Longest, s", "Its limit, s", "Memory, MB", "Its limit, MB"],
    [...stages].map(([name, { messages, longest, megabytes }]) => {
      const { timeoutSeconds, memoryMb } = ROUTES[name as StageName];
      return [name, messages, longest.toFixed(1), timeoutSeconds, megabytes.toFixed(0), memoryMb];
    }),
  );
}
