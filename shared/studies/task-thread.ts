import { parentPort, workerData } from "node:worker_threads";
import { loadStudy } from "./load.ts";
import type { Task } from "./study.ts";

const study = await loadStudy(workerData.name);

parentPort!.on("message", async (task: Task) => {
  parentPort!.postMessage(JSON.stringify(await study.run(task, workerData.input)));
});
