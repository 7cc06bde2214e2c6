import { describe, expect, it } from "vitest";
import { openPipeline, syntheticExport } from "../helpers/pipeline.ts";

const pipeline = openPipeline();

const send = (method, path, headers = {}, body = undefined) =>
  pipeline.api.request(`/v1${path}`, {
    method,
    body: JSON.stringify(body),
    headers: { authorization: `Bearer ${key}`, "content-type": "application/json", ...headers },
  });

await pipeline.run(await syntheticExport({ day: 56 }));
const [client, key, [score]] = await Promise.all([pipeline.client(), pipeline.key(), pipeline.scores()]);
const scoresPath = `/offerings/${score.course}/${score.term}/scores`;

describe("a read", () => {
  it("answers 304 to its own ETag, and a cursor stays on its revision while a new one is published", async () => {
    const whole = await client.list(scoresPath);
    const first = await send("GET", `${scoresPath}?limit=10`);
    const [etag, page] = [first.headers.get("etag"), await first.json()];
    const unchanged = await send("GET", `${scoresPath}?limit=10`, { "if-none-match": etag });
    expect([unchanged.status, await unchanged.text()]).toEqual([304, ""]);

    await pipeline.run(await syntheticExport({ day: 63, pastTerms: 0 }));

    expect((await send("GET", `${scoresPath}?limit=10`, { "if-none-match": etag })).status).toBe(200);
    const rest = await client.call("GET", `${scoresPath}?cursor=${page.next}`);
    expect(rest.items).toEqual(whole.slice(10).map((each) => ({ ...each, stale: true })));
  });

  it.each(["cursor=nonsense", "limit=0", "limit=1001"])("refuses %s", async (query) => {
    for (const path of [scoresPath, "/scores", "/offerings"])
      expect((await send("GET", `${path}?${query}`)).status).toBe(400);
  });
});

describe("a write", () => {
  const note = { kind: "note", note: "Spoke on the phone" };

  it("with one idempotency key is done once, however it is repeated", async () => {
    const path = `/students/${score.student_id}/follow-ups`;
    const post = (body) => send("POST", path, { "idempotency-key": "call-1" }, body);

    const racing = await Promise.all([post(note), post(note), post(note)]);
    const again = await post(note);

    expect(racing.every(({ status }) => status === 201 || status === 409)).toBe(true);
    expect([again.status, again.headers.get("idempotent-replayed")]).toEqual([201, "true"]);
    expect(await client.list(path)).toEqual([await again.json()]);
    expect((await post({ kind: "referred" })).status).toBe(422);
  });

  it("that failed may be sent again with its key", async () => {
    const post = (body) =>
      send("POST", `/students/${score.student_id}/follow-ups`, { "idempotency-key": "call-2" }, body);
    expect((await post({ kind: "note" })).status).toBe(400);
    expect((await post(note)).status).toBe(201);
  });

  it("is refused over 4 MB, or when it is not JSON", async () => {
    expect((await send("POST", "/predictions", {}, { course: "x".repeat(4 * 2 ** 20) })).status).toBe(413);
    const broken = await pipeline.api.request("/v1/predictions", {
      method: "POST",
      body: "{",
      headers: { authorization: `Bearer ${key}`, "content-type": "application/json" },
    });
    expect([broken.status, broken.headers.get("content-type")]).toEqual([400, "application/problem+json"]);
  });
});

describe("the rate limit", () => {
  it("stops one credential and not another", async () => {
    const limited = openPipeline({ rates: { reads: 3, writes: 1 } });
    const [busy, quiet] = [await limited.key(), await limited.key()];
    const me = (token) => limited.api.request("/v1/me", { headers: { authorization: `Bearer ${token}` } });

    const answers = await Promise.all([busy, busy, busy, busy, quiet].map(me));

    expect(answers.map(({ status }) => status)).toEqual([200, 200, 200, 429, 200]);
    expect(answers[3].headers.get("retry-after")).toBe("1");
  });

  it("is waited out by the client", async () => {
    const client = await openPipeline({ rates: { reads: 2, writes: 1 } }).client("reader");

    expect(await Promise.all([1, 2, 3].map(() => client.me()))).toMatchObject(Array(3).fill({ role: "reader" }));
  });
});

describe("the audit log", () => {
  it("says who read or changed one student's data, and stores no id", async () => {
    const own = openPipeline();
    await own.run(await syntheticExport());
    const [admin, adviser, [first, second]] = await Promise.all([own.client(), own.client("reader"), own.scores()]);
    const { id: actor } = await adviser.call("GET", "/me");

    await adviser.call("GET", `/offerings/${first.course}/${first.term}/scores?limit=1`);
    await adviser.call("GET", `/students/${second.student_id}/scores`);
    await adviser.call("POST", `/students/${first.student_id}/follow-ups`, { kind: "contacted" });

    await adviser.call("GET", "/openapi.json");

    const actionsOn = async ({ student_id }) =>
      (await admin.list(`/audit?student_id=${student_id}`)).map((entry) => `${entry.actor} ${entry.action}`);
    expect(await actionsOn({ student_id: "00417" })).toEqual([]);
    expect(await actionsOn(second)).toEqual([`${actor} GET /v1/students/:id/scores`]);
    expect((await actionsOn(first)).sort()).toEqual([
      `${actor} GET /v1/offerings/${first.course}/${first.term}/scores`,
      `${actor} POST /v1/students/:id/follow-ups`,
    ]);
    expect(JSON.stringify(await own.platform.table.query("default#access-log"))).not.toContain("SYN-");
  });
});
