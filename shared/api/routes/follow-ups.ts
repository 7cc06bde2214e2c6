import { createRoute, z } from "@hono/zod-openapi";
import { readErasure, requestSweep } from "../../pipeline/erasure/requests.ts";
import { addFollowUp, FOLLOW_UP_KINDS, followUps } from "../../storage/follow-ups.ts";
import { pseudonymsOf } from "../../storage/pseudonyms.ts";
import { readStudentScores } from "../../storage/scores.ts";
import { pageFrom, pageOf, pageQuery } from "../paging.ts";
import { ApiError } from "../problem.ts";
import { type Api, json, needs, PROBLEMS, studentParams } from "../route.ts";
import { findOffering } from "../served.ts";

const followUpSchema = z
  .object({
    id: z.string(),
    institution: z.string(),
    course: z.string().nullable(),
    term: z.string().nullable(),
    student_id: z.string(),
    kind: z.enum(FOLLOW_UP_KINDS),
    note: z.string().nullable(),
    author: z.string(),
    created_at: z.iso.datetime(),
  })
  .openapi("FollowUp");

const entry = z
  .strictObject({
    kind: z.enum(FOLLOW_UP_KINDS),
    note: z.string().max(4000).optional(),
    course: z.string().optional().describe("With `term`, the offering that it concerns"),
    term: z.string().optional(),
  })
  .refine(
    ({ course, term }) => (course === undefined) === (term === undefined),
    "Give both course and term, or neither",
  )
  .refine(({ kind, note }) => kind !== "note" || note?.trim(), "A note needs some text");

export type FollowUpEntry = z.infer<typeof entry>;

const add = createRoute({
  method: "post",
  path: "/v1/students/{id}/follow-ups",
  summary: "Log what was done for a student",
  ...needs("reader"),
  request: { params: studentParams, body: { required: true, ...json("What was done", entry) } },
  responses: { 201: json("The entry", followUpSchema), ...PROBLEMS },
});

const listOwn = createRoute({
  method: "get",
  path: "/v1/students/{id}/follow-ups",
  summary: "List a student's follow-up",
  ...needs("reader"),
  request: { params: studentParams, query: pageQuery },
  responses: { 200: json("Newest first", pageOf(followUpSchema)), ...PROBLEMS },
});

const listAll = createRoute({
  method: "get",
  path: "/v1/follow-ups",
  summary: "List all follow-up",
  ...needs("reader"),
  request: { query: pageQuery },
  responses: { 200: json("Each student's together, newest first", pageOf(followUpSchema)), ...PROBLEMS },
});

export function followUpRoutes(api: Api): void {
  api.openapi(add, async (context) => {
    const { store, caller } = context.var;
    const { id } = context.req.valid("param");
    const { kind, note = null, course, term } = context.req.valid("json");
    const offering = course === undefined ? undefined : await findOffering(store, course, term!);
    const isScored = (await readStudentScores(store, id)).length > 0;
    if (!isScored) throw new ApiError(404, "No score has been served for this student.");
    const about = { student_id: id, course: offering?.course ?? null, term: offering?.term ?? null };
    const added = await addFollowUp(store, { ...about, kind, note, author: caller.id });
    // An erasure may have come between the check and the write.
    if ((await readErasure(store, id)).state !== "none") await requestSweep(store);
    return context.json(added, 201);
  });

  api.openapi(listOwn, async (context) => {
    const { store } = context.var;
    const student = (await pseudonymsOf(store))(context.req.valid("param").id);
    return context.json(await pageFrom(followUps(store), ({ id }) => id, context.req.valid("query"), student), 200);
  });

  api.openapi(listAll, async (context) =>
    context.json(await pageFrom(followUps(context.var.store), ({ id }) => id, context.req.valid("query")), 200),
  );
}
