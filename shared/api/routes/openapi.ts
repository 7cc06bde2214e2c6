import { createRoute, z } from "@hono/zod-openapi";
import { type Api, json, needs, PROBLEMS } from "../route.ts";

const describeApi = createRoute({
  method: "get",
  path: "/v1/openapi.json",
  summary: "Get this document",
  ...needs("reader"),
  responses: { 200: json("OpenAPI 3.1", z.looseObject({ openapi: z.string() })), ...PROBLEMS },
});

export function openApiRoutes(api: Api): void {
  api.openapi(describeApi, async (context) => {
    const { documentOf } = await import("../document.ts");
    return context.json({ ...documentOf(api) }, 200);
  });
}
