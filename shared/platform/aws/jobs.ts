import { BatchClient } from "@aws-sdk/client-batch";
import { SageMakerClient } from "@aws-sdk/client-sagemaker";
import type { JobRunner } from "../ports.ts";
import { batchJobRunner } from "./batch.ts";
import { type Environment, PLATFORM_VARIABLES, requireVariables } from "./environment.ts";
import { CLIENT_SETTINGS } from "./requests.ts";
import { sageMakerJobRunner } from "./sagemaker.ts";

/** Null for `TRAINER=cpu`, which trains no network. */
export function awsJobRunner(env: Environment): JobRunner | null {
  const { TRAINER } = requireVariables(env, ["TRAINER"]);
  if (TRAINER === "cpu") return null;
  if (TRAINER === "batch") return batchRunner(env);
  if (TRAINER === "sagemaker") return sageMakerRunner(env);
  throw new Error(`TRAINER must be cpu, batch or sagemaker, not "${TRAINER}".`);
}

function batchRunner(env: Environment): JobRunner {
  const names = requireVariables(env, [
    "BATCH_JOB_QUEUE",
    "BATCH_JOB_DEFINITION",
    "BATCH_CPU_JOB_QUEUE",
    "BATCH_CPU_JOB_DEFINITION",
  ]);
  return batchJobRunner(new BatchClient(CLIENT_SETTINGS), {
    gpu: { jobQueue: names.BATCH_JOB_QUEUE, jobDefinition: names.BATCH_JOB_DEFINITION },
    cpu: { jobQueue: names.BATCH_CPU_JOB_QUEUE, jobDefinition: names.BATCH_CPU_JOB_DEFINITION },
  });
}

/** SageMaker has no job definition to hold a job's settings, so they go with each request. */
function sageMakerRunner(env: Environment): JobRunner {
  const environment = requireVariables(env, [...PLATFORM_VARIABLES, "AWS_REGION"]);
  const settings = requireVariables(env, [
    "SAGEMAKER_ROLE_ARN",
    "SAGEMAKER_IMAGE_URI",
    "SAGEMAKER_INSTANCE_TYPE",
    "SAGEMAKER_CPU_INSTANCE_TYPE",
    "SAGEMAKER_TIMEOUT_SECONDS",
  ]);
  if (!/^[1-9]\d*$/.test(settings.SAGEMAKER_TIMEOUT_SECONDS)) {
    throw new Error("SAGEMAKER_TIMEOUT_SECONDS must be a whole number above 0.");
  }
  return sageMakerJobRunner(new SageMakerClient(CLIENT_SETTINGS), {
    roleArn: settings.SAGEMAKER_ROLE_ARN,
    imageUri: settings.SAGEMAKER_IMAGE_URI,
    gpuInstanceType: settings.SAGEMAKER_INSTANCE_TYPE,
    cpuInstanceType: settings.SAGEMAKER_CPU_INSTANCE_TYPE,
    timeoutSeconds: Number(settings.SAGEMAKER_TIMEOUT_SECONDS),
    workUri: `s3://${environment.DATA_BUCKET}/_sagemaker`,
    environment,
  });
}
