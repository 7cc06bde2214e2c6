import { Duration } from "aws-cdk-lib";
import * as events from "aws-cdk-lib/aws-events";
import { SqsQueue } from "aws-cdk-lib/aws-events-targets";
import { SqsEventSource } from "aws-cdk-lib/aws-lambda-event-sources";
import * as sqs from "aws-cdk-lib/aws-sqs";
import { Construct } from "constructs";
import { ROUTES, type subscriptions } from "../shared/pipeline/routes.ts";
import { Handler } from "./handler.ts";
import type { Settings } from "./settings.ts";
import type { Storage } from "./storage.ts";

const S3_EVENT = "Object Created";

/** Lambda's advice, which leaves it time to retry an invocation that was throttled. */
const TIMEOUTS_HIDDEN = 6;

const QUEUE_DEFAULTS = {
  // EventBridge cannot send to a queue under the AWS-managed KMS key.
  encryption: sqs.QueueEncryption.SQS_MANAGED,
  enforceSSL: true,
  retentionPeriod: Duration.days(14),
};

export type StageProps = {
  subscription: ReturnType<typeof subscriptions>[number];
  storage: Storage;
  settings: Settings;
};

/** One row of the routing table: rules, a queue, its dead-letter queue and the function that reads it. */
export class Stage extends Construct {
  readonly queue: sqs.Queue;
  readonly deadLetters: sqs.Queue;
  readonly handler: Handler;

  constructor(scope: Construct, id: string, { subscription, storage, settings }: StageProps) {
    super(scope, id);
    const { stage, on, delaySeconds, maxDeliveries } = subscription;
    const { timeoutSeconds, memoryMb } = ROUTES[stage];

    // The redrive command in docs/deployment.md finds a queue by its dead-letter queue's name.
    const queueName = `${settings.stackName}-${stage}`;
    this.deadLetters = new sqs.Queue(this, "DeadLetters", { ...QUEUE_DEFAULTS, queueName: `${queueName}-dead` });
    this.queue = new sqs.Queue(this, "Queue", {
      ...QUEUE_DEFAULTS,
      queueName,
      deliveryDelay: Duration.seconds(delaySeconds),
      visibilityTimeout: Duration.seconds(TIMEOUTS_HIDDEN * timeoutSeconds),
      deadLetterQueue: { queue: this.deadLetters, maxReceiveCount: maxDeliveries },
    });

    const targets = [new SqsQueue(this.queue, { deadLetterQueue: this.deadLetters })];
    const ours = on.filter((type) => type !== S3_EVENT);
    if (ours.length > 0) {
      const eventPattern = { source: ["earlymark"], detailType: ours };
      new events.Rule(this, "Rule", { eventBus: storage.bus, eventPattern, targets });
    }
    if (on.includes(S3_EVENT)) {
      // S3 sends to the default bus, which every other bucket in the account shares.
      const detail = { bucket: { name: [storage.uploads.bucketName] } };
      new events.Rule(this, "UploadRule", {
        eventPattern: { source: ["aws.s3"], detailType: [S3_EVENT], detail },
        targets,
      });
    }

    const environment = {
      QUEUE_URL: this.queue.queueUrl,
      TRAINER: settings.trainer,
      MAX_JOBS: String(settings.maxJobs),
    };
    this.handler = new Handler(this, "Handler", { name: stage, storage, timeoutSeconds, memoryMb, environment });
    this.handler.function.addEventSource(
      // The routing table's timeouts are for one message.
      new SqsEventSource(this.queue, {
        batchSize: 1,
        reportBatchItemFailures: true,
        maxConcurrency: settings.stageConcurrency,
      }),
    );
  }
}
