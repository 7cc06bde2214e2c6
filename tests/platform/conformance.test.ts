import { randomBytes, randomUUID } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { eventOf } from "../../shared/platform/aws/sqs.ts";
import { openEmbedded } from "../../shared/platform/embedded/platform.ts";
import { ConflictError, type ObjectStore, type Table } from "../../shared/platform/ports.ts";
import { startAws } from "../helpers/aws.ts";
import { scratch } from "../helpers/scratch.ts";
import { bytes, SUBSCRIPTIONS, textOf, uploadRequest } from "./helpers.ts";

const sides = {
  async embedded() {
    const platform = openEmbedded(scratch(), { subscriptions: SUBSCRIPTIONS, origin: "http://127.0.0.1" });
    async function drain() {
      const delivered = [];
      for (let delivery = platform.queue.claim(); delivery; delivery = platform.queue.claim()) {
        delivered.push({ stage: delivery.stage, ...delivery.event });
        platform.queue.acknowledge(delivery);
      }
      return delivered;
    }
    return { platform, drain, send: platform.receiveUpload, stop: platform.close };
  },

  async aws() {
    const aws = await startAws(SUBSCRIPTIONS);
    async function drain() {
      const delivered = [];
      for (const { stage } of SUBSCRIPTIONS) {
        for (let records = await aws.receive(stage); records.length > 0; records = await aws.receive(stage)) {
          delivered.push(...records.map((record) => ({ stage, ...eventOf(record) })));
          await Promise.all(records.map(aws.acknowledge));
        }
      }
      return delivered;
    }
    return { platform: aws.platform, drain, send: fetch, stop: aws.stop };
  },
};

async function expectOneWinner(writes) {
  const outcomes = await Promise.allSettled(writes);
  const losers = outcomes.filter((outcome) => outcome.reason instanceof ConflictError);
  expect(losers).toHaveLength(writes.length - 1);
  return outcomes.findIndex((outcome) => outcome.status === "fulfilled");
}

