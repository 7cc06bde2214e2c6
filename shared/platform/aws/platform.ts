import { DynamoDBClient } from "@aws-sdk/client-dynamodb";
import { EventBridgeClient } from "@aws-sdk/client-eventbridge";
import { S3Client } from "@aws-sdk/client-s3";
import type { Platform } from "../ports.ts";
import { dynamoTable } from "./dynamodb.ts";
import { type Environment, PLATFORM_VARIABLES, requireVariables } from "./environment.ts";
import { eventBridgeBus } from "./eventbridge.ts";
import { CLIENT_SETTINGS } from "./requests.ts";
import { s3ObjectStore } from "./s3.ts";

/**
 * `env` names the resources; the SDK finds region, credentials and endpoints in the process's own environment.
 * A function that handles jobs adds `awsJobRunner`, so that no other bundle carries its clients.
 */
export function awsPlatform(env: Environment): Platform {
  const names = requireVariables(env, PLATFORM_VARIABLES);
  const s3 = new S3Client(CLIENT_SETTINGS);
  return {
    uploads: s3ObjectStore(s3, names.UPLOADS_BUCKET),
    data: s3ObjectStore(s3, names.DATA_BUCKET),
    results: s3ObjectStore(s3, names.RESULTS_BUCKET),
    table: dynamoTable(new DynamoDBClient(CLIENT_SETTINGS), names.TABLE_NAME),
    bus: eventBridgeBus(new EventBridgeClient(CLIENT_SETTINGS), names.EVENT_BUS_NAME),
    jobs: null,
  };
}
