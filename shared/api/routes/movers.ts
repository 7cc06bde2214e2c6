import { createRoute, z } from "@hono/zod-openapi";
import { byRisk } from "../../storage/scores.ts";
import { pageQuery } from "../paging.ts";
import { type Api, json, needs, PROBLEMS } from "../route.ts";
import { isStale, scoreSchema } from "../served.ts";

/** Smaller changes come and go from week to week. */
const NOTABLE_CHANGE = 0.1;

const moversSchema = z
  .object({
    compared: z.int().describe("Scores that have an earlier one to compare with"),
    rose: z.int().describe("By 0.1 or more"),
    fell: z.int().describe("By 0.1 or more"),
    items: z.array(scoreSchema),
  })
  .openapi("Movers");

export type ApiMovers = z.infer<typeof moversSchema>;

const listMovers = createRoute({
  method: "get",
  path: "/v1/movers",
  summary: "List the scores that rose most since each offering's previous export",
  ...needs("reader"),
  request: { query: pageQuery.pick({ limit: true }) },
  responses: { 200: json("Largest rise first", moversSchema), ...PROBLEMS },
});

export function moverRoutes(api: Api): void {
  api.openapi(listMovers, async (context) => {
    const { store, cache } = context.var;
    const scored = (await store.records.offerings.list()).filter(({ scores }) => scores !== null);
    const compared = (await cache.currentScores(store, scored)).flatMap((scores, at) =>
      scores.flatMap((score) =>
        score.risk_change === null || score.band === "unknown"
          ? []
          : { score, change: score.risk_change, offering: scored[at]! },
      ),
    );
    const rose = compared.filter(({ change }) => change >= NOTABLE_CHANGE);
    const items = rose
      .sort((a, b) => b.change - a.change || byRisk(a.score, b.score))
      .slice(0, context.req.valid("query").limit)
      .map(({ score, offering }) => ({ ...score, stale: isStale(offering, offering.scores!.id) }));
    const fell = compared.filter(({ change }) => change <= -NOTABLE_CHANGE).length;
    return context.json({ compared: compared.length, rose: rose.length, fell, items }, 200);
  });
}
