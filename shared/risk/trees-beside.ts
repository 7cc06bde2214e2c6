import { on } from "node:events";
import { extname } from "node:path";
import { Worker } from "node:worker_threads";
import { selectTraining } from "../learners/examples.ts";
import type { TrainingSet } from "../learners/learner.ts";
import { boostedTrees, type TreesSettings } from "../learners/trees/fit.ts";
import type { TreesState } from "../learners/trees/predict.ts";

export type TreesJob = { data: TrainingSet; rows: number[]; settings: TreesSettings; seed: number };

export type TreesFitter = { fit(job: TreesJob): Promise<TreesState>; stop(): void };

export function fitTrees({ data, rows, settings, seed }: TreesJob): TreesState {
  return boostedTrees.fit(selectTraining(data, rows), settings, seed);
}

export const TREES_HERE: TreesFitter = { fit: async (job) => fitTrees(job), stop() {} };

/** A thread that takes fits in turn. Starting it before the data is ready hides the time that it takes to load. */
export function startTreesBeside(): TreesFitter {
  const worker = new Worker(new URL(`./trees-thread${extname(import.meta.url)}`, import.meta.url));
  const answers = on(worker, "message");
  return {
    fit(job) {
      worker.postMessage(job);
      const answer = answers.next().then(({ value }) => value![0] as TreesState);
      // A failure reaches whoever awaits the fit. If another recipe wins, nobody does.
      answer.catch(() => {});
      return answer;
    },
    stop: () => void worker.terminate(),
  };
}
