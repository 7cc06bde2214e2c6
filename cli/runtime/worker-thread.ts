import { workerData } from "node:worker_threads";
import { progress } from "../progress.ts";
import { dispatch, LOCAL_SETTINGS } from "./dispatch.ts";
import { openPlatform } from "./local.ts";

await dispatch({ platform: openPlatform(workerData), settings: LOCAL_SETTINGS, progress }, () => false);
