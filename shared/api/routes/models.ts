import { createRoute, z } from "@hono/zod-openapi";
import type { CardedModel } from "../../audit/card.ts";
import { listModels, pinModel, readCardedModel, rollBack, unpinModel } from "../../pipeline/registry.ts";
import { SOURCE_KINDS } from "../../pipeline/source.ts";
import { PAGE_POLICY } from "../../reports/page.ts";
import type { Store } from "../../storage/store.ts";
import { pageAfter, pageOf, pageQuery } from "../paging.ts";
import { ApiError } from "../problem.ts";
import { type Api, json, needs, PROBLEMS } from "../route.ts";

const metrics = { auc: z.number().nullable(), brier: z.number().nullable(), ece: z.number().nullable() };

const modelSchema = z
  .object({
    id: z.string(),
    promoted: z.boolean().describe("Whether it serves now"),
    pinned: z.boolean(),
    source: z.enum(SOURCE_KINDS),
    recipe: z.string().describe("The candidate that won"),
    calibrated: z.boolean(),
    trained_at: z.iso.datetime().nullable(),
    trained_on: z.object({ terms: z.array(z.string()), enrolments: z.int() }),
    trained_with: z.object({ backend: z.string(), device: z.string() }).nullable().describe("For the network"),
    validation: z
      .object({ method: z.enum(["latest-term", "folds"]), term: z.string(), rewound_by_column: z.boolean() })
      .nullable(),
    candidates: z.array(
      z.object({
        recipe: z.string(),
        verdict: z.string().describe("Why it won or lost"),
        ...metrics,
        by_day: z.array(z.object({ day: z.int(), n: z.int(), ...metrics })),
      }),
    ),
  })
  .openapi("Model");

export type ApiModel = z.infer<typeof modelSchema>;

const cardSchema = z
  .object({
    finding: z.string(),
    cautions: z.array(z.string()),
    limits: z.array(z.string()),
    credit: z.string().nullable().describe("The outside data that went into it"),
    lineage: z.object({ seed: z.int(), offerings: z.array(z.object({})) }).nullable(),
    evaluation: z.object({ has_skill: z.boolean() }).nullable().describe("Accuracy and fairness on held-out students"),
    served: z.array(z.object({})).describe("How the scores that it served turned out"),
  })
  .openapi("ModelCard", { description: "docs/model-cards.md lists the fields of each part" });

const pinSchema = z.object({ model_id: z.string().nullable() }).openapi("Pin");
const byId = z.object({ id: z.string().max(100) });
const PINNED = { 202: json("The pin. Running offerings are scored again shortly", pinSchema), ...PROBLEMS };

const list = createRoute({
  method: "get",
  path: "/v1/models",
  summary: "List trained models",
  ...needs("reader"),
  request: { query: pageQuery },
  responses: { 200: json("Newest first", pageOf(modelSchema)), ...PROBLEMS },
});

const get = createRoute({
  method: "get",
  path: "/v1/models/{id}",
  summary: "Get a model's metrics and card",
  ...needs("reader"),
  request: { params: byId },
  responses: { 200: json("The model", modelSchema.extend({ card: cardSchema })), ...PROBLEMS },
});

const getPage = createRoute({
  method: "get",
  path: "/v1/models/{id}/card",
  summary: "Get a model's card as a page",
  ...needs("reader"),
  request: { params: byId },
  responses: {
    200: { description: "One self-contained file", content: { "text/html": { schema: z.string() } } },
    ...PROBLEMS,
  },
});

const pin = createRoute({
  method: "post",
  path: "/v1/models/{id}/pin",
  summary: "Serve this model until it is unpinned",
  ...needs("admin"),
  request: { params: byId },
  responses: PINNED,
});

const unpin = createRoute({
  method: "post",
  path: "/v1/models/unpin",
  summary: "Serve the model that the data calls for",
  ...needs("admin"),
  responses: PINNED,
});

const rollback = createRoute({
  method: "post",
  path: "/v1/models/rollback",
  summary: "Pin the model that served before this one",
  ...needs("admin"),
  responses: PINNED,
});

export function modelRoutes(api: Api): void {
  api.openapi(list, async (context) => {
    const models = await listModels(context.var.store);
    return context.json(
      pageAfter(models, ({ id }) => id, context.req.valid("query")),
      200,
    );
  });

  api.openapi(get, async (context) => context.json(await find(context.var.store, context.req.valid("param").id), 200));

  api.openapi(getPage, async (context) => {
    const model = await find(context.var.store, context.req.valid("param").id);
    const { cardPage } = await import("../../reports/card-page.ts");
    return context.html(cardPage(model), 200, { "content-security-policy": PAGE_POLICY });
  });

  api.openapi(pin, async (context) => {
    const { id } = context.req.valid("param");
    if (!(await pinModel(context.var.store, id))) throw unknownModel();
    return context.json({ model_id: id }, 202);
  });

  api.openapi(unpin, async (context) => {
    await unpinModel(context.var.store);
    return context.json({ model_id: null }, 202);
  });

  api.openapi(rollback, async (context) => {
    const previous = await rollBack(context.var.store);
    if (previous === undefined) throw new ApiError(409, "No model served before this one. Pin another by its id.");
    return context.json({ model_id: previous }, 202);
  });
}

async function find(store: Store, id: string): Promise<CardedModel> {
  const model = await readCardedModel(store, id);
  if (model === undefined) throw unknownModel();
  return model;
}

function unknownModel(): ApiError {
  return new ApiError(404, "There is no such model. GET /v1/models lists them.");
}
