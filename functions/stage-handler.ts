import { BatchProcessor, EventType, processPartialResponse } from "@aws-lambda-powertools/batch";
import { Logger } from "@aws-lambda-powertools/logger";
import { injectLambdaContext } from "@aws-lambda-powertools/logger/middleware";
import middy from "@middy/core";
import type { Context, SQSBatchResponse, SQSEvent, SQSRecord } from "aws-lambda";
import { z } from "zod";
import { MAX_DELIVERIES, type StageName } from "../shared/pipeline/routes.ts";
import { deliver, type Runtime, type Stage } from "../shared/pipeline/stage.ts";
import { awsPlatform } from "../shared/platform/aws/platform.ts";
import { eventOf, retrySoon } from "../shared/platform/aws/sqs.ts";
import type { JobRunner } from "../shared/platform/ports.ts";

export type StageHandler = (event: SQSEvent, context: Context) => Promise<SQSBatchResponse>;

const environment = z.object({
  QUEUE_URL: z.url(),
  TRAINER: z.enum(["cpu", "batch", "sagemaker"]),
  MAX_JOBS: z.coerce.number().int().min(1),
});

/** Makes a stage into the handler of its queue. A record that fails is retried alone. */
export function stageHandler<Name extends StageName>(stage: Stage<Name>, jobs: JobRunner | null = null): StageHandler {
  const { QUEUE_URL, TRAINER, MAX_JOBS } = environment.parse(process.env);
  const logger = new Logger({ serviceName: `earlymark-${stage.name}` });
  const processor = new BatchProcessor(EventType.SQS);
  const runtime: Runtime = {
    platform: { ...awsPlatform(process.env), jobs },
    settings: { network: TRAINER === "cpu" ? "never" : "always", maxJobs: MAX_JOBS },
    progress: (message) => logger.debug(message),
  };

  async function handleRecord(record: SQSRecord): Promise<void> {
    const deliveries = Number(record.attributes.ApproximateReceiveCount);
    try {
      await deliver(stage, { id: record.messageId, event: eventOf(record), deliveries }, runtime);
    } catch (error) {
      logger.error("A message failed", { messageId: record.messageId, deliveries, error });
      await retrySoon(QUEUE_URL, record, MAX_DELIVERIES);
      throw error;
    }
  }

  return middy<SQSEvent, SQSBatchResponse>()
    .use(injectLambdaContext(logger))
    .handler((event, context) =>
      processPartialResponse(event, handleRecord, processor, {
        context,
        processInParallel: false,
        throwOnFullBatchFailure: false,
      }),
    );
}
