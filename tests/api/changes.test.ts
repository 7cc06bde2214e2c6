import { setTimeout } from "node:timers/promises";
import { describe, expect, it } from "vitest";
import { canvas, canvasName, classOf, folderOf } from "../helpers/gradebooks.ts";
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

  const week = (date, course, size, time) =>
    folderOf({ [`Fall 2026/${canvasName(date, course, time)}`]: canvas(classOf(size, 2)) });
  const now = async () => setTimeout(2, new Date().toISOString());

  it.each(["mark", "time"])("follows a correction, a retraction and a term's end from a %s", async (kind) => {
    const pipeline = openPipeline();
    const client = await pipeline.client();
    const { id } = await pipeline.run(week("2026-10-05", "art", 6));
    await pipeline.run(week("2026-10-05", "bio", 10));
    const copy = risksOf(await pipeline.scores());
    const retract = () => client.retract(id).then(pipeline.drain);
    const steps = [
      [() => pipeline.run(week("2026-10-05", "bio", 9, "1700")), 15],
      [retract, 9],
      [() => pipeline.run(week("2027-01-02", "bio", 9)), 0],
    ];

    for (const [step, size] of steps) {
      const since = kind === "mark" ? (await client.changes()).since : await now();
      await step();
      await follow(client, copy, since);
      expect([copy.size, copy]).toEqual([size, risksOf(await pipeline.scores())]);
    }
  });

  it("says to start again from a time before an erasure", async () => {
    const pipeline = openPipeline();
    const client = await pipeline.client();
    await pipeline.run(week("2026-10-05", "art", 6));
    const since = await now();
    await client.request("DELETE", "/students/s1");
    await pipeline.drain();

    await expect(client.changes(since)).rejects.toMatchObject({ status: 410 });
    expect((await client.changes("2020-01-01")).items).toHaveLength(5);
  });

  it("says to start again from a mark that it does not hold", async () => {
    const client = await openPipeline().client("reader");
    await expect(client.call("GET", `/scores?since=${"0".repeat(24)}`)).rejects.toMatchObject({ status: 410 });
  });
});
