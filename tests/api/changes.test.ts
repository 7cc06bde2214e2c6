import { describe, expect, it } from "vitest";
import { openPipeline, syntheticExport } from "../helpers/pipeline.ts";

const keyOf = ({ course, term, student_id }) => `${course} ${term} ${student_id}`;
const risksOf = (scores) => new Map(scores.map((score) => [keyOf(score), score.risk]));

/** Applies the feed to a copy as an integrator would, and gives the mark for next time. */
async function follow(client, copy, since, betweenPages = async () => {}) {
  const changes = [];
  for (let cursor = ""; ; ) {
    const page = await client.call(
      "GET",
      `/scores?limit=37${since ? `&since=${since}` : ""}${cursor && `&cursor=${cursor}`}`,
    );
    for (const item of page.items)
      item.change === "removed" ? copy.delete(keyOf(item)) : copy.set(keyOf(item), item.risk);
    changes.push(...page.items);
    if (page.next === null) return { since: page.since, changes };
    if (cursor === "") await betweenPages();
    cursor = page.next;
  }
}

describe("the change feed", () => {
  it("keeps a copy in step through new weeks, leavers and a publication between two pages", async () => {
    const pipeline = openPipeline();
    const client = await pipeline.client("reader");
    const week = async (day) => pipeline.run(await syntheticExport({ day, pastTerms: 0, students: 300 }));
    await pipeline.run(await syntheticExport({ day: 21, students: 300 }));
    const [copy, atFirst] = [new Map(), risksOf(await pipeline.scores())];

    const first = await follow(client, copy, undefined, () => week(49));
    expect(copy).toEqual(atFirst);

    await week(70);
    const second = await follow(client, copy, first.since);
    expect(second.changes.filter(({ change }) => change === "removed").length).toBeGreaterThan(0);
    expect(copy).toEqual(risksOf(await pipeline.scores()));

    expect(await follow(client, copy, second.since)).toEqual({ since: second.since, changes: [] });
  });

  it("starts from a time", async () => {
    const pipeline = openPipeline();
    const client = await pipeline.client("reader");
    await pipeline.run(await syntheticExport({ day: 21, students: 300 }));
    const [copy, then] = [risksOf(await pipeline.scores()), new Date().toISOString()];
    expect((await follow(client, copy, then)).changes).toEqual([]);

    await pipeline.run(await syntheticExport({ pastTerms: 0, students: 300 }));
    await follow(client, copy, then);

    expect(copy).toEqual(risksOf(await pipeline.scores()));
  });

  it("says to start again from a mark that it does not hold", async () => {
    const client = await openPipeline().client("reader");
    await expect(client.call("GET", `/scores?since=${"0".repeat(24)}`)).rejects.toMatchObject({ status: 410 });
  });
});
