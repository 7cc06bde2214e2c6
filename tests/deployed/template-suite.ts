/** What must hold of the template whatever the trainer. Synthesis is slow, so as-deployed.test.ts shares its own. */
import { describe, expect, test } from "vitest";
import { MAX_DELIVERIES, ROUTES, STAGE_NAMES } from "../../shared/pipeline/routes.ts";
import { UPLOAD_RETENTION_DAYS } from "../../shared/storage/keys.ts";
import { handlersOf, readJson } from "./template.ts";

/** A changed id makes CloudFormation replace the resource with an empty one. */
const STATEFUL = {
  StorageAccessLogs96FB524C: "AWS::S3::Bucket",
  StorageUploadsBDC5E374: "AWS::S3::Bucket",
  StorageData6BB23F4E: "AWS::S3::Bucket",
  StorageResultsB2A4FB2E: "AWS::S3::Bucket",
  StorageQueries3DD59A8F: "AWS::S3::Bucket",
  StorageTableB43FDCE7: "AWS::DynamoDB::Table",
  ConsoleFiles2D43986C: "AWS::S3::Bucket",
  SignInPoolFD298EFA: "AWS::Cognito::UserPool",
};

/** None of these is billed by the hour while idle. Look up a new type's price before adding it. */
const FREE_OF_HOURLY_CHARGES = [
  /^AWS::(ApiGatewayV2|Batch|CloudFormation|CloudFront|CloudWatch|Cognito|Events|Glue|IAM|Logs|S3|SNS|SQS)::/,
  /^AWS::(Athena::WorkGroup|DynamoDB::Table|Lambda::(Function|EventSourceMapping|Permission|LayerVersion))$/,
  /^AWS::EC2::(VPC\w*|Subnet\w*|Route|RouteTable|InternetGateway|SecurityGroup|LaunchTemplate|FlowLog)$/,
  /^Custom::CDKBucketDeployment$/,
];

const TAKE_NO_RESOURCE = ["batch:ListJobs", "ecr:GetAuthorizationToken"];

export function describeTemplate(trainer, template) {
  const stacks = [template, ...template.nested];
  const all = stacks.flatMap(({ resources }) => resources);
  const propsOf = (type) => stacks.flatMap((stack) => stack.ofType(type)).map(({ props }) => props);

  describe(`the template for trainer=${trainer}`, () => {
    test("has no finding from cdk-nag or CDK's own rules, and a reason for each exception", () => {
      const { pluginReports } = readJson(template.folder, "validation-report.json");
      expect(pluginReports.flatMap(({ violations }) => violations)).toEqual([]);

      const excuses = all
        .flatMap(({ raw }) => raw.Metadata?.cdk_nag?.rules_to_suppress ?? [])
        .filter(({ id }) => id.startsWith("AwsSolutions-"));
      const rules = new Set(excuses.map(({ id }) => id.replace("AwsSolutions-", "")));
      expect(rules).toEqual(new Set(["CFR1", "CFR2", "CFR3", "CFR4", "COG8", "IAM4", "IAM5", "L1"]));
      expect(excuses.filter(({ reason }) => reason.length < 30)).toEqual([]);
    });

    test("keeps its stateful resources, under the same ids", () => {
      const stateful = all.filter(({ type }) => Object.values(STATEFUL).includes(type));
      expect(Object.fromEntries(stateful.map(({ id, type }) => [id, type]))).toEqual(STATEFUL);
      for (const { raw } of stateful)
        expect(raw).toMatchObject({ DeletionPolicy: "Retain", UpdateReplacePolicy: "Retain" });
      expect(propsOf("DynamoDB::Table")).toMatchObject([
        { DeletionProtectionEnabled: true, PointInTimeRecoverySpecification: { PointInTimeRecoveryEnabled: true } },
      ]);
    });

    test("has nothing that is billed by the hour while idle", () => {
      expect(all.filter(({ type }) => !FREE_OF_HOURLY_CHARGES.some((kind) => kind.test(type)))).toEqual([]);
      expect(propsOf("DynamoDB::Table")).toMatchObject([{ BillingMode: "PAY_PER_REQUEST" }]);
      for (const { VpcEndpointType } of propsOf("EC2::VPCEndpoint")) expect(VpcEndpointType).toBe("Gateway");
      for (const { ComputeResources } of propsOf("Batch::ComputeEnvironment")) {
        expect(ComputeResources.MinvCpus ?? 0).toBe(0);
      }
    });

    test("needs Docker only for a GPU trainer", () => {
      const { dockerImages } = readJson(template.folder, "Earlymark.assets.json");
      expect(Object.keys(dockerImages)).toHaveLength(trainer === "cpu" ? 0 : 1);
    });

    test("keeps buckets private and encrypted, and takes only TLS", () => {
      for (const bucket of propsOf("S3::Bucket")) {
        expect(Object.values(bucket.PublicAccessBlockConfiguration)).toEqual([true, true, true, true]);
        expect(bucket.BucketEncryption).toBeDefined();
      }
      for (const kind of ["S3::Bucket", "SQS::Queue"]) {
        const tlsOnly = propsOf(`${kind}Policy`).filter(({ PolicyDocument }) =>
          PolicyDocument.Statement.some(
            ({ Effect, Condition }) => Effect === "Deny" && Condition.Bool?.["aws:SecureTransport"] === "false",
          ),
        );
        expect(tlsOnly).toHaveLength(propsOf(kind).length);
      }
    });

    test("lets raw uploads expire, old versions too", () => {
      const { props } = template.ofType("S3::Bucket").find(({ ref }) => ref === template.outputs.UploadsBucket);
      expect(props.LifecycleConfiguration.Rules).toMatchObject([
        { NoncurrentVersionExpiration: { NoncurrentDays: 1 } },
        { ExpirationInDays: UPLOAD_RETENTION_DAYS },
      ]);
    });

    test("grants no wildcard action, and every resource only where an action takes none", () => {
      const ours = template.ofType("IAM::Policy").filter(({ id }) => !id.includes("CDKBucketDeployment"));
      const policies = [...ours, ...template.nested.flatMap((stack) => stack.ofType("IAM::Policy"))];
      for (const { Action, Resource } of policies.flatMap(({ props }) => props.PolicyDocument.Statement)) {
        for (const action of [Action].flat()) {
          expect(action).not.toContain("*");
          if ([Resource].flat().includes("*")) expect(TAKE_NO_RESOURCE).toContain(action);
        }
      }
    });

    test.each(STAGE_NAMES)("gives the %s stage its function, queue and alarmed dead letters", (stage) => {
      const { timeoutSeconds, memoryMb, delaySeconds } = ROUTES[stage];
      const { props } = handlersOf(template).get(stage);
      expect(props).toMatchObject({ Runtime: "nodejs24.x", Timeout: timeoutSeconds, MemorySize: memoryMb });
      if (["launch", "study"].includes(stage)) expect(props.RecursiveLoop).toBe("Allow");

      const queueNamed = (name) => template.ofType("SQS::Queue").find((queue) => queue.props.QueueName === name);
      const dead = queueNamed(`earlymark-${stage}-dead`);
      expect(queueNamed(`earlymark-${stage}`).props).toMatchObject({
        DelaySeconds: delaySeconds?.aws ?? 0,
        VisibilityTimeout: 6 * timeoutSeconds,
        RedrivePolicy: { deadLetterTargetArn: dead.arn, maxReceiveCount: MAX_DELIVERIES },
      });
      const watched = propsOf("CloudWatch::Alarm").map(({ Dimensions }) => Dimensions[0].Value);
      expect(watched).toContain(`${dead.id}.QueueName`);
    });
  });
}
