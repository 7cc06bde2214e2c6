import { Ajv2020 } from "ajv/dist/2020.js";
import { describe, expect, it } from "vitest";
import { allows, ROLES } from "../../shared/api/access.ts";
import { createKey, listKeys, revokeKey } from "../../shared/api/keys.ts";
import { openPipeline, syntheticExport } from "../helpers/pipeline.ts";

const pipeline = openPipeline({ institution: "ours", rates: { reads: 1e6, writes: 1e6 } });
const { table } = pipeline.platform;
const client = await pipeline.client("admin");
const document = await client.call("GET", "/openapi.json");
const operations = Object.entries(document.paths).flatMap(([path, methods]) =>
  Object.entries(methods).map(([method, operation]) => ({
    name: `${method.toUpperCase()} ${path}`,
    method: method.toUpperCase(),
    path,
    operation,
  })),
);

const ajv = new Ajv2020({ strict: false, validateFormats: false });
const faultsIn = (value, schema) =>
  ajv.validate({ ...schema, components: document.components }, value) ? [] : ajv.errors;

await pipeline.run(await syntheticExport({ day: 63 }));
const upload = await pipeline.run(await syntheticExport({ pastTerms: 0 }));
const [score] = await pipeline.scores();
const { course, term, student_id } = score;
await client.call("POST", `/students/${student_id}/follow-ups`, { kind: "contacted" });
await createKey(table, { institution: "ours", role: "reader", name: "spare" });
const spare = (await listKeys(table, "ours")).find(({ name }) => name === "spare");
const ids = {
  uploads: upload.id,
  students: student_id,
  models: score.model_id,
  keys: spare.id,
  reports: (await client.migration(score)).report,
};
const bodies = {
  "/v1/predictions": { course, term, students: [{ student_id, marks: [] }] },
  "/v1/students/{id}/follow-ups": { kind: "referred" },
};

function send({ method, path, operation }, key) {
  const id = ids[path.split("/")[2]];
  if (path.includes("{id}")) expect(id, `an id for ${path}`).toBeDefined();
  const url = path.replace("{id}", id).replace("{course}", score.course).replace("{term}", score.term);
  const body = operation.requestBody && (bodies[path] ?? operation.requestBody.content["application/json"].example);
  const headers = { "content-type": "application/json", ...(key && { authorization: `Bearer ${key}` }) };
  return pipeline.api.request(url, { method, headers, body: JSON.stringify(body) });
}

async function expectRefusal(response, status) {
  expect([response.status, response.headers.get("content-type")]).toEqual([status, "application/problem+json"]);
  expect(Object.keys(await response.json())).toEqual(["type", "title", "status", "detail"]);
}

describe("the OpenAPI document", () => {
  it("lists every route that is served", () => {
    const served = pipeline.api.routes.filter(({ path }) => !path.includes("*"));
    expect(new Set(served.map(({ method, path }) => `${method} ${path.replace(/:(\w+)/g, "{$1}")}`))).toEqual(
      new Set(operations.map(({ name }) => name)),
    );
  });

  it("has an example for every request body, and each example fits its schema", () => {
    const requests = operations.flatMap(({ operation }) => operation.requestBody?.content["application/json"] ?? []);
    const named = Object.values(document.components.schemas).flatMap(
      (schema) => schema.examples?.map((example) => ({ example, schema })) ?? [],
    );
    for (const { example, schema } of [...requests, ...named]) expect(faultsIn(example, schema)).toEqual([]);
  });
});

describe.each(operations)("$name", (route) => {
  const needed = route.operation.description.match(/Needs the (\w+) role/)[1];

  it("gives nothing to no key, a made-up key, a revoked key or too low a role", async () => {
    const revoked = await createKey(table, { institution: "ours", role: "admin", name: route.name });
    await revokeKey(table, "ours", (await listKeys(table, "ours")).find(({ name }) => name === route.name).id);
    for (const key of [undefined, "em_madeup", revoked]) await expectRefusal(await send(route, key), 401);
    for (const role of ROLES.filter((held) => !allows(held, needed)))
      await expectRefusal(await send(route, await pipeline.key(role)), 403);
  });

  it("neither shows nor changes our data for another institution's key", async () => {
    const before = await pipeline.scores();
    const response = await send(route, await createKey(table, { institution: "theirs", role: "admin" }));
    const text = await response.text();
    await pipeline.drain();

    expect(response.status).toBeLessThan(500);
    for (const secret of ["SYN-", "Synthetic ", '"ours"', ...Object.values(ids)]) expect(text).not.toContain(secret);
    expect(await pipeline.scores()).toEqual(before);
  });
});

describe("an answer matches its schema", () => {
  // Reads go first, and what takes data away goes last.
  const order = ({ method, path }) =>
    ["GET", "POST", "PUT", "DELETE"].indexOf(method) + 4 * Number(path.endsWith("/retract"));
  it.each(operations.toSorted((a, b) => order(a) - order(b)))("$name", async (route) => {
    const response = await send(
      route,
      await pipeline.key(route.operation.description.match(/Needs the (\w+) role/)[1]),
    );
    const type = response.headers.get("content-type").split(";")[0];
    const text = await response.text();

    // 409 says that the request was understood, and does not apply: nothing is held to confirm, for instance.
    expect(response.ok || response.status === 409, text).toBe(true);
    const { schema } = (route.operation.responses[response.status] ?? route.operation.responses.default).content[type];
    expect(faultsIn(type.endsWith("json") ? JSON.parse(text) : text, schema)).toEqual([]);
  });
});
