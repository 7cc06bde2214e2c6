import { availableParallelism } from "node:os";
import { extname } from "node:path";
import { Worker } from "node:worker_threads";
import { messageOf } from "../../shared/domain/errors.ts";
import type { EmbeddedPlatform } from "../../shared/platform/embedded/platform.ts";
import { progress } from "../progress.ts";
import { dispatch, isIdle, LOCAL_SETTINGS } from "./dispatch.ts";

/** Each thread holds a stage's data, and more than this many only wait for each other's writes. */
export const THREADS = Math.min(4, availableParallelism());
const RESTART_MS = 500;

/** Starts threads that work on the queue until they are disposed of. One that dies is replaced. */
export function startWorkers(platform: EmbeddedPlatform, count: number): AsyncDisposable {
  const workers = new Set<Worker>();
  let stopped = false;

  function start(): void {
    if (stopped) return;
    const entry = new URL(`./worker-thread${extname(import.meta.url)}`, import.meta.url);
    const worker = new Worker(entry, { workerData: platform.folder });
    const { threadId } = worker;
    workers.add(worker);
    worker.on("error", (error) => {
      progress(`A worker stopped: ${messageOf(error)}`);
      platform.queue.releaseThread(threadId, messageOf(error));
      workers.delete(worker);
      setTimeout(start, RESTART_MS).unref();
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

/** Runs the pipeline on this thread and others until nothing is left to do. */
export async function drain(platform: EmbeddedPlatform): Promise<void> {
  if (isIdle(platform)) return;
  await using _workers = startWorkers(platform, THREADS - 1);
  await dispatch({ platform, settings: LOCAL_SETTINGS, progress }, () => isIdle(platform));
}
