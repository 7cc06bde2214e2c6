/** The OpenAPI document: what the routes declare, with what holds for all of them. */
import { EXAMPLES } from "./examples.ts";
import type { Api } from "./route.ts";

type Document = ReturnType<Api["getOpenAPI31Document"]>;

const DESCRIPTION = [
  "Risk scores with reasons. The credential decides the institution; no field of a request does.",
  "Lists answer `{items, next}`: pass `next` as `cursor` until it is null. Errors are RFC 9457 problem documents.",
].join("\n\n");

const IF_NONE_MATCH = header(
  "If-None-Match",
  "The ETag of an earlier answer. If nothing has changed, the answer is 304",
);
const IDEMPOTENCY_KEY = header("Idempotency-Key", "For 24 hours, the same request with this key gets the first answer");

export function documentOf(api: Api): Document {
  const document = api.getOpenAPI31Document({
    openapi: "3.1.0",
    info: { title: "Earlymark", version: "1", description: DESCRIPTION },
    security: [{ bearer: [] }],
  });
  document.components = { ...document.components, securitySchemes: { bearer: { type: "http", scheme: "bearer" } } };

  for (const [path, item] of Object.entries(document.paths ?? {})) {
    for (const method of ["get", "post", "put", "delete"] as const) {
      const operation = item[method];
      if (operation === undefined) continue;
      const words = path
        .replace(/\{/g, "by/")
        .match(/[a-z]+/g)!
        .slice(1);
      operation.operationId = method + words.map((word) => word[0]!.toUpperCase() + word.slice(1)).join("");
      operation.tags = [path.split("/")[2]!];
      operation.parameters = [...(operation.parameters ?? []), method === "get" ? IF_NONE_MATCH : IDEMPOTENCY_KEY];
      if (method === "get") operation.responses = { ...operation.responses, 304: { description: "Not changed" } };
      const example = EXAMPLES.requests[`${method} ${path}`];
      const body = operation.requestBody;
      if (example && body && "content" in body) body.content["application/json"]!.example = example;
    }
  }
  for (const [name, schema] of Object.entries(document.components.schemas ?? {})) {
    if (name in EXAMPLES.schemas) Object.assign(schema, { examples: [EXAMPLES.schemas[name]] });
  }
  return document;
}

function header(
  name: string,
  description: string,
): { name: string; in: "header"; description: string; schema: { type: "string" } } {
  return { name, in: "header", description, schema: { type: "string" } };
}
