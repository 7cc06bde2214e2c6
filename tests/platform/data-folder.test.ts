import { mkdirSync, readdirSync, readFileSync, statSync, symlinkSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { expect, test } from "vitest";
import { InputError } from "../../shared/domain/errors.ts";
import { scratch } from "../helpers/scratch.ts";
import { bytes, embedded, eventually, inAnotherProcess, textOf } from "./helpers.ts";

test("the folder is private to its user", () => {
  expect(statSync(embedded(join(scratch(), "new")).folder).mode & 0o777).toBe(0o700);
});

test("a tmp folder that was there before keeps its files", async () => {
  const folder = scratch();
  mkdirSync(join(folder, "tmp", "drafts"), { recursive: true });
  await embedded(folder).data.put("a", bytes("x"));

  expect(readdirSync(join(folder, "tmp"))).toContain("drafts");
});

test("a newer format is refused by name", () => {
  const { folder, close } = embedded();
  close();
  using database = new DatabaseSync(join(folder, "store.sqlite"));
  database.exec("PRAGMA user_version = 99");

  expect(() => embedded(folder)).toThrow(/format 99/);
});

test.each(["../x", "a/../../x", "a/../b", "/x", "a//b", "./a", "a/", "", "a\0b"])(
  "the key %j is refused",
  async (key) => {
    const { data } = embedded();
    for (const use of [() => data.put(key, bytes("x")), () => data.get(key), () => data.delete(key)]) {
      await expect(use()).rejects.toThrow(InputError);
    }
  },
);

test("neither a link nor a prefix leads out of the folder", async () => {
  const { uploads, folder } = embedded();
  const outside = scratch();
  writeFileSync(join(outside, "file"), "private");
  symlinkSync(outside, join(folder, "uploads", "link"));

  expect(await uploads.list("")).toEqual([]);
  await expect(uploads.get("link/file")).rejects.toThrow(InputError);
  await expect(uploads.delete("link/file")).rejects.toThrow(InputError);
  await expect(uploads.list("../")).rejects.toThrow(InputError);
});

test("a file copied in with an old date counts as received now", async () => {
  const { uploads, folder } = embedded();
  writeFileSync(join(folder, "uploads", "old.csv"), "x");
  utimesSync(join(folder, "uploads", "old.csv"), new Date("2001-01-01"), new Date("2001-01-01"));

  expect(Date.parse((await uploads.head("old.csv")).receivedAt)).toBeGreaterThanOrEqual(
    statSync(folder).birthtimeMs - 1,
  );
});

test("a listing is in byte order, and deleting leaves no empty folders", async () => {
  const { data, folder } = embedded();
  const keys = ["B", "a-b", "a/b/c", "\uff5e", "😀"];
  for (const key of keys.toReversed()) await data.put(key, bytes("x"));
  expect((await data.list("")).map((object) => object.key)).toEqual(keys);

  for (const key of keys) await data.delete(key);
  expect(readdirSync(join(folder, "data"))).toEqual([]);
});

test("a deleted row is in none of the database's files once old versions are purged", async () => {
  const { table, data, folder } = embedded();
  const key = { partition: "scores", sort: "student-8675309" };
  const files = () => readdirSync(folder).filter((name) => name.startsWith("store.sqlite") && !name.endsWith("-shm"));
  const traces = () => files().filter((name) => readFileSync(join(folder, name)).includes("8675309"));
  await table.put(key, "8675309".repeat(2000));
  expect(traces()).not.toEqual([]);

  await table.deleteMany([key]);
  await data.purge("default/", { keepCurrent: true });
  expect(traces()).toEqual([]);
});

test("processes that race to make the store and to count in it lose no update", async () => {
  const folder = scratch();
  const count = `
    const key = { partition: "p", sort: "count" };
    const increments = [
      async () => {
        const row = await platform.table.get(key);
        await platform.table.put(key, (row?.value ?? 0) + 1, row?.version ?? null);
      },
      async () => {
        const etag = (await platform.data.head("count"))?.etag ?? null;
        const next = Number(Buffer.from((await platform.data.get("count")) ?? "0")) + 1;
        await platform.data.put("count", Buffer.from(String(next)), etag);
      },
    ];
    for (let round = 0; round < 50; round++) {
      for (const increment of increments) {
        while (await increment().catch((error) => error.name === "ConflictError" || Promise.reject(error)));
      }
    }`;

  expect(await Promise.all([0, 1, 2, 3].map(() => inAnotherProcess(folder, count).status))).toEqual([0, 0, 0, 0]);
  const { table, data } = embedded(folder);
  expect((await table.get({ partition: "p", sort: "count" })).value).toBe(200);
  expect(await textOf(data, "count")).toBe("200");
});

test.each([1, 10, 30])(
  "a writer killed after %i rounds loses nothing acknowledged and leaves no litter",
  async (rounds) => {
    const folder = scratch();
    const writer = inAnotherProcess(
      folder,
      `for (let n = 1; ; n++) {
      await platform.data.put("latest", new Uint32Array(50_000).fill(n));
      await platform.table.put({ partition: "p", sort: "latest" }, n);
      await platform.bus.publish([{ type: "built", detail: { n } }]);
      console.log(n);
    }`,
    );
    await eventually(() => expect(writer.lines().length).toBeGreaterThanOrEqual(rounds));
    await writer.kill();
    const acknowledged = writer.lines().length;

    const { data, table, queue, close } = embedded(folder);
    const object = new Uint32Array((await data.get("latest")).buffer);
    expect([object.length, new Set(object).size]).toEqual([50_000, 1]);
    expect(object[0]).toBeGreaterThanOrEqual(acknowledged);
    expect((await table.get({ partition: "p", sort: "latest" })).value).toBeGreaterThanOrEqual(acknowledged);
    expect(queue.backlog().ready).toBeGreaterThanOrEqual(acknowledged);
    await data.put("latest", bytes("next"));
    close();
    expect(readdirSync(join(folder, "tmp"))).toEqual([]);
  },
);
