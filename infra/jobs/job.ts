/** What a training job is, on either service. */
import { Duration, IgnoreMode } from "aws-cdk-lib";
import { DockerImageAsset, Platform } from "aws-cdk-lib/aws-ecr-assets";
import * as iam from "aws-cdk-lib/aws-iam";
import type { Construct } from "constructs";
import { ACCESS } from "../access.ts";
import { ROOT } from "../bundle.ts";
import { grantAccess } from "../grants.ts";
import type { Handler } from "../handler.ts";
import type { Storage } from "../storage.ts";

export const JOB_TIME_LIMIT = Duration.hours(2);

export type JobService = {
  /** Gives a function the variables that `awsJobRunner` reads, and the right to submit and watch jobs. */
  connect(handler: Handler): void;
};

/** Docker builds it when the stack is deployed. Synthesis only copies these files. */
export function trainerImage(scope: Construct): DockerImageAsset {
  return new DockerImageAsset(scope, "Image", {
    directory: ROOT,
    file: "infra/trainer/Dockerfile",
    platform: Platform.LINUX_AMD64,
    ignoreMode: IgnoreMode.DOCKER,
    exclude: ["*", "!package.json", "!package-lock.json", "!shared", "!functions/trainer.ts", "!infra/trainer"],
  });
}

export function trainerRole(scope: Construct, service: string, storage: Storage): iam.Role {
  const role = new iam.Role(scope, "JobRole", { assumedBy: new iam.ServicePrincipal(`${service}.amazonaws.com`) });
  grantAccess(role, ACCESS.trainer, storage);
  return role;
}
