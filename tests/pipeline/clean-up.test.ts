import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, describe, expect, it, vi } from "vitest";
import { runSql } from "../../cli/runtime/sql.ts";
import { collection } from "../../shared/storage/collection.ts";
import { inventoryOf } from "../../shared/storage/inventory.ts";
import { openPipeline, syntheticExport } from "../helpers/pipeline.ts";
import { scratch } from "../helpers/scratch.ts";

afterEach(() => vi.useRealTimers());

async function tidyAfter(days, { platform, drain }) {
  vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + days * 86_400_000, shouldAdvanceTime: true });
  await platform.bus.publish([{ type: "tidy-due", detail: { institution: "default" } }]);
  await drain();
}

describe("clean-up", () => {
  it("removes what has been superseded for a week, and keeps weekly snapshots and served history", async () => {
    const pipeline = openPipeline();
    const { store } = pipeline;
    const client = await pipeline.client();
    await pipeline.run(await syntheticExport({ day: 56 }));
    await pipeline.run(await syntheticExport({ day: 63, pastTerms: 0 }));
    const [{ model_id: first }] = await pipeline.scores();
    // Under a pin, a model for another seed is trained and never serves; then the first seed comes back.
    await client.pin(first);
    await pipeline.run(await syntheticExport({ pastTerms: 0 }), { seed: 2 });
    await pipeline.run(await syntheticExport({ pastTerms: 0 }), { seed: 3 });
    await client.pin(null);
    await pipeline.drain();
    const counts = async () =>
      Object.fromEntries(
        await Promise.all(
          ["scores", "model", "revision"].map(async (kind) => [kind, (await inventoryOf(store, kind)).size]),
        ),
      );
    const history = async () => (await runSql(pipeline, "select * from score_history order by all")).rows;
    const [{ student_id }] = await pipeline.scores();
    const served = async () => (await client.studentScores(student_id)).map(({ stale: _, ...score }) => score);
    const [before, rows, own] = [await counts(), await history(), await served()];
    expect(before).toEqual({ scores: 16, model: 3, revision: 20 });

    await tidyAfter(2, pipeline);
    await tidyAfter(6, pipeline);
    expect(await counts()).toEqual(before);
    expect(await store.uploads.list("default/")).not.toEqual([]);

    await tidyAfter(23, pipeline);
    expect(await counts()).toEqual({ scores: 12, model: 2, revision: 20 });
    expect([await history(), await served()]).toEqual([rows, own]);
    expect((await client.models()).map(({ id }) => id)).toContain(first);
    expect((await store.uploads.list("default/")).filter(({ key }) => key.endsWith(".csv"))).toEqual([]);
  });

  it("does not expire a file that has never been read", async () => {
    const pipeline = openPipeline();
    await pipeline.store.uploads.put("default/maths.csv", new TextEncoder().encode("id,Quiz\na,1\n"));
    await tidyAfter(40, pipeline);
    expect(await pipeline.store.uploads.list("default/")).toHaveLength(1);
  });
});

describe("a store in a newer format", () => {
  it("is refused by name, by the pipeline and by the API", async () => {
    const pipeline = openPipeline();
    await collection(pipeline.platform.table, "#format").put("current", 2);
    const path = join(scratch(), "maths.csv");
    writeFileSync(path, "id,Quiz\na,1\n");

    expect(await pipeline.run(path)).toMatchObject({
      state: "failed",
      message: expect.stringContaining("has format 2"),
    });
    await expect((await pipeline.client()).scores()).rejects.toThrow("Upgrade Earlymark");
  });
});
