import { createRoute, z } from "@hono/zod-openapi";
import { historyOrder, readStudentScores } from "../../storage/scores.ts";
import { quickJson } from "../middleware/answer.ts";
import { pageAfter, pageOf, pageQuery } from "../paging.ts";
import { ApiError } from "../problem.ts";
import { type Api, json, needs, PROBLEMS, studentParams } from "../route.ts";
import { type ApiScore, isStale, scoreSchema } from "../served.ts";

const studentScoreSchema = z
  .object({
    ...scoreSchema.shape,
    current: z.boolean().describe("Whether its offering lists it now. A student who has left has none that is"),
  })
  .openapi("StudentScore");

export type ApiStudentScore = ApiScore & { current: boolean };

const studentScores = createRoute({
  method: "get",
  path: "/v1/students/{id}/scores",
  summary: "List what was served for a student, across offerings",
  ...needs("reader"),
  request: { params: studentParams, query: pageQuery },
  responses: { 200: json("Newest first; all that are not current are stale", pageOf(studentScoreSchema)), ...PROBLEMS },
});

export function studentRoutes(api: Api): void {
  api.openapi(studentScores, async (context) => {
    const served = await readStudentScores(context.get("store"), context.req.valid("param").id);
    if (served.length === 0) throw new ApiError(404, "No score has been served for this student.");
    const scores = served.map(({ score, scoreSet, offering }) => ({
      ...score,
      stale: isStale(offering, scoreSet),
      current: scoreSet === offering.scores?.id,
    }));
    return quickJson(context, pageAfter(scores, historyOrder, context.req.valid("query")));
  });
}
