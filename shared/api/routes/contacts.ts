import { createRoute, z } from "@hono/zod-openapi";
import pLimit from "p-limit";
import { type ContactList, contactList } from "../../audit/contacts.ts";
import { alias } from "../../storage/keys.ts";
import { ApiError } from "../problem.ts";
import { type Api, json, needs, PROBLEMS } from "../route.ts";
import { type ApiScore, isStale, scoreSchema } from "../served.ts";

/** With a few courses each, this many students fit in Lambda's 6 MB response. */
const MOST_CONTACTS = 1000;
const READS_AT_ONCE = 16;

export type ApiContacts = ContactList<ApiScore>;

const query = z.object({
  capacity: z.coerce.number().int().min(1).max(MOST_CONTACTS).default(50).describe("How many can be contacted"),
  course: z.string().optional().describe("Only this course, by its name or alias"),
  term: z.string().optional().describe("Only this term, by its name or alias"),
});

const contactsSchema = z
  .object({
    students: z.int().describe("How many could have been listed"),
    unknown: z.int().describe("How many are left off because nothing is known of them yet"),
    likely_at_risk: z
      .object({ expected: z.number(), low: z.int(), high: z.int() })
      .describe("Among those listed, with the range that holds 95% of outcomes if the risks are right"),
    expected_in_all: z.number().describe("How many of all the students are likely to be at risk"),
    calibrated: z.boolean(),
    items: z.array(
      z.object({
        student_id: z.string(),
        risk: z.number().describe("In their worst course"),
        scores: z.array(scoreSchema),
      }),
    ),
  })
  .openapi("Contacts");

const listContacts = createRoute({
  method: "get",
  path: "/v1/contacts",
  summary: "List the students to contact first, each once across their courses",
  ...needs("reader"),
  request: { query },
  responses: { 200: json("Highest risk first", contactsSchema), ...PROBLEMS },
});

export function contactRoutes(api: Api): void {
  api.openapi(listContacts, async (context) => {
    const { store, cache } = context.var;
    const { capacity, course, term } = context.req.valid("query");
    const matches = (name: string, wanted: string | undefined) => wanted === undefined || alias(name) === alias(wanted);
    const offerings = (await store.records.offerings.list()).filter(
      (offering) => offering.scores && matches(offering.course, course) && matches(offering.term, term),
    );
    if (offerings.length === 0 && (course ?? term) !== undefined) {
      throw new ApiError(404, "No running offering has that course and term. GET /v1/offerings lists them.");
    }
    const scored = await pLimit(READS_AT_ONCE).map(offerings, async (offering) => {
      const { id } = offering.scores!;
      const stale = isStale(offering, id);
      const scores = (await cache.scoreSet(store, id)).map((score) => ({ ...score, stale }));
      return { scores, numbered: offering.revision!.numbered };
    });
    return context.json(contactList(scored, capacity), 200);
  });
}
