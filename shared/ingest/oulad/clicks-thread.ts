import { parentPort, workerData } from "node:worker_threads";
import { sumStretch } from "./click-sums.ts";

parentPort!.postMessage(await sumStretch(workerData));
