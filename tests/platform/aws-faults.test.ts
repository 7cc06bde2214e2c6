import { BatchWriteItemCommand, DynamoDBClient, GetItemCommand, QueryCommand } from "@aws-sdk/client-dynamodb";
import { EventBridgeClient, PutEventsCommand } from "@aws-sdk/client-eventbridge";
import {
  DeleteObjectsCommand,
  GetObjectCommand,
  ListObjectsV2Command,
  ListObjectVersionsCommand,
  PutObjectCommand,
  S3Client,
} from "@aws-sdk/client-s3";
import { mockClient } from "aws-sdk-client-mock";
import { build } from "esbuild";
import { afterAll, describe, expect, onTestFinished, test } from "vitest";
import { InputError } from "../../shared/domain/errors.ts";
import { dynamoTable } from "../../shared/platform/aws/dynamodb.ts";
import { awsPlatform } from "../../shared/platform/aws/platform.ts";
import { s3ObjectStore } from "../../shared/platform/aws/s3.ts";
import { eventOf } from "../../shared/platform/aws/sqs.ts";
import { ConflictError } from "../../shared/platform/ports.ts";
import { startAws } from "../helpers/aws.ts";
import { awsError, bytes, textOf } from "./helpers.ts";

const aws = await startAws([{ stage: "ingest", on: ["Object Created"], delaySeconds: 0, maxDeliveries: 2 }]);
afterAll(aws.stop);
const { uploads, table, bus } = aws.platform;

function mock(Client) {
  const mocked = mockClient(Client);
  onTestFinished(() => mocked.restore());
  return mocked;
}

const inputs = (mocked, Command) => mocked.commandCalls(Command).map((call) => call.args[0].input);

/** Makes the next request fail on the wire, before or after it has taken effect, so that the SDK resends it. */
function failNextRequest(client, when, error) {
  let failed = false;
  const fault = (next) => async (request) => {
    if (failed) return next(request);
    failed = true;
    if (when === "after") await next(request);
    throw error;
  };
  client.middlewareStack.add(fault, { step: "deserialize", priority: "high" });
}

