import { Duration, RemovalPolicy, Size } from "aws-cdk-lib";
import * as iam from "aws-cdk-lib/aws-iam";
import * as lambda from "aws-cdk-lib/aws-lambda";
import * as logs from "aws-cdk-lib/aws-logs";
import { Construct } from "constructs";
import type { StageName } from "../shared/pipeline/routes.ts";
import { ACCESS } from "./access.ts";
import { handlerCode } from "./bundle.ts";
import { grantAccess, KEYS_VARY } from "./grants.ts";
import { excuse } from "./nag.ts";
import type { Storage } from "./storage.ts";

export type HandlerProps = {
  /** Names its file in functions/ and its row in the access table. */
  name: StageName | "api";
  storage: Storage;
  timeoutSeconds: number;
  memoryMb: number;
  environment?: Record<string, string>;
};

export function logGroup(scope: Construct, id: string): logs.LogGroup {
  return new logs.LogGroup(scope, id, {
    retention: logs.RetentionDays.THREE_MONTHS,
    removalPolicy: RemovalPolicy.DESTROY,
  });
}

/** A Lambda function with a role and a log of its own. */
export class Handler extends Construct {
  readonly function: lambda.Function;
  readonly role: iam.Role;

  constructor(scope: Construct, id: string, { name, storage, timeoutSeconds, memoryMb, environment }: HandlerProps) {
    super(scope, id);
    const access = ACCESS[name];
    const log = logGroup(this, "Log");
    this.role = new iam.Role(this, "Role", { assumedBy: new iam.ServicePrincipal("lambda.amazonaws.com") });
    log.grantWrite(this.role);
    grantAccess(this.role, access, storage);
    if (access.uploads || access.data || access.results) {
      const jobs = access.jobs ? " So are the names of jobs, and batch:ListJobs takes no resource." : "";
      excuse(this.role, { IAM5: KEYS_VARY + jobs });
    }

    this.function = new lambda.Function(this, "Function", {
      description: `Earlymark: ${name}`,
      code: handlerCode(name),
      handler: "index.handler",
      runtime: lambda.Runtime.NODEJS_24_X,
      architecture: lambda.Architecture.X86_64,
      role: this.role,
      logGroup: log,
      loggingFormat: lambda.LoggingFormat.JSON,
      timeout: Duration.seconds(timeoutSeconds),
      memorySize: memoryMb,
      ephemeralStorageSize: access.largeDisk && Size.gibibytes(10),
      recursiveLoop: access.publishes === "in-a-cycle" ? lambda.RecursiveLoop.ALLOW : lambda.RecursiveLoop.TERMINATE,
      environment: { ...storage.environment, ...environment },
    });
    excuse(this.function, { L1: "The tests run these bundles on Node 24, which Lambda supports until April 2028." });
  }
}
