import { createRoute, z } from "@hono/zod-openapi";
import { BANDS } from "../../domain/score.ts";
import { kindOf, SOURCE_KINDS } from "../../pipeline/source.ts";
import { alias, offeringId } from "../../storage/keys.ts";
import type { OfferingRecord } from "../../storage/records.ts";
import type { Store } from "../../storage/store.ts";
import { isStored } from "../cache.ts";
import { decodeCursor, encodeCursor, pageAfter, pageOf, pageQuery, unknownCursor } from "../paging.ts";
import { type Api, json, needs, offeringParams, PROBLEMS } from "../route.ts";
import { findOffering, isStale, scoreSchema } from "../served.ts";

const offeringSchema = z
  .object({
    course: z.string(),
    term: z.string(),
    course_alias: z.string().describe("Stands for the course in a path"),
    term_alias: z.string().describe("Stands for the term in a path"),
    source: z.enum(SOURCE_KINDS),
    state: z.enum(["running", "ended", "finished"]),
    term_start: z.iso.date().nullable(),
    as_of_day: z.int().nullable(),
    data_as_of: z.iso.datetime(),
    enrolments: z.int(),
    numbered: z.boolean().describe("Whether its ids are row numbers, which name nobody outside this revision"),
    scores: z
      .object({
        model_id: z.string(),
        bands: z.record(z.enum(BANDS), z.int()),
        stale: z.boolean(),
        drift: z.array(z.string()).nullable().describe("How it is unlike the training data"),
      })
      .nullable(),
  })
  .openapi("Offering");

export type ApiOffering = z.infer<typeof offeringSchema>;

const listOfferings = createRoute({
  method: "get",
  path: "/v1/offerings",
  summary: "List offerings",
  ...needs("reader"),
  request: { query: pageQuery },
  responses: { 200: json("By course, then term", pageOf(offeringSchema)), ...PROBLEMS },
});

const getOffering = createRoute({
  method: "get",
  path: "/v1/offerings/{course}/{term}",
  summary: "Get an offering",
  ...needs("reader"),
  request: { params: offeringParams },
  responses: { 200: json("The offering", offeringSchema), ...PROBLEMS },
});

const listScores = createRoute({
  method: "get",
  path: "/v1/offerings/{course}/{term}/scores",
  summary: "List an offering's latest scores",
  ...needs("reader"),
  request: { params: offeringParams, query: pageQuery },
  responses: {
    200: json("Highest risk first; empty unless it is running. A cursor stays on one revision", pageOf(scoreSchema)),
    ...PROBLEMS,
  },
});

export function offeringRoutes(api: Api): void {
  api.openapi(listOfferings, async (context) => {
    const offerings = (await context.var.store.records.offerings.list()).flatMap(describe);
    return context.json(pageAfter(offerings, offeringId, context.req.valid("query")), 200);
  });

  api.openapi(getOffering, async (context) => {
    const { course, term } = context.req.valid("param");
    return context.json(describe(await findOffering(context.var.store, course, term))[0]!, 200);
  });

  api.openapi(listScores, async (context) => {
    const { store } = context.var;
    const { course, term } = context.req.valid("param");
    const { cursor, limit } = context.req.valid("query");
    const offering = await findOffering(store, course, term);
    const { id, start } =
      cursor === undefined ? { id: offering.scores?.id, start: 0 } : await resume(store, offering, cursor);
    if (id === undefined) return context.json({ items: [], next: null }, 200);

    const scores = await context.var.cache.scoreSet(store, id);
    if (scores[0] && offeringId(scores[0]) !== offeringId(offering)) throw unknownCursor();
    const stale = isStale(offering, id);
    const items = scores.slice(start, start + limit).map((score) => ({ ...score, stale }));
    const next = start + limit < scores.length ? encodeCursor(`${id} ${start + limit}`) : null;
    return context.json({ items, next }, 200);
  });
}

async function resume(store: Store, offering: OfferingRecord, cursor: string): Promise<{ id: string; start: number }> {
  const [, id, start] = decodeCursor(cursor).match(/^([0-9a-f]{1,64}) (\d+)$/) ?? [];
  if (id === undefined) throw unknownCursor();
  if (!(await isStored(store, offering, id))) throw unknownCursor();
  return { id, start: Number(start) };
}

function describe(offering: OfferingRecord): ApiOffering[] {
  const { course, term, revision, scores } = offering;
  if (revision === null) return [];
  return [
    {
      course,
      term,
      course_alias: alias(course),
      term_alias: alias(term),
      source: kindOf(revision.source),
      state: revision.state,
      term_start: revision.termStart,
      as_of_day: revision.asOfDay,
      data_as_of: revision.dataAsOf,
      enrolments: revision.counts.enrolments,
      numbered: revision.numbered,
      scores: scores && {
        model_id: scores.model,
        bands: scores.bands,
        stale: isStale(offering, scores.id),
        drift: scores.drift,
      },
    },
  ];
}
