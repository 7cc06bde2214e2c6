import { createRoute, z } from "@hono/zod-openapi";
import { compareText } from "../../domain/offering.ts";
import { ROLES } from "../access.ts";
import { type KeyRecord, listKeys, revokeKey } from "../keys.ts";
import { pageAfter, pageOf, pageQuery } from "../paging.ts";
import { ApiError } from "../problem.ts";
import { type Api, json, needs, PROBLEMS } from "../route.ts";

const keySchema = z
  .object({
    id: z.string(),
    name: z.string().nullable(),
    role: z.enum(ROLES),
    created_at: z.iso.datetime(),
    revoked_at: z.iso.datetime().nullable(),
  })
  .openapi("Key");

export type ApiKey = z.infer<typeof keySchema>;

const list = createRoute({
  method: "get",
  path: "/v1/keys",
  summary: "List the institution's keys",
  ...needs("admin"),
  request: { query: pageQuery },
  responses: { 200: json("Oldest first", pageOf(keySchema)), ...PROBLEMS },
});

const revoke = createRoute({
  method: "delete",
  path: "/v1/keys/{id}",
  summary: "Revoke a key, at once",
  ...needs("admin"),
  request: { params: z.object({ id: z.string() }) },
  responses: { 200: json("The revoked key", keySchema), ...PROBLEMS },
});

export function keyRoutes(api: Api): void {
  api.openapi(list, async (context) => {
    const { table, institution } = context.var.store;
    const keys = (await listKeys(table, institution)).sort((a, b) => compareText(a.createdAt, b.createdAt));
    return context.json(
      pageAfter(keys.map(describe), ({ id }) => id, context.req.valid("query")),
      200,
    );
  });

  api.openapi(revoke, async (context) => {
    const { table, institution } = context.var.store;
    const key = await revokeKey(table, institution, context.req.valid("param").id);
    if (key === undefined) throw new ApiError(404, "There is no such key. GET /v1/keys lists them.");
    return context.json(describe(key), 200);
  });
}

function describe({ id, name, role, createdAt, revokedAt }: KeyRecord): ApiKey {
  return { id, name, role, created_at: createdAt, revoked_at: revokedAt };
}
