import { createRoute, z } from "@hono/zod-openapi";
import { compareText } from "../../domain/offering.ts";
import { kindOf, SOURCE_KINDS } from "../../pipeline/source.ts";
import { UNFITTED_MODEL } from "../../risk/model.ts";
import type { ModelSummary } from "../../storage/model-records.ts";
import { UNFITTED_MODEL_ID } from "../../storage/models.ts";
import { CURRENT } from "../../storage/records.ts";
import type { Store } from "../../storage/store.ts";
import { pageAfter, pageOf, pageQuery } from "../paging.ts";
import { ApiError } from "../problem.ts";
import { type Api, json, needs, PROBLEMS } from "../route.ts";

const metrics = { auc: z.number().nullable(), brier: z.number().nullable(), ece: z.number().nullable() };

const modelSchema = z
  .object({
    id: z.string(),
    promoted: z.boolean(),
    source: z.enum(SOURCE_KINDS),
    recipe: z.string().describe("The candidate that won"),
    calibrated: z.boolean(),
    trained_at: z.iso.datetime().nullable(),
    trained_on: z.object({ terms: z.array(z.string()), enrolments: z.int() }),
    trained_with: z.object({ backend: z.string(), device: z.string() }).nullable().describe("For the network"),
    validation: z.object({ method: z.enum(["latest-term", "folds"]), term: z.string() }).nullable(),
    candidates: z.array(
      z.object({ recipe: z.string(), ...metrics, by_day: z.array(z.object({ day: z.int(), n: z.int(), ...metrics })) }),
    ),
  })
  .openapi("Model");

type ApiModel = z.infer<typeof modelSchema>;

const listModels = createRoute({
  method: "get",
  path: "/v1/models",
  summary: "List trained models",
  ...needs("reader"),
  request: { query: pageQuery },
  responses: { 200: json("Newest first", pageOf(modelSchema)), ...PROBLEMS },
});

const getModel = createRoute({
  method: "get",
  path: "/v1/models/{id}",
  summary: "Get a model's metrics",
  ...needs("reader"),
  request: { params: z.object({ id: z.string() }) },
  responses: { 200: json("The model", modelSchema), ...PROBLEMS },
});

export function modelRoutes(api: Api): void {
  api.openapi(listModels, async (context) => {
    const models = await readModels(context.var.store);
    return context.json(
      pageAfter(models, ({ id }) => id, context.req.valid("query")),
      200,
    );
  });

  api.openapi(getModel, async (context) => {
    const model = (await readModels(context.var.store)).find(({ id }) => id === context.req.valid("param").id);
    if (model === undefined) throw new ApiError(404, "There is no such model. GET /v1/models lists them.");
    return context.json(model, 200);
  });
}

async function readModels({ records }: Store): Promise<ApiModel[]> {
  const serving = await records.serving.get(CURRENT);
  const unfitted =
    serving?.model === UNFITTED_MODEL_ID
      ? [{ id: serving.model, source: serving.source, endedAt: null, trainedWith: null, summary: UNFITTED_MODEL }]
      : [];
  const trained = (await records.models.list()).sort((a, b) => compareText(b.endedAt ?? "", a.endedAt ?? ""));
  return [...unfitted, ...trained].flatMap(({ id, source, endedAt, trainedWith, summary }) =>
    summary === null
      ? []
      : {
          id,
          promoted: id === serving?.model,
          source: kindOf(source),
          trained_at: endedAt,
          trained_with: trainedWith,
          ...describe(summary),
        },
  );
}

function describe(
  summary: ModelSummary,
): Pick<ApiModel, "recipe" | "calibrated" | "trained_on" | "validation" | "candidates"> {
  const { recipe, calibrated, trainedOn, validation } = summary;
  const candidates = summary.candidates.map(({ byDay, ...overall }) => ({ ...overall, by_day: byDay }));
  return { recipe, calibrated, trained_on: trainedOn, validation, candidates };
}
