import { createRoute, z } from "@hono/zod-openapi";
import { kindOf, SOURCE_KINDS } from "../../pipeline/source.ts";
import { accessLog } from "../../storage/access-log.ts";
import { pseudonymsOf } from "../../storage/pseudonyms.ts";
import { CURRENT } from "../../storage/records.ts";
import { ROLES } from "../access.ts";
import { pageFrom, pageOf, pageQuery } from "../paging.ts";
import { type Api, json, needs, PROBLEMS } from "../route.ts";

const meSchema = z
  .object({ id: z.string(), institution: z.string(), role: z.enum(ROLES), source: z.enum(SOURCE_KINDS) })
  .openapi("Caller");

const entrySchema = z
  .object({
    at: z.iso.datetime(),
    actor: z.string().describe("A key's id, a person's user name or a system's client id"),
    role: z.string(),
    action: z.string(),
    students: z.int().describe("How many students' data it touched"),
  })
  .openapi("AuditEntry");

export type ApiCaller = z.infer<typeof meSchema>;
export type ApiAuditEntry = z.infer<typeof entrySchema>;

const me = createRoute({
  method: "get",
  path: "/v1/me",
  summary: "Get the credential's institution and role",
  ...needs("reader"),
  responses: { 200: json("The caller", meSchema), ...PROBLEMS },
});

const audit = createRoute({
  method: "get",
  path: "/v1/audit",
  summary: "List who read or changed students' data",
  ...needs("admin"),
  request: {
    query: pageQuery.extend({ student_id: z.string().max(200).optional().describe("Only this student's data") }),
  },
  responses: {
    200: json("Newest first. With a student, a page can be short or empty and still have a next", pageOf(entrySchema)),
    ...PROBLEMS,
  },
});

export function accessRoutes(api: Api): void {
  api.openapi(me, async (context) => {
    const { store, caller } = context.var;
    const source = kindOf((await store.records.source.get(CURRENT))?.source ?? "live");
    return context.json({ id: caller.id, institution: caller.institution, role: caller.role, source }, 200);
  });

  api.openapi(audit, async (context) => {
    const { store } = context.var;
    const { student_id: student, ...paging } = context.req.valid("query");
    const wanted = student === undefined ? undefined : (await pseudonymsOf(store))(student);
    const page = await pageFrom(accessLog(store), ({ id }) => id, paging);
    const items = page.items
      .filter(({ students }) => wanted === undefined || students.includes(wanted))
      .map(({ at, actor, role, action, students }) => ({ at, actor, role, action, students: students.length }));
    return context.json({ items, next: page.next }, 200);
  });
}
