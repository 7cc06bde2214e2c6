import { randomUUID } from "node:crypto";
import {
  type AttributeValue,
  BatchWriteItemCommand,
  type DynamoDBClient,
  GetItemCommand,
  PutItemCommand,
  type PutItemInput,
  QueryCommand,
  type QueryInput,
  type WriteRequest,
} from "@aws-sdk/client-dynamodb";
import { ConflictError, type Row, type RowKey, type RowRange, type Table } from "../ports.ts";
import { isNamed, sendInBatches } from "./requests.ts";

const BATCH_WRITE_LIMIT = 25;

type Item = Record<string, AttributeValue>;

/** The table's keys are the strings `pk` and `sk`. Values are JSON text, which DynamoDB's number range cannot refuse. */
export function dynamoTable(client: DynamoDBClient, TableName: string): Table {
  async function writeAll<Key extends RowKey>(rows: Key[], requestOf: (row: Key) => WriteRequest): Promise<void> {
    // One repeated key makes DynamoDB refuse the whole batch.
    const lastOfEach = new Map(rows.map((row) => [JSON.stringify([row.partition, row.sort]), row]));
    await sendInBatches("DynamoDB", Array.from(lastOfEach.values(), requestOf), BATCH_WRITE_LIMIT, async (batch) => {
      const { UnprocessedItems } = await client.send(
        new BatchWriteItemCommand({ RequestItems: { [TableName]: batch } }),
      );
      return UnprocessedItems?.[TableName] ?? [];
    });
  }

  return {
    async get<Value>(key: RowKey) {
      const { Item } = await client.send(new GetItemCommand({ TableName, Key: keyOf(key), ConsistentRead: true }));
      return Item && rowOf<Value>(Item);
    },

    async put(key, value, expected) {
      const Item = itemOf(key, value);
      try {
        await client.send(new PutItemCommand({ TableName, Item, ...conditionOf(expected, Item.version!) }));
      } catch (error) {
        if (!isNamed(error, "ConditionalCheckFailedException")) throw error;
        throw new ConflictError("Another writer changed the row first.");
      }
    },

    putMany: (rows) => writeAll(rows, (row) => ({ PutRequest: { Item: itemOf(row, row.value) } })),
    deleteMany: (keys) => writeAll(keys, (key) => ({ DeleteRequest: { Key: keyOf(key) } })),

    async query<Value>(partition: string, range: RowRange = {}) {
      const rows: Row<Value>[] = [];
      const bounds = boundsOf(partition, range);
      if (!bounds) return rows;
      const { limit = Number.POSITIVE_INFINITY, descending } = range;
      const input: QueryInput = { TableName, ConsistentRead: true, ScanIndexForward: !descending, ...bounds };
      while (rows.length < limit) {
        const Limit = Number.isFinite(limit) ? limit - rows.length : undefined;
        const page = await client.send(new QueryCommand({ ...input, Limit }));
        for (const item of page.Items ?? []) rows.push(rowOf(item));
        if (!page.LastEvaluatedKey) break;
        input.ExclusiveStartKey = page.LastEvaluatedKey;
      }
      return rows;
    },
  };
}

function keyOf({ partition, sort }: RowKey): Item {
  return { pk: { S: partition }, sk: { S: sort } };
}

function itemOf(key: RowKey, value: unknown): Item {
  return { ...keyOf(key), version: { S: randomUUID() }, value: { S: JSON.stringify(value) } };
}

function rowOf<Value>({ pk, sk, version, value }: Item): Row<Value> {
  return { partition: pk!.S!, sort: sk!.S!, version: version!.S!, value: JSON.parse(value!.S!) };
}

function conditionOf(expected: string | null | undefined, own: AttributeValue): Partial<PutItemInput> {
  if (expected === undefined) return {};
  const asExpected = expected === null ? "attribute_not_exists(pk)" : "#version = :expected";
  // The SDK resends a write whose answer was lost, and that write must not conflict with itself.
  const alreadyWritten = "#version = :own";
  return {
    ConditionExpression: `${asExpected} OR ${alreadyWritten}`,
    ExpressionAttributeNames: { "#version": "version" },
    ExpressionAttributeValues: { ":own": own, ...(expected !== null && { ":expected": { S: expected } }) },
  };
}

/** Undefined when `after` lies beyond every key with the prefix. DynamoDB refuses a start key outside the range. */
function boundsOf(partition: string, { prefix = "", after, descending = false }: RowRange) {
  const startsInside = after?.startsWith(prefix) && after !== "";
  if (after !== undefined && !startsInside) {
    const liesAbove = Buffer.compare(Buffer.from(after), Buffer.from(prefix)) > 0;
    if (liesAbove !== descending) return undefined;
  }
  return {
    KeyConditionExpression: prefix ? "pk = :pk AND begins_with(sk, :prefix)" : "pk = :pk",
    ExpressionAttributeValues: { ":pk": { S: partition }, ...(prefix && { ":prefix": { S: prefix } }) },
    ExclusiveStartKey: startsInside ? keyOf({ partition, sort: after! }) : undefined,
  } satisfies Partial<QueryInput>;
}
