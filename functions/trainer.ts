/** The entry point of the training image. SageMaker passes the argument `train`, and Batch passes none. */
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Contract, runJob } from "../shared/pipeline/job.ts";
import { awsPlatform } from "../shared/platform/aws/platform.ts";

const root = process.env.EARLYMARK_ML_ROOT ?? "/opt/ml";
const openPlatform = () => awsPlatform(process.env);

const sageMaker: Contract = {
  openPlatform,
  readParameters: () => readFileSync(join(root, "input/config/hyperparameters.json"), "utf8"),
  reportFailure(cause) {
    mkdirSync(join(root, "output"), { recursive: true });
    writeFileSync(join(root, "output/failure"), cause);
  },
};

const batch: Contract = { openPlatform, readParameters: () => process.env.EARLYMARK_JOB };

await runJob(process.argv[2] === "train" ? sageMaker : batch);
