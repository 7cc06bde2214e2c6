import {
  CreateTrainingJobCommand,
  DescribeTrainingJobCommand,
  type DescribeTrainingJobResponse,
  type SageMakerClient,
  type SecondaryStatus,
  type TrainingInstanceType,
} from "@aws-sdk/client-sagemaker";
import type { JobRunner, JobStatus } from "../ports.ts";
import { isNamed } from "./requests.ts";

const VOLUME_GB = 30;
const WAITING: (SecondaryStatus | undefined)[] = ["Pending", "Starting", "LaunchingMLInstances", "Interrupted"];
const STOP_CAUSES: Partial<Record<SecondaryStatus, string>> = {
  MaxRuntimeExceeded: "The job timed out.",
  MaxWaitTimeExceeded: "The job timed out waiting for a spot instance.",
};

export type SageMakerSettings = {
  roleArn: string;
  imageUri: string;
  gpuInstanceType: string;
  cpuInstanceType: string;
  timeoutSeconds: number;
  /** An s3:// folder for SageMaker's own output. */
  workUri: string;
  /** The container's environment. */
  environment: Record<string, string>;
};

export function sageMakerJobRunner(client: SageMakerClient, settings: SageMakerSettings): JobRunner {
  async function describe(name: string): Promise<JobStatus | undefined> {
    try {
      return statusOf(await client.send(new DescribeTrainingJobCommand({ TrainingJobName: name })));
    } catch (error) {
      // The API documents ResourceNotFound, but answers with a ValidationException (aws/aws-sdk#165).
      const notFound = isNamed(error, "ValidationException") && /resource not found/i.test(error.message);
      if (notFound || isNamed(error, "ResourceNotFound")) return undefined;
      throw error;
    }
  }

  return {
    describe,
    async submit({ name, parameters, cpu }) {
      const InstanceType = (cpu ? settings.cpuInstanceType : settings.gpuInstanceType) as TrainingInstanceType;
      const command = new CreateTrainingJobCommand({
        TrainingJobName: name,
        HyperParameters: parameters,
        RoleArn: settings.roleArn,
        Environment: settings.environment,
        AlgorithmSpecification: { TrainingImage: settings.imageUri, TrainingInputMode: "File" },
        ResourceConfig: { InstanceType, InstanceCount: 1, VolumeSizeInGB: VOLUME_GB },
        StoppingCondition: { MaxRuntimeInSeconds: settings.timeoutSeconds },
        OutputDataConfig: { S3OutputPath: settings.workUri },
      });
      try {
        await client.send(command);
      } catch (error) {
        if (isNamed(error, "ResourceInUse")) return;
        if (!isNamed(error, "ResourceLimitExceeded")) throw error;
        // With a quota of one, the job in the way may be this very job.
        if (await describe(name)) return;
        throw new Error(
          `SageMaker has no quota left for the job. In Service Quotas, raise "${InstanceType} for training job usage", which starts at 0. SageMaker reports: ${error.message}`,
          { cause: error },
        );
      }
    },
  };
}

function statusOf(job: DescribeTrainingJobResponse): JobStatus {
  const latestMessage = job.SecondaryStatusTransitions?.at(-1)?.StatusMessage ?? null;
  switch (job.TrainingJobStatus) {
    case "Completed":
      // A trainer that saves and exits cleanly when told to stop has still not finished.
      return STOP_CAUSES[job.SecondaryStatus!] ? stopped(job) : { state: "succeeded", cause: null };
    case "Failed":
      return { state: "failed", cause: job.FailureReason ?? latestMessage };
    case "Stopped":
    case "Deleting":
      return stopped(job);
    default:
      if (WAITING.includes(job.SecondaryStatus)) return { state: "queued", cause: latestMessage };
      return { state: "running", cause: null };
  }
}

function stopped(job: DescribeTrainingJobResponse): JobStatus {
  return { state: "failed", cause: STOP_CAUSES[job.SecondaryStatus!] ?? "The job was stopped before it finished." };
}
