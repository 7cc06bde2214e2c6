import { parentPort } from "node:worker_threads";
import { fitTrees, type TreesJob } from "./trees-beside.ts";

parentPort!.on("message", (job: TreesJob) => parentPort!.postMessage(fitTrees(job)));
