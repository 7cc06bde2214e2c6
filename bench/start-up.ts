/** How long the API function's bundle takes to load in a new process. It makes no request. */
import { join } from "node:path";
import { writeBundle } from "../infra/bundle.ts";
import { ascending, quantile } from "../shared/stats/summary.ts";
import { printTable, scratch, timed } from "./timing.ts";

const folder = scratch();
writeBundle({ index: "functions/api.ts" }, folder);
for (const name of [
  "UPLOADS_BUCKET",
  "DATA_BUCKET",
  "RESULTS_BUCKET",
  "TABLE_NAME",
  "EVENT_BUS_NAME",
  "AWS_ACCESS_KEY_ID",
  "AWS_SECRET_ACCESS_KEY",
]) {
  process.env[name] = "unused";
}
Object.assign(process.env, {
  AWS_REGION: "us-east-1",
  AWS_EC2_METADATA_DISABLED: "true",
  AWS_ENDPOINT_URL: "http://127.0.0.1:9",
});

const load =
  "const start = performance.now(); import(process.argv[1]).then(() => console.log(String(performance.now() - start)))";
const times = Array.from({ length: 9 }, () =>
  Number(timed([process.execPath, "-e", load, join(folder, "index.mjs")]).output),
);
printTable(["Bundle", "Initialises in, ms"], [["API", quantile(ascending(times), 0.5).toFixed(0)]]);
