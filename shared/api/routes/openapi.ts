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
    // Its examples are nobody's data, even where a student has the same id.
    context.set("namedInPage", []);
    return context.json({ ...documentOf(api) }, 200);
  });
}
