import { randomUUID } from "node:crypto";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { CreateTableCommand, DynamoDBClient, waitUntilTableExists } from "@aws-sdk/client-dynamodb";
import { S3 } from "@aws-sdk/client-s3";
import { SQS } from "@aws-sdk/client-sqs";
import { awsPlatform } from "../../shared/platform/aws/platform.ts";
import { close, listen, startEmulators } from "./emulators.ts";

const REGION = "us-east-1";
const ACCOUNT = "000000000000";
const NAMES = {
  UPLOADS_BUCKET: "uploads",
  DATA_BUCKET: "data",
  RESULTS_BUCKET: "results",
  TABLE_NAME: "earlymark",
  EVENT_BUS_NAME: "earlymark",
};

const queueArn = (name) => `arn:aws:sqs:${REGION}:${ACCOUNT}:${name}`;

async function createTable() {
  const client = new DynamoDBClient();
  const TableName = NAMES.TABLE_NAME;
  await client.send(
    new CreateTableCommand({
      TableName,
      BillingMode: "PAY_PER_REQUEST",
      AttributeDefinitions: ["pk", "sk"].map((AttributeName) => ({ AttributeName, AttributeType: "S" })),
      KeySchema: [
        { AttributeName: "pk", KeyType: "HASH" },
        { AttributeName: "sk", KeyType: "RANGE" },
      ],
    }),
  );
  await waitUntilTableExists({ client, minDelay: 0.01, maxDelay: 0.1, maxWaitTime: 30 }, { TableName });
}

function putEventsServer(route) {
  return createServer(async (request, response) => {
    const { Entries } = await json(request);
    response.setHeader("content-type", "application/x-amz-json-1.1");
    if (Entries.length < 1 || Entries.length > 10) {
      response.writeHead(400).end(JSON.stringify({ __type: "ValidationException", message: "1 to 10 entries" }));
      return;
    }
    const results = [];
    for (const { EventBusName, Source, DetailType, Detail } of Entries) {
      // EventBridge accepts an event that no rule matches, even one for a bus that does not exist.
      const matches = EventBusName === NAMES.EVENT_BUS_NAME && Source === "earlymark";
      if (matches) await route(Source, DetailType, JSON.parse(Detail));
      results.push({ EventId: randomUUID() });
    }
    response.end(JSON.stringify({ FailedEntryCount: 0, Entries: results }));
  });
}

/**
 * S3, SQS, DynamoDB and EventBridge on loopback. `env` is also set on process.env until `stop`, so handlers imported
 * afterwards find them.
 */
export async function startAws(subscriptions) {
  const { fauxqsUrl, dynamoUrl, stop } = await startEmulators();
  const eventBridge = putEventsServer(route);
  const env = {
    ...NAMES,
    AWS_REGION: REGION,
    AWS_EC2_METADATA_DISABLED: "true",
    AWS_ACCESS_KEY_ID: "test",
    AWS_SECRET_ACCESS_KEY: "test",
    AWS_ENDPOINT_URL_S3: fauxqsUrl,
    AWS_ENDPOINT_URL_SQS: fauxqsUrl,
    AWS_ENDPOINT_URL_DYNAMODB: dynamoUrl,
    AWS_ENDPOINT_URL_EVENTBRIDGE: await listen(eventBridge),
  };
  const earlierEnv = { ...process.env };
  Object.assign(process.env, env);

  const platform = awsPlatform(env);
  const s3 = new S3();
  const sqs = new SQS({ useQueueUrlAsEndpoint: false });
  const urls = new Map();
  const createQueue = async (QueueName, Attributes) =>
    urls.set(queueArn(QueueName), (await sqs.createQueue({ QueueName, Attributes })).QueueUrl);

  await createTable();
  for (const Bucket of [NAMES.UPLOADS_BUCKET, NAMES.DATA_BUCKET, NAMES.RESULTS_BUCKET])
    await s3.createBucket({ Bucket });
  for (const { stage, delaySeconds, maxDeliveries } of subscriptions) {
    await createQueue(`${stage}-dead`, {});
    await createQueue(stage, {
      DelaySeconds: String(delaySeconds),
      VisibilityTimeout: "5400",
      RedrivePolicy: JSON.stringify({ deadLetterTargetArn: queueArn(`${stage}-dead`), maxReceiveCount: maxDeliveries }),
    });
  }

  async function route(source, type, detail) {
    const envelope = { version: "0", id: randomUUID(), account: ACCOUNT, region: REGION, resources: [] };
    const MessageBody = JSON.stringify({ ...envelope, time: new Date(), source, "detail-type": type, detail });
    for (const { stage, on } of subscriptions) {
      if (on.includes(type)) await sqs.sendMessage({ QueueUrl: urls.get(queueArn(stage)), MessageBody });
    }
  }

  async function receive(queue) {
    const { Messages = [] } = await sqs.receiveMessage({
      QueueUrl: urls.get(queueArn(queue)),
      MaxNumberOfMessages: 10,
      MessageSystemAttributeNames: ["All"],
    });
    return Messages.map((message) => ({
      messageId: message.MessageId,
      receiptHandle: message.ReceiptHandle,
      body: message.Body,
      md5OfBody: message.MD5OfBody,
      attributes: message.Attributes,
      messageAttributes: {},
      eventSource: "aws:sqs",
      eventSourceARN: queueArn(queue),
      awsRegion: REGION,
    }));
  }

  const receiptOf = (record) => ({ QueueUrl: urls.get(record.eventSourceARN), ReceiptHandle: record.receiptHandle });

  return {
    env,
    platform,
    /** Up to ten of a stage's due messages, as Lambda would pass them in `Records`. */
    receive,
    receiveDead: (stage) => receive(`${stage}-dead`),
    acknowledge: (record) => sqs.deleteMessage(receiptOf(record)),
    /** As if the record's visibility timeout had run out. */
    release: (record) => sqs.changeMessageVisibility({ ...receiptOf(record), VisibilityTimeout: 0 }),

    /** Sends S3's event for a stored object to the stages that subscribe to "Object Created". */
    async objectCreated(key, bucket = NAMES.UPLOADS_BUCKET) {
      const { ContentLength, ETag } = await s3.headObject({ Bucket: bucket, Key: key });
      const object = { key, size: ContentLength, etag: ETag.replaceAll('"', "") };
      await route("aws.s3", "Object Created", { version: "0", bucket: { name: bucket }, object, reason: "PutObject" });
    },

    async stop() {
      await Promise.all([stop(), close(eventBridge)]);
      for (const name of Object.keys(env)) {
        if (name in earlierEnv) process.env[name] = earlierEnv[name];
        else delete process.env[name];
      }
    },
  };
}