describe("S3", () => {
  test("retries a conditional write that met a race, and takes a missing object for a conflict", async () => {
    const s3 = mock(S3Client);
    const race = awsError("ConditionalRequestConflict");
    s3.on(PutObjectCommand).rejectsOnce(race).rejectsOnce(race).resolvesOnce({}).rejects(awsError("NoSuchKey"));

    await uploads.put("a", bytes("x"), '"etag"');
    expect(inputs(s3, PutObjectCommand).map((input) => input.IfMatch)).toEqual(['"etag"', '"etag"', '"etag"']);
    await expect(uploads.put("a", bytes("x"), '"etag"')).rejects.toThrow(ConflictError);
  });

  test("purges every page of versions and delete markers, the latest last, and retries a key that failed", async () => {
    const s3 = mock(S3Client);
    const version = (VersionId, IsLatest = false) => ({ Key: "a/1", VersionId, IsLatest });
    const next = { IsTruncated: true, NextKeyMarker: "a/1", NextVersionIdMarker: "v2" };
    s3.on(ListObjectVersionsCommand)
      .resolvesOnce({ DeleteMarkers: [version("v3", true)], Versions: [version("v2")], ...next })
      .resolvesOnce({ Versions: [version("v1")] });
    s3.on(DeleteObjectsCommand)
      .resolvesOnce({ Errors: [{ Key: "a/1", VersionId: "v1", Code: "InternalError" }] })
      .resolves({});

    await uploads.purge("a/");
    expect(inputs(s3, ListObjectVersionsCommand)[1]).toMatchObject({ KeyMarker: "a/1", VersionIdMarker: "v2" });
    const sent = inputs(s3, DeleteObjectsCommand).map(({ Delete }) => Delete.Objects.map((each) => each.VersionId));
    expect(sent).toEqual([["v2", "v1"], ["v1"], ["v3"]]);
  });

  test("keeps only what readers can see when told to keep the current versions", async () => {
    const s3 = mock(S3Client);
    const version = (Key, VersionId, IsLatest) => ({ Key, VersionId, IsLatest });
    s3.on(ListObjectVersionsCommand).resolves({
      Versions: [version("kept", "new", true), version("kept", "old", false), version("gone", "hidden", false)],
      DeleteMarkers: [version("gone", "marker", true)],
    });
    s3.on(DeleteObjectsCommand).resolves({});

    await uploads.purge("", { keepCurrent: true });
    const sent = inputs(s3, DeleteObjectsCommand).map(({ Delete }) => Delete.Objects.map((each) => each.VersionId));
    expect(sent).toEqual([["old", "hidden"], ["marker"]]);
  });

  test("fails a purge that S3 refuses for one key", async () => {
    const s3 = mock(S3Client);
    s3.on(ListObjectVersionsCommand).resolves({ Versions: [{ Key: "a/1", VersionId: "v1" }] });
    s3.on(DeleteObjectsCommand).resolves({ Errors: [{ Key: "a/1", VersionId: "v1", Code: "AccessDenied" }] });
    await expect(uploads.purge("a/")).rejects.toThrow("AccessDenied");
  });

  test("tells its own resent write from another writer's, even of the same bytes", async () => {
    const client = new S3Client();
    const store = s3ObjectStore(client, aws.env.DATA_BUCKET);

    failNextRequest(client, "after", awsError("TimeoutError"));
    await store.put("resent", bytes("x"), null);
    expect(await textOf(store, "resent")).toBe("x");
    failNextRequest(client, "before", awsError("TimeoutError"));
    await expect(store.put("resent", bytes("x"), null)).rejects.toThrow(ConflictError);
  });

  test("does not take a refusal for absence", async () => {
    mock(S3Client).on(GetObjectCommand).rejects(awsError("AccessDenied"));
    await expect(uploads.get("a")).rejects.toThrow("AccessDenied");
  });

  test("lists across empty pages, leaving out the console's folder markers", async () => {
    const object = (Key) => ({ Key, Size: 1, ETag: '"e"', LastModified: new Date(0) });
    const pages = {
      first: { Contents: [object("a/"), object("a/1")], NextContinuationToken: "second" },
      second: { NextContinuationToken: "third" },
      third: { Contents: [object("a/2")] },
    };
    mock(S3Client)
      .on(ListObjectsV2Command)
      .callsFake((input) => pages[input.ContinuationToken ?? "first"]);

    expect((await uploads.list("a/")).map(({ key }) => key)).toEqual(["a/1", "a/2"]);
  });

  test("signs an upload for one key, one size and an hour", async () => {
    const { fields } = await uploads.uploadTarget("north/a.csv", 12);
    const policy = JSON.parse(atob(fields.Policy));

    expect(policy.conditions).toEqual(
      expect.arrayContaining([["content-length-range", 12, 12], { key: "north/a.csv" }]),
    );
    expect(Math.round((Date.parse(policy.expiration) - Date.now()) / 600_000)).toBe(6);
    await expect(uploads.uploadTarget(`north/\${filename}`, 12)).rejects.toThrow(InputError);
  });
});

