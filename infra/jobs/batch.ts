import { Aws, Duration, Size, Stack } from "aws-cdk-lib";
import * as batch from "aws-cdk-lib/aws-batch";
import * as ec2 from "aws-cdk-lib/aws-ec2";
import { ContainerImage, LogDriver } from "aws-cdk-lib/aws-ecs";
import * as iam from "aws-cdk-lib/aws-iam";
import { Construct } from "constructs";
import { allow, KEYS_VARY } from "../grants.ts";
import { type Handler, logGroup } from "../handler.ts";
import { excuse } from "../nag.ts";
import type { Storage } from "../storage.ts";
import { JOB_TIME_LIMIT, type JobService, trainerImage, trainerRole } from "./job.ts";

/** One GPU, four processors and 16 GiB each. A second kind makes a spot instance easier to find. */
const GPU_INSTANCES = ["g4dn.xlarge", "g5.xlarge"];
const PROCESSORS = 4;
/** The host keeps some of the instance's memory. */
const GPU_JOB_MEMORY = Size.gibibytes(14);
const CPU_JOB_MEMORY = Size.gibibytes(8);
/** Parts of array jobs that run at once. */
const CPU_JOBS = 16;
/** The image holds CUDA, which leaves too little of the default disk. */
const DISK = Size.gibibytes(80);
const ATTEMPTS = 3;
/** A job that cannot be scheduled would otherwise wait for ever. */
const LONGEST_WAIT = Duration.hours(1);

/** Where one kind of job goes. `variables` starts the names of the variables that say so. */
type Lane = { variables: string; queue: batch.JobQueue; definition: batch.EcsJobDefinition };

/** Spot GPU instances for the network and Fargate for studies. Both exist only while a job runs. */
export class BatchJobs extends Construct implements JobService {
  private readonly lanes: Lane[];

  constructor(scope: Construct, id: string, storage: Storage, maxJobs: number) {
    super(scope, id);
    const vpc = this.createNetwork();
    const container = {
      image: ContainerImage.fromDockerImageAsset(trainerImage(this)),
      cpu: PROCESSORS,
      jobRole: trainerRole(this, "ecs-tasks", storage),
      executionRole: new iam.Role(this, "StartRole", {
        assumedBy: new iam.ServicePrincipal("ecs-tasks.amazonaws.com"),
      }),
      environment: { ...storage.environment, AWS_REGION: Aws.REGION },
      logging: LogDriver.awsLogs({ streamPrefix: "trainer", logGroup: logGroup(this, "Log") }),
    };
    excuse(container.jobRole, { IAM5: KEYS_VARY });
    excuse(container.executionRole, {
      IAM5: "ecr:GetAuthorizationToken takes no resource, and Batch names a log stream for each job.",
    });

    const gpu = this.createLane(
      "Gpu",
      this.createGpuInstances(vpc, maxJobs),
      new batch.EcsEc2ContainerDefinition(this, "GpuContainer", { ...container, memory: GPU_JOB_MEMORY, gpu: 1 }),
    );
    const cpu = this.createLane(
      "Cpu",
      new batch.FargateComputeEnvironment(this, "Fargate", { vpc, maxvCpus: CPU_JOBS * PROCESSORS }),
      new batch.EcsFargateContainerDefinition(this, "CpuContainer", {
        ...container,
        memory: CPU_JOB_MEMORY,
        ephemeralStorageSize: DISK,
        assignPublicIp: true,
      }),
    );
    this.lanes = [
      { variables: "BATCH", ...gpu },
      { variables: "BATCH_CPU", ...cpu },
    ];
  }

  connect({ role, function: launcher }: Handler): void {
    for (const { variables, queue, definition } of this.lanes) {
      launcher.addEnvironment(`${variables}_JOB_QUEUE`, queue.jobQueueArn);
      launcher.addEnvironment(`${variables}_JOB_DEFINITION`, definition.jobDefinitionArn);
      allow(role, ["batch:SubmitJob"], [queue.jobQueueArn, definition.jobDefinitionArn]);
    }
    allow(role, ["batch:SubmitJob"], [Stack.of(this).formatArn({ service: "batch", resource: "job/*" })]);
    allow(role, ["batch:ListJobs"], ["*"]);
  }

  private createLane(
    id: string,
    computeEnvironment: batch.IComputeEnvironment,
    container: batch.IEcsContainerDefinition,
  ): Omit<Lane, "variables"> {
    const reasons = Object.values(batch.JobStateTimeLimitActionsReason);
    return {
      queue: new batch.JobQueue(this, `${id}Queue`, {
        computeEnvironments: [{ order: 1, computeEnvironment }],
        jobStateTimeLimitActions: reasons.map((reason) => ({ reason, maxTime: LONGEST_WAIT })),
      }),
      definition: new batch.EcsJobDefinition(this, `${id}Definition`, {
        container,
        timeout: JOB_TIME_LIMIT,
        retryAttempts: ATTEMPTS,
        // Batch retries whatever matches no rule, and only a lost instance is worth another attempt.
        retryStrategies: [
          batch.RetryStrategy.of(batch.Action.RETRY, batch.Reason.SPOT_INSTANCE_RECLAIMED),
          batch.RetryStrategy.of(batch.Action.EXIT, batch.Reason.custom({ onReason: "*" })),
        ],
      }),
    };
  }

  /** Public subnets, because a NAT gateway or interface endpoints are billed by the hour. No rule lets anything in. */
  private createNetwork(): ec2.Vpc {
    const vpc = new ec2.Vpc(this, "Network", {
      maxAzs: 2,
      natGateways: 0,
      subnetConfiguration: [{ name: "Public", subnetType: ec2.SubnetType.PUBLIC }],
      gatewayEndpoints: {
        S3: { service: ec2.GatewayVpcEndpointAwsService.S3 },
        DynamoDb: { service: ec2.GatewayVpcEndpointAwsService.DYNAMODB },
      },
    });
    vpc.addFlowLog("Flows", { destination: ec2.FlowLogDestination.toCloudWatchLogs(logGroup(this, "FlowLog")) });
    return vpc;
  }

  private createGpuInstances(vpc: ec2.Vpc, maxJobs: number): batch.ManagedEc2EcsComputeEnvironment {
    const volume = ec2.BlockDeviceVolume.ebs(DISK.toGibibytes(), {
      encrypted: true,
      volumeType: ec2.EbsDeviceVolumeType.GP3,
    });
    const instances = new batch.ManagedEc2EcsComputeEnvironment(this, "Instances", {
      vpc,
      spot: true,
      allocationStrategy: batch.AllocationStrategy.SPOT_PRICE_CAPACITY_OPTIMIZED,
      instanceTypes: GPU_INSTANCES.map((type) => new ec2.InstanceType(type)),
      useOptimalInstanceClasses: false,
      images: [{ imageType: batch.EcsMachineImageType.ECS_AL2023_NVIDIA }],
      minvCpus: 0,
      maxvCpus: maxJobs * PROCESSORS,
      launchTemplate: new ec2.LaunchTemplate(this, "Template", {
        requireImdsv2: true,
        blockDevices: [{ deviceName: "/dev/xvda", volume }],
      }),
    });
    excuse(instances, { IAM4: "An instance joins Batch's cluster through the policy that AWS keeps for ECS hosts." });
    return instances;
  }
}
