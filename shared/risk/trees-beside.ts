import { once } from "node:events";
import { extname } from "node:path";
import { Worker } from "node:worker_threads";
import type { boostedTrees } from "../learners/trees/fit.ts";
import type { TreesState } from "../learners/trees/predict.ts";

export type TreesBeside = {
  fit(...job: Parameters<typeof boostedTrees.fit>): Promise<TreesState>;
  stop(): void;
};

/** A thread for one fit. Starting it before the data is ready hides the time that it takes to load. */
export function startTreesBeside(): TreesBeside {
  const worker = new Worker(new URL(`./trees-thread${extname(import.meta.url)}`, import.meta.url));
  const answer = once(worker, "message").then(([state]) => state as TreesState);
  // A failure reaches whoever awaits the fit. If another recipe wins, nobody does.
  answer.catch(() => {});
  return {
    fit(...job) {
      worker.postMessage(job);
      return answer;
    },
    stop: () => void worker.terminate(),
  };
}
