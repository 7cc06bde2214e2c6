import { Stack } from "aws-cdk-lib";
import type { DockerImageAsset } from "aws-cdk-lib/aws-ecr-assets";
import type * as iam from "aws-cdk-lib/aws-iam";
import { Construct } from "constructs";
import { allow, KEYS_VARY } from "../grants.ts";
import type { Handler } from "../handler.ts";
import { excuse } from "../nag.ts";
import { SAGEMAKER_PREFIX, type Storage } from "../storage.ts";
import { JOB_TIME_LIMIT, type JobService, trainerImage, trainerRole } from "./job.ts";

const GPU_INSTANCE = "ml.g4dn.xlarge";
const CPU_INSTANCE = "ml.m5.xlarge";
const LOG_ACTIONS = ["logs:CreateLogGroup", "logs:CreateLogStream", "logs:DescribeLogStreams", "logs:PutLogEvents"];

/** SageMaker needs only a role and an image. Its jobs run outside any VPC of ours, so nothing is billed between them. */
export class SageMakerJobs extends Construct implements JobService {
  private readonly image: DockerImageAsset;
  private readonly role: iam.Role;

  constructor(scope: Construct, id: string, storage: Storage) {
    super(scope, id);
    this.image = trainerImage(this);
    this.role = trainerRole(this, "sagemaker", storage);
    this.image.repository.grantPull(this.role);

    const log = Stack.of(this).formatArn({ service: "logs", resource: "log-group:/aws/sagemaker/TrainingJobs:*" });
    allow(this.role, LOG_ACTIONS, [log]);

    const output = storage.data.arnForObjects(`${SAGEMAKER_PREFIX}*`);
    allow(this.role, ["s3:PutObject", "s3:AbortMultipartUpload"], [output]);
    excuse(this.role, {
      IAM5: `${KEYS_VARY} SageMaker names its logs and output, and ecr:GetAuthorizationToken takes no resource.`,
    });
  }

  connect({ role, function: launcher }: Handler): void {
    launcher.addEnvironment("SAGEMAKER_ROLE_ARN", this.role.roleArn);
    launcher.addEnvironment("SAGEMAKER_IMAGE_URI", this.image.imageUri);
    launcher.addEnvironment("SAGEMAKER_INSTANCE_TYPE", GPU_INSTANCE);
    launcher.addEnvironment("SAGEMAKER_CPU_INSTANCE_TYPE", CPU_INSTANCE);
    launcher.addEnvironment("SAGEMAKER_TIMEOUT_SECONDS", String(JOB_TIME_LIMIT.toSeconds()));

    const jobs = Stack.of(this).formatArn({ service: "sagemaker", resource: "training-job/earlymark-*" });
    allow(role, ["sagemaker:CreateTrainingJob", "sagemaker:DescribeTrainingJob"], [jobs]);
    allow(role, ["iam:PassRole"], [this.role.roleArn], {
      StringEquals: { "iam:PassedToService": "sagemaker.amazonaws.com" },
    });
  }
}