describe.each(Object.keys(sides))("%s", (name) => {
  let side: Awaited<ReturnType<typeof sides.aws | typeof sides.embedded>>;
  let store: ObjectStore;
  let table: Table;
  beforeAll(async () => {
    side = await sides[name]();
    ({ data: store, table } = side.platform);
  });
  afterAll(() => side.stop());

  describe("object store", () => {
    test.each(["plain.csv", "a b+c%20&d=é 学#?.csv", "__proto__", "back\\slash"])("keeps the key %s", async (file) => {
      const folder = randomUUID();
      const key = `${folder}/${file}`;
      await store.put(key, bytes("marks"));

      expect(await store.get(key)).toEqual(bytes("marks"));
      const info = await store.head(key);
      expect(info).toMatchObject({ key, size: 5 });
      expect(new Date(info.receivedAt).toISOString()).toBe(info.receivedAt);
      expect(await store.list(`${folder}/`)).toEqual([info]);
    });

    test("tells an empty object from a missing one", async () => {
      await store.put("empty/file", bytes(""));

      expect(await store.get("empty/file")).toHaveLength(0);
      for (const key of ["absent", "empty", "empty/file/below"]) {
        expect(await store.get(key)).toBeUndefined();
        expect(await store.head(key)).toBeUndefined();
        await expect(store.localPath(key, scratch())).rejects.toThrow("no object");
        await store.delete(key);
      }
      expect(await store.list("empty/")).toHaveLength(1);
    });

    test("keeps the three stores apart", async () => {
      await side.platform.results.put("apart", bytes("x"));
      expect([await store.head("apart"), await side.platform.uploads.head("apart")]).toEqual([undefined, undefined]);
    });

    test("never repeats an etag for other content of the same size", async () => {
      const etags = new Set();
      for (let count = 10; count < 40; count++) {
        await store.put("rewritten", bytes(String(count)));
        etags.add((await store.head("rewritten")).etag);
      }
      expect(etags.size).toBe(30);
    });

    test("lets one of several racing writers create, and one replace", async () => {
      const race = (round, expected) => [0, 1, 2, 3].map((n) => store.put("raced", bytes(`${round}${n}`), expected));

      const creator = await expectOneWinner(race("a", null));
      expect(await textOf(store, "raced")).toBe(`a${creator}`);
      const { etag } = await store.head("raced");
      const replacer = await expectOneWinner(race("b", etag));
      expect(await textOf(store, "raced")).toBe(`b${replacer}`);
    });

    test("does not bring a deleted object back on its old etag", async () => {
      await store.put("erased/file", bytes("x"));
      const { etag } = await store.head("erased/file");
      await store.delete("erased/file");

      await expect(store.put("erased/file", bytes("y"), etag)).rejects.toThrow(ConflictError);
      expect(await store.list("erased")).toEqual([]);
    });

    test("lists by any prefix, in key order", async () => {
      for (const key of ["l/b/2", "l/bb", "l/a", "l/b/1", "l/b.x", "lx"]) await store.put(key, bytes("x"));
      const keys = async (prefix) => (await store.list(prefix)).map((object) => object.key);

      expect(await keys("l/")).toEqual(["l/a", "l/b.x", "l/b/1", "l/b/2", "l/bb"]);
      expect(await keys("l/b")).toEqual(["l/b.x", "l/b/1", "l/b/2", "l/bb"]);
      expect(await keys("l/b/")).toEqual(["l/b/1", "l/b/2"]);
      expect(await keys("l/none/")).toEqual([]);
    });

    test("purges by any prefix, and nothing beside it", async () => {
      for (const key of ["p/a/1", "p/a/b/2 & <3>", "p/ab", "p/b"]) await store.put(key, bytes("x"));
      const keys = async () => (await store.list("p/")).map((object) => object.key);

      await store.purge("p/a/");
      expect(await keys()).toEqual(["p/ab", "p/b"]);
      await store.purge("p/ab");
      await store.purge("p/none");
      await store.purge("p/", { keepCurrent: true });
      expect(await keys()).toEqual(["p/b"]);
    });

    test.each([0, 1000, 9_000_000])("carries a file of %i bytes in and out, with its ending", async (size) => {
      const content = randomBytes(size);
      const source = join(scratch(), "source");
      writeFileSync(source, content);
      await store.putFile("files/clicks.csv.gz", source);
      writeFileSync(source, "changed afterwards");

      const path = await store.localPath("files/clicks.csv.gz", scratch());
      expect(path).toMatch(/clicks\.csv\.gz$/);
      expect(readFileSync(path).equals(content)).toBe(true);
    });

    test.each(["id,mark\r\n--1,50\r\n", ""])("stores %j when it is posted to an upload target", async (content) => {
      const { uploads } = side.platform;
      const target = await uploads.uploadTarget("north/Fall 2025/é.csv", content.length);

      expect((await side.send(uploadRequest(target, content))).status).toBe(204);
      expect(await uploads.get("north/Fall 2025/é.csv")).toEqual(bytes(content));
    });
  });

  describe("table", () => {
    const newKey = () => ({ partition: randomUUID(), sort: "row" });

    test("returns any JSON value as it was written, under a new version each time", async () => {
      const key = newKey();
      const versions = [];
      expect(await table.get(key)).toBeUndefined();
      for (const value of [null, null, "", 1e-300, [false], JSON.parse('{"__proto__":{"a":"\\u0000😀"}}')]) {
        await table.put(key, value);
        const row = await table.get(key);
        expect(JSON.stringify(row.value)).toBe(JSON.stringify(value));
        expect(row).toMatchObject(key);
        versions.push(row.version);
      }
      expect(new Set(versions).size).toBe(versions.length);
    });

    test("lets one of several racing writers create, and one replace", async () => {
      const key = newKey();
      const race = (expected) => [0, 1, 2, 3].map((n) => table.put(key, n, expected));

      const creator = await expectOneWinner(race(null));
      const created = await table.get(key);
      expect(created.value).toBe(creator);
      const replacer = await expectOneWinner(race(created.version));
      expect((await table.get(key)).value).toBe(replacer);
    });

    test("does not take an old version after the row was deleted, or deleted and made again", async () => {
      const key = newKey();
      await table.put(key, 1);
      const { version } = await table.get(key);

      await table.deleteMany([key, key, newKey()]);
      await expect(table.put(key, 2, version)).rejects.toThrow(ConflictError);
      await table.putMany([{ ...key, value: 1 }]);
      await expect(table.put(key, 2, version)).rejects.toThrow(ConflictError);
    });

    test("writes and deletes many rows, and the last of a repeated key wins", async () => {
      const { partition } = newKey();
      const rows = Array.from({ length: 130 }, (_, n) => ({ partition, sort: String(100 + (n % 120)), value: n }));
      await table.putMany([...rows, { partition, sort: "109", value: "last" }]);
      await table.putMany([]);

      const values = (await table.query(partition)).map((row) => row.value);
      expect(values).toHaveLength(120);
      expect(values.slice(8, 11)).toEqual([128, "last", 10]);
      await table.deleteMany(rows);
      await table.deleteMany([]);
      expect(await table.query(partition)).toEqual([]);
    });

    test("reads past a page of 1 MB, and refuses a row over 400 KB", async () => {
      const { partition } = newKey();
      await table.putMany([..."abcdefg"].map((sort) => ({ partition, sort, value: "x".repeat(400_000) })));

      expect(await table.query(partition)).toHaveLength(7);
      expect(await table.query(partition, { limit: 5 })).toHaveLength(5);
      await expect(table.put(newKey(), "x".repeat(410_000))).rejects.toThrow(/size/);
    });

    test("answers any range as filtering and sorting by bytes would", async () => {
      const { partition } = newKey();
      const letters = ["a", "B", "%", "é", "\uff5e", "😀"];
      const sorts = letters.flatMap((first) => [first, ...letters.map((second) => first + second)]);
      await table.putMany(sorts.map((sort) => ({ partition, sort, value: 0 })));
      const word = fc.string({ unit: fc.constantFrom(...letters), maxLength: 2 });
      const ranges = fc.record(
        { prefix: word, after: word, limit: fc.nat(9), descending: fc.boolean() },
        { requiredKeys: [] },
      );

      const property = fc.asyncProperty(ranges, async (range) => {
        const order = (a, b) => Buffer.compare(Buffer.from(a), Buffer.from(b)) * (range.descending ? -1 : 1);
        const expected = sorts
          .filter((sort) => sort.startsWith(range.prefix ?? ""))
          .filter((sort) => range.after === undefined || order(sort, range.after) > 0)
          .sort(order)
          .slice(0, range.limit);
        expect((await table.query(partition, range)).map((row) => row.sort)).toEqual(expected);
      });
      await fc.assert(property, { seed: 1, numRuns: 200 });
    });
  });

  describe("event bus", () => {
    test("delivers each event to every stage that subscribes, and to no other", async () => {
      const uploads = Array.from({ length: 23 }, (_, n) => ({ type: "uploaded", detail: { n, name: ["é"] } }));
      const built = { type: "built", detail: {} };
      await side.platform.bus.publish([...uploads, built, { type: "unheard", detail: {} }]);
      await side.platform.bus.publish([]);

      const expected = [
        ...uploads.map((event) => ({ stage: "ingest", ...event })),
        ...[...uploads, built].map((event) => ({ stage: "plan", ...event })),
      ];
      const delivered = await side.drain();
      expect(delivered).toHaveLength(expected.length);
      expect(delivered).toEqual(expect.arrayContaining(expected));
    });

    test("holds back the messages of a stage with a delay", async () => {
      await side.platform.bus.publish([{ type: "touched", detail: {} }]);
      expect(await side.drain()).toEqual([]);
    });
  });
});
