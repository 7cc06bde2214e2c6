import { once } from "node:events";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { serve } from "@hono/node-server";
import { expect, onTestFinished, test } from "vitest";
import { bytes, embedded, stopClock, textOf, uploadRequest } from "./helpers.ts";

async function expectRefusal(platform, request, status) {
  const before = await platform.uploads.list("");
  expect((await platform.receiveUpload(request)).status).toBe(status);
  expect(await platform.uploads.list("")).toEqual(before);
}

test("a target is good in any process on the folder for an hour", async () => {
  const advance = stopClock();
  const signer = embedded();
  const target = await signer.uploads.uploadTarget("north/a.csv", 3);
  const receiver = embedded(signer.folder);

  advance(3_600_000);
  expect((await receiver.receiveUpload(uploadRequest(target, "abc"))).status).toBe(204);
  advance(1);
  await expectRefusal(receiver, uploadRequest(target, "xyz"), 403);
});

test.each([{ key: "south/a.csv" }, { store: "data" }, { size: "4" }, { expires: "9e15" }, { signature: "" }])(
  "a target changed by %j is refused",
  async (change) => {
    const platform = embedded();
    const { url, fields } = await platform.uploads.uploadTarget("north/a.csv", 3);
    await expectRefusal(platform, uploadRequest({ url, fields: { ...fields, ...change } }, "abc"), 403);
  },
);

test("another store's target is refused", async () => {
  await expectRefusal(embedded(), uploadRequest(await embedded().uploads.uploadTarget("a", 3), "abc"), 403);
});

test.each(["ab", "abcd"])("%j in place of three bytes is refused, and the earlier file stays", async (content) => {
  const platform = embedded();
  await platform.uploads.put("a", bytes("old"));

  await expectRefusal(platform, uploadRequest(await platform.uploads.uploadTarget("a", 3), content), 400);
  expect(await textOf(platform.uploads, "a")).toBe("old");
  expect(readdirSync(join(platform.folder, "tmp"), { recursive: true })).toHaveLength(2);
});

test("a request that is no form, or has no file, is refused", async () => {
  const platform = embedded();
  const withoutFile = new FormData();
  withoutFile.append("key", "a");
  for (const body of [undefined, "text", new URLSearchParams({ key: "a" }), withoutFile]) {
    await expectRefusal(platform, new Request("http://127.0.0.1/uploads", { method: "POST", body }), 400);
  }
});

test.each(["close", "error"])("a body that stops midway with %s stores nothing", async (ending) => {
  const platform = embedded();
  const whole = uploadRequest(await platform.uploads.uploadTarget("a", 100_000), "x".repeat(100_000));
  const parts = [(await whole.bytes()).slice(0, 50_000)];
  const body = new ReadableStream({
    pull: (stream) => (parts.length ? stream.enqueue(parts.pop()) : stream[ending](new Error("connection lost"))),
  });

  await expectRefusal(
    platform,
    new Request(whole.url, { method: "POST", headers: whole.headers, body, duplex: "half" }),
    400,
  );
});

test("over HTTP, the sender of a large file hears whether it was taken", async () => {
  const platform = embedded();
  const server = serve({ fetch: platform.receiveUpload, hostname: "127.0.0.1", port: 0, overrideGlobalObjects: false });
  onTestFinished(() => server.close().closeAllConnections());
  await once(server, "listening");
  const url = `http://127.0.0.1:${server.address().port}/uploads`;
  const content = new Uint8Array(20_000_000);
  async function send(size, change = {}) {
    const { fields } = await platform.uploads.uploadTarget("a", size);
    return (await fetch(uploadRequest({ url, fields: { ...fields, ...change } }, content))).status;
  }

  expect(await send(content.length, { signature: "wrong" })).toBe(403);
  expect(await send(10)).toBe(400);
  expect(await send(content.length)).toBe(204);
  expect((await platform.uploads.head("a")).size).toBe(content.length);
});
