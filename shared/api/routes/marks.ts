import { createRoute, z } from "@hono/zod-openapi";
import type { CohortOnDay } from "../../bags/bags.ts";
import { ascending, quantile } from "../../stats/summary.ts";
import { pageOf } from "../paging.ts";
import { ApiError } from "../problem.ts";
import { type Api, json, needs, offeringParams, PROBLEMS, studentParams } from "../route.ts";
import { findOffering } from "../served.ts";

const markSchema = z
  .object({
    assessment: z.string().describe("Its id, as POST /predictions takes it"),
    name: z.string(),
    max: z.number().nullable(),
    due_day: z.int().nullable(),
    status: z.enum(["scored", "pending", "excused", "missing"]).describe("`missing` is no mark, not overdue"),
    score: z.number().nullable(),
    submitted_day: z.int().nullable(),
    class_handed_in: z.number().describe("The share of the class with a mark or a submission"),
    class_quartiles: z.array(z.number()).length(3).nullable().describe("Null until five students have a mark"),
  })
  .openapi("Mark");

export type ApiMark = z.infer<typeof markSchema>;

/** With fewer, a quartile is close to being somebody's own mark. */
const FEWEST_MARKS = 5;

const listMarks = createRoute({
  method: "get",
  path: "/v1/students/{id}/marks/{course}/{term}",
  summary: "List a student's marks in a running offering, beside the class's",
  ...needs("reader"),
  request: { params: studentParams.extend(offeringParams.shape) },
  responses: { 200: json("The marks behind the latest score, in the course's order", pageOf(markSchema)), ...PROBLEMS },
});

export function markRoutes(api: Api): void {
  api.openapi(listMarks, async (context) => {
    const { store, cache } = context.var;
    const { id, course, term } = context.req.valid("param");
    const { scores } = await findOffering(store, course, term);
    const items = scores && marksOf((await cache.scorer(store, scores)).cohort, id);
    if (!items) throw new ApiError(404, "This student has no current score in this offering.");
    return context.json({ items, next: null }, 200);
  });
}

function marksOf({ assessments, bags }: CohortOnDay, studentId: string): ApiMark[] | undefined {
  const own = bags.find((bag) => bag.studentId === studentId)?.instances;
  const byAssessment = Map.groupBy(
    bags.flatMap((bag) => bag.instances),
    (mark) => mark.assessment,
  );
  return (
    own &&
    assessments.map(({ id, name, max, dueDay }, at) => {
      const mark = own.find((each) => each.assessment === at);
      const handedIn = (byAssessment.get(at) ?? []).filter(({ status }) => status !== "excused");
      const scores = ascending(handedIn.flatMap(({ score }) => score ?? []));
      return {
        assessment: id,
        name,
        max,
        due_day: dueDay,
        status: mark?.status ?? "missing",
        score: mark?.score ?? null,
        submitted_day: mark?.submittedDay ?? null,
        class_handed_in: handedIn.length / bags.length,
        class_quartiles:
          scores.length < FEWEST_MARKS ? null : [0.25, 0.5, 0.75].map((share) => quantile(scores, share)),
      };
    })
  );
}
