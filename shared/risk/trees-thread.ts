import { parentPort } from "node:worker_threads";
import { boostedTrees } from "../learners/trees/fit.ts";

parentPort!.once("message", (job: Parameters<typeof boostedTrees.fit>) => {
  parentPort!.postMessage(boostedTrees.fit(...job));
});
