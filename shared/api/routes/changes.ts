/** The change feed. A mark names the score set that each offering had at some moment, and changes lie between two. */
import { createRoute, z } from "@hono/zod-openapi";
import { compareText } from "../../domain/offering.ts";
import { readSweeps } from "../../storage/erasures.ts";
import { inventoryOf } from "../../storage/inventory.ts";
import { dataKeys, digest, offeringId } from "../../storage/keys.ts";
import { decodeJson, encodeJson, putOnce } from "../../storage/objects.ts";
import type { OfferingRecord } from "../../storage/records.ts";
import type { Store } from "../../storage/store.ts";
import { type Cache, isStored } from "../cache.ts";
import { decodeCursor, encodeCursor, pageOf, pageQuery, unknownCursor } from "../paging.ts";
import { ApiError } from "../problem.ts";
import { type Api, json, needs, PROBLEMS } from "../route.ts";
import { isStale, scoreSchema } from "../served.ts";

const changeSchema = z
  .discriminatedUnion("change", [
    z.object({ change: z.literal("scored"), ...scoreSchema.shape }),
    z.object({
      change: z.literal("removed"),
      ...scoreSchema.pick({ institution: true, course: true, term: true, student_id: true }).shape,
    }),
  ])
  .openapi("Change");

const feedSchema = pageOf(changeSchema).extend({
  since: z.string().describe("Send this next time, after the last page"),
});

export type ApiChange = z.infer<typeof changeSchema>;
export type ChangePage = z.infer<typeof feedSchema>;

type Sets = Record<string, string>;
type Position = { from: string; to: string; offering: number; item: number };
type Feed = { store: Store; cache: Cache; offerings: Map<string, OfferingRecord> };

const MARK = /^[0-9a-f]{24}$/;
const NOTHING = digest({});

const listChanges = createRoute({
  method: "get",
  path: "/v1/scores",
  summary: "List changes and removals across offerings, to keep another system in step",
  ...needs("reader"),
  request: {
    query: pageQuery.extend({
      since: z
        .union(
          [z.string().regex(MARK), z.iso.datetime({ offset: true }), z.iso.date()],
          "Give an answer's `since`, or an ISO time",
        )
        .optional()
        .describe("The `since` of the last answer, or a time to start from. Without it, every current score"),
    }),
  },
  responses: {
    200: json("By offering. All pages describe one moment. 410 means start again", feedSchema),
    ...PROBLEMS,
  },
});

export function changeRoutes(api: Api): void {
  api.openapi(listChanges, async (context) => {
    const { store, cache } = context.var;
    const { since = NOTHING, cursor, limit } = context.req.valid("query");
    const offerings = new Map((await store.records.offerings.list()).map((each) => [offeringId(each), each]));
    const feed = { store, cache, offerings };
    const start = cursor === undefined ? await begin(feed, since) : positionOf(cursor);
    const [before, after] = await Promise.all([readMark(store, start.from), readMark(store, start.to)]);
    const changed = Object.keys({ ...before, ...after })
      .filter((id) => before[id] !== after[id])
      .sort(compareText);

    const items: ApiChange[] = [];
    let { offering, item } = start;
    while (offering < changed.length && items.length < limit) {
      const id = changed[offering]!;
      const changes = await changesBetween(feed, id, before[id], after[id]);
      const taken = changes.slice(item, item + limit - items.length);
      items.push(...taken);
      item += taken.length;
      if (item >= changes.length) [offering, item] = [offering + 1, 0];
    }
    const next = offering < changed.length ? encodeCursor([start.from, start.to, offering, item].join(" ")) : null;
    return context.json({ items, next, since: start.to }, 200);
  });
}

async function begin(feed: Feed, since: string): Promise<Position> {
  const { store, offerings } = feed;
  const from = MARK.test(since) ? since : await writeMark(store, await setsAt(feed, Date.parse(since)));
  const current = [...offerings].flatMap(([id, { scores }]) => (scores ? [[id, scores.id]] : []));
  return { from, to: await writeMark(store, Object.fromEntries(current)), offering: 0, item: 0 };
}

function positionOf(cursor: string): Position {
  const [, from, to, offering, item] = decodeCursor(cursor).match(/^([0-9a-f]{24}) ([0-9a-f]{24}) (\d+) (\d+)$/) ?? [];
  if (from === undefined) throw unknownCursor();
  return { from, to: to!, offering: Number(offering), item: Number(item) };
}

/** Each offering's last set by then. One that has since been corrected or retracted counts, for as long as it is kept. */
async function setsAt({ store, cache, offerings }: Feed, time: number): Promise<Sets> {
  const latest = new Map<string, { set: string; at: number }>();
  async function isByThen(set: string): Promise<boolean> {
    const [first] = await cache.scoreSet(store, set);
    const at = Date.parse(first?.scored_at ?? "");
    if (first === undefined || at > time) return false;
    if (at > (latest.get(offeringId(first))?.at ?? 0)) latest.set(offeringId(first), { set, at });
    return true;
  }

  const unserved = new Set((await inventoryOf(store, "scores")).keys());
  for (const { served } of offerings.values()) {
    const newestFirst = Object.keys(served).sort((a, b) => b.localeCompare(a, "en", { numeric: true }));
    for (const asOf of newestFirst) unserved.delete(served[asOf]!);
    for (const asOf of newestFirst) if (await isByThen(served[asOf]!)) break;
  }
  for (const set of unserved) await isByThen(set);

  // A copy from then may hold an erased student, and nothing is left to name them by.
  if (latest.size > 0 && (await readSweeps(store)).erasedAt > time) throw gone();
  return Object.fromEntries([...latest].map(([id, { set }]) => [id, set]));
}

async function writeMark(store: Store, sets: Sets): Promise<string> {
  const mark = digest(sets);
  const key = dataKeys.feed(store.institution, mark);
  if (!(await store.data.head(key))) await putOnce(store.data, key, encodeJson(sets));
  return mark;
}

async function readMark(store: Store, mark: string): Promise<Sets> {
  if (mark === NOTHING) return {};
  const bytes = await store.data.get(dataKeys.feed(store.institution, mark));
  if (bytes === undefined) throw gone();
  return decodeJson(bytes);
}

async function changesBetween(
  { store, cache, offerings }: Feed,
  id: string,
  from?: string,
  to?: string,
): Promise<ApiChange[]> {
  const offering = offerings.get(id);
  const [before, after] = await Promise.all(
    [from, to].map(async (set) => {
      if (set !== undefined && !(await isStored(store, offering, set))) throw gone();
      return set === undefined ? [] : cache.scoreSet(store, set);
    }),
  );
  const stayed = new Set(after!.map((score) => score.student_id));
  const stale = to !== undefined && isStale(offering!, to);
  return [
    ...after!.map((score) => ({ change: "scored" as const, ...score, stale })),
    ...before!
      .filter((score) => !stayed.has(score.student_id))
      .map(({ institution, course, term, student_id }) => ({
        change: "removed" as const,
        institution,
        course,
        term,
        student_id,
      })),
  ];
}

function gone(): ApiError {
  return new ApiError(
    410,
    "The scores from then are no longer kept, as after an erasure. Start again without `since`, and replace your copy.",
  );
}