describe("DynamoDB", () => {
  const rows = Array.from({ length: 60 }, (_, n) => ({ partition: "p", sort: String(n), value: n }));

  test("takes its own resent conditional write for a success", async () => {
    const client = new DynamoDBClient();
    const flaky = dynamoTable(client, aws.env.TABLE_NAME);
    const key = { partition: "resent", sort: "row" };

    failNextRequest(client, "after", awsError("TimeoutError"));
    await flaky.put(key, 1, null);
    const { version } = await table.get(key);
    failNextRequest(client, "after", awsError("TimeoutError"));
    await flaky.put(key, 2, version);
    expect((await table.get(key)).value).toBe(2);
  });

  test("does not take throttling for a conflict", async () => {
    mock(DynamoDBClient).onAnyCommand().rejects(awsError("ProvisionedThroughputExceededException"));
    await expect(table.put(rows[0], 1, null)).rejects.toThrow("ProvisionedThroughputExceededException");
  });

  test("resends unprocessed items, and only those", async () => {
    const written = [];
    mock(DynamoDBClient)
      .on(BatchWriteItemCommand)
      .callsFake(({ RequestItems: { earlymark } }) => {
        written.push(...earlymark.slice(0, 10).map((request) => Number(request.PutRequest.Item.value.S)));
        return { UnprocessedItems: { earlymark: earlymark.slice(10) } };
      });

    await table.putMany(rows);
    expect(written.sort((a, b) => a - b)).toEqual(rows.map((row) => row.value));
  });

  test("fails when items stay unprocessed", async () => {
    mock(DynamoDBClient)
      .on(BatchWriteItemCommand)
      .callsFake(({ RequestItems }) => ({ UnprocessedItems: RequestItems }));
    await expect(table.deleteMany(rows)).rejects.toThrow("undone after 8 attempts");
  });

  test("reads consistently, and past an empty page", async () => {
    const dynamo = mock(DynamoDBClient);
    const LastEvaluatedKey = { pk: { S: "p" }, sk: { S: "a" } };
    const item = { pk: { S: "p" }, sk: { S: "b" }, version: { S: "v" }, value: { S: "7" } };
    dynamo.on(QueryCommand, { ConsistentRead: true }).resolves({ Items: [], LastEvaluatedKey });
    dynamo.on(QueryCommand, { ConsistentRead: true, ExclusiveStartKey: LastEvaluatedKey }).resolves({ Items: [item] });
    dynamo.on(GetItemCommand, { ConsistentRead: true }).resolves({ Item: item });

    const row = { partition: "p", sort: "b", version: "v", value: 7 };
    expect(await table.query("p")).toEqual([row]);
    expect(await table.get(row)).toEqual(row);
  });
});

describe("EventBridge and SQS", () => {
  const events = ["a", "b", "c"].map((type) => ({ type, detail: {} }));

  test("throttled entries are sent again, and only those", async () => {
    const eventBridge = mock(EventBridgeClient);
    eventBridge
      .on(PutEventsCommand)
      .resolvesOnce({ Entries: [{ EventId: "1" }, { ErrorCode: "ThrottlingException" }, { EventId: "3" }] })
      .resolves({ Entries: [{ EventId: "2" }] });

    await bus.publish(events);
    const sent = inputs(eventBridge, PutEventsCommand).map(({ Entries }) => Entries.map((entry) => entry.DetailType));
    expect(sent).toEqual([["a", "b", "c"], ["b"]]);
  });

  test("a refused entry fails the call with its cause", async () => {
    mock(EventBridgeClient)
      .on(PutEventsCommand)
      .resolves({ Entries: [{ ErrorCode: "AccessDeniedException" }] });
    await expect(bus.publish(events)).rejects.toThrow("AccessDeniedException");
  });

  test("S3's event is read from its record, on each delivery and as a dead letter", async () => {
    await uploads.put("north/a b.csv", bytes("x"));
    await aws.objectCreated("north/a b.csv");
    const created = { type: "Object Created", detail: { object: { key: "north/a b.csv", size: 1 } } };

    for (const count of ["1", "2"]) {
      const [record] = await aws.receive("ingest");
      expect([eventOf(record), record.attributes.ApproximateReceiveCount]).toMatchObject([created, count]);
      await aws.release(record);
    }
    expect(await aws.receive("ingest")).toEqual([]);
    expect((await aws.receiveDead("ingest")).map(eventOf)).toMatchObject([created]);
  });

  test.each(["student 123", "null", '{"detail-type":"a"}'])("the body %s is refused without being quoted", (body) => {
    expect(() => eventOf({ messageId: "m", body })).toThrow(/^Message m is not an EventBridge event\.$/);
  });
});

test("a missing variable fails at once, by name", () => {
  expect(() => awsPlatform({ ...aws.env, TABLE_NAME: "" })).toThrow("TABLE_NAME");
});

test("a bundle of the platform holds no job client", async () => {
  const entryPoints = ["shared/platform/aws/platform.ts"];
  const { metafile } = await build({
    entryPoints,
    bundle: true,
    packages: "external",
    platform: "node",
    write: false,
    metafile: true,
  });
  const imports = Object.values(metafile.outputs).flatMap((output) => output.imports.map(({ path }) => path));

  expect(imports).toContain("@aws-sdk/client-s3");
  expect(imports.filter((path) => /batch|sagemaker/.test(path))).toEqual([]);
});
