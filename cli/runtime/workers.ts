import { availableParallelism } from "node:os";
import { extname } from "node:path";
import { Worker } from "node:worker_threads";
import { messageOf } from "../../shared/domain/errors.ts";
import { explained } from "../../shared/platform/embedded/faults.ts";
import type { EmbeddedPlatform } from "../../shared/platform/embedded/platform.ts";
import { ownerVariable } from "../../shared/platform/embedded/queue.ts";
import { progress } from "../progress.ts";
import { dispatch, isIdle, LOCAL_SETTINGS } from "./dispatch.ts";
import { endAbandonedCopies } from "./submit.ts";

/** Each thread holds a stage's data, and more than this many only wait for each other's writes. */
export const THREADS = Math.min(4, availableParallelism());
const RESTART_MS = 2000;

/** Starts threads that work on the queue until they are disposed of. One that dies is replaced. */
export function startWorkers(platform: EmbeddedPlatform, count: number): AsyncDisposable {
  const workers = new Set<Worker>();
  const env = { ...process.env, ...ownerVariable(platform.queue.owner()), ...scratchVariables(platform) };
  let stopped = false;

  function start(): void {
    if (stopped) return;
    const entry = new URL(`./worker-thread${extname(import.meta.url)}`, import.meta.url);
    const worker = new Worker(entry, { workerData: platform.folder, env });
    const { threadId } = worker;
    workers.add(worker);
    worker.on("error", (error) => {
      const cause = messageOf(explained(error));
      progress(`A worker stopped: ${cause}`);
      workers.delete(worker);
      setTimeout(start, RESTART_MS).unref();
      try {
        platform.queue.releaseThread(threadId, cause);
      } catch {
        // There is no room to record the cause. The next claim releases the message without it.
      }
    });
  }

  for (let started = 0; started < count; started++) start();
  return {
    async [Symbol.asyncDispose]() {
      stopped = true;
      // Whatever one still holds goes back on the queue, as after any crash.
      await Promise.all([...workers].map((worker) => worker.terminate()));
    },
  };
}

/**
 * Runs the pipeline on this thread and others until this process's messages, and any that an ended one left, are done.
 * Another process's work is waited for only while `dependsOnOthers` says so.
 */
export async function drain(platform: EmbeddedPlatform, dependsOnOthers = async () => false): Promise<void> {
  const isDone = async (): Promise<boolean> => {
    if (platform.queue.hasWork()) return false;
    return isIdle(platform) || !(await dependsOnOthers());
  };
  await endAbandonedCopies(platform);
  if (await isDone()) return;
  await using _workers = startWorkers(platform, THREADS - 1);
  using _scratch = withVariables(scratchVariables(platform));
  await dispatch({ platform, settings: LOCAL_SETTINGS, progress }, isDone);
}

/** Stages unpack exports into the temporary folder. The system's own would keep students' data after a crash. */
function scratchVariables(platform: EmbeddedPlatform): Record<string, string> {
  return { [process.platform === "win32" ? "TEMP" : "TMPDIR"]: platform.scratch() };
}

function withVariables(variables: Record<string, string>): Disposable {
  const before = { ...process.env };
  Object.assign(process.env, variables);
  return {
    [Symbol.dispose]() {
      for (const name of Object.keys(variables)) delete process.env[name];
      Object.assign(process.env, before);
    },
  };
}
