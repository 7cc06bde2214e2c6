import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { findDamage } from "../../cli/repair/damage.ts";
import { createClient } from "../../shared/api/client.ts";
import { STORE_FORMAT } from "../../shared/storage/format.ts";
import { openPipeline } from "../helpers/pipeline.ts";
import { scratch } from "../helpers/scratch.ts";
import { answersOf } from "./store-answers.ts";

const STORES = join(import.meta.dirname, "../fixtures/stores");

test("the current format has a fixture, which scripts/make-store-fixture.ts writes", () => {
  expect(readdirSync(STORES)).toContain(`${STORE_FORMAT}.tar.gz`);
});

test.each(readdirSync(STORES))(
  "the store in %s gives the answers that it gave, and takes another week",
  async (name) => {
    const folder = scratch();
    execFileSync("tar", ["-xzf", join(STORES, name), "-C", folder]);
    const { key, erased, nextDay, answers } = JSON.parse(readFileSync(join(folder, "expected.json"), "utf8"));
    const pipeline = openPipeline({ folder: join(folder, "store") });
    const fetch = async (url, init) => pipeline.api.request(url, init);
    const client = createClient({ url: "http://localhost", token: key, fetch });

    expect(Object.values(answers.rows[0])).not.toContain(0);
    expect(await answersOf(pipeline as never, client)).toMatchObject(answers);
    expect(findDamage(pipeline as never)).toEqual([]);

    expect(readFileSync(join(folder, "next-week/studentInfo.csv"), "utf8")).toContain(erased);
    expect((await pipeline.run(join(folder, "next-week"))).state).toBe("done");
    const after = await answersOf(pipeline as never, client);
    const fresh = after.scores.filter(({ as_of_day }) => as_of_day === nextDay);
    expect(new Set(fresh.map(({ course }) => course)).size).toBe(4);
    expect(fresh.filter(({ model_id, risk_change }) => model_id !== answers.model.id || risk_change === null)).toEqual(
      [],
    );
    expect(after.scores.map(({ student_id }) => student_id)).not.toContain(erased);
    expect(after.rows[0].score_history).toBe(answers.rows[0].score_history + fresh.length);
    expect(after.failures).toEqual([]);
  },
);
