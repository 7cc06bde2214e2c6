import { createRoute, z } from "@hono/zod-openapi";
import { whatIfBags } from "../../bags/what-if.ts";
import { pageOf } from "../paging.ts";
import { ApiError } from "../problem.ts";
import { type Api, json, needs, PROBLEMS } from "../route.ts";
import { estimateSchema, findOffering } from "../served.ts";

const mark = z.strictObject({
  assessment: z.string().max(200).describe("Its id, or its name"),
  score: z.number().min(0).nullable().describe("Raw points; null for work handed in and not yet marked"),
  submitted_day: z.int().nullish().describe("Defaults to the stored day, else the as-of day"),
});

const request = z.strictObject({
  course: z.string(),
  term: z.string(),
  students: z
    .array(z.strictObject({ student_id: z.string().max(200), marks: z.array(mark).describe("All of their marks") }))
    .max(1000),
});

export type PredictionRequest = z.infer<typeof request>;
export type ApiPrediction = z.infer<typeof estimateSchema>;

const predict = createRoute({
  method: "post",
  path: "/v1/predictions",
  summary: "Score fresh or what-if marks against a running offering's class, storing nothing",
  ...needs("reader"),
  request: { body: { required: true, ...json("Up to 1,000 students", request) } },
  responses: { 200: json("In the order asked", pageOf(estimateSchema.openapi("Prediction"))), ...PROBLEMS },
});

export function predictionRoutes(api: Api): void {
  api.openapi(predict, async (context) => {
    const { store } = context.var;
    const { course, term, students } = context.req.valid("json");
    const { scores } = await findOffering(store, course, term);
    if (scores === null) throw new ApiError(409, "This offering is not running, or has not been scored yet.");

    const scorer = await context.var.cache.scorer(store, scores);
    const bagOf = whatIfBags(scorer.cohort);
    const items = scorer.estimate(students.map(({ student_id, marks }) => bagOf(student_id, marks))).map((each, i) => ({
      student_id: students[i]!.student_id,
      as_of_day: scores.asOfDay,
      ...each,
      model_id: scores.model,
    }));
    return context.json({ items, next: null }, 200);
  });
}
