import { createRoute, z } from "@hono/zod-openapi";
import { allowBack, ERASURE_STATES, readErasure, requestErasure } from "../../pipeline/erasure/requests.ts";
import { ApiError } from "../problem.ts";
import { type Api, json, needs, PROBLEMS, studentParams } from "../route.ts";

const erasureSchema = z
  .object({
    state: z.enum(ERASURE_STATES),
    found: z.boolean().describe("Once done, whether any stored data held this id"),
    other_case: z.boolean().describe("Once done, whether a class lists the id in another letter case. That one stays"),
  })
  .openapi("Erasure");

const erase = createRoute({
  method: "delete",
  path: "/v1/students/{id}",
  summary: "Erase a student everywhere, and keep them out of later uploads",
  ...needs("admin"),
  request: { params: studentParams },
  responses: { 202: json("Follow it at GET /v1/students/{id}/erasure", erasureSchema), ...PROBLEMS },
});

const get = createRoute({
  method: "get",
  path: "/v1/students/{id}/erasure",
  summary: "Get how far a student's erasure has got",
  ...needs("admin"),
  request: { params: studentParams },
  responses: { 200: json("The erasure", erasureSchema), ...PROBLEMS },
});

const allow = createRoute({
  method: "delete",
  path: "/v1/students/{id}/erasure",
  summary: "Let later uploads hold an erased student again",
  ...needs("admin"),
  request: { params: studentParams },
  responses: { 200: json("What was erased stays erased", erasureSchema), ...PROBLEMS },
});

export function erasureRoutes(api: Api): void {
  api.openapi(erase, async (context) => {
    const { id } = context.req.valid("param");
    await requestErasure(context.var.store, id);
    return context.json(await readErasure(context.var.store, id), 202);
  });

  api.openapi(get, async (context) =>
    context.json(await readErasure(context.var.store, context.req.valid("param").id), 200),
  );

  api.openapi(allow, async (context) => {
    const { store } = context.var;
    const { id } = context.req.valid("param");
    if ((await readErasure(store, id)).state === "pending")
      throw new ApiError(409, "The erasure has not finished yet.");
    await allowBack(store, id);
    return context.json(await readErasure(store, id), 200);
  });
}
