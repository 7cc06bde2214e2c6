import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { describe, expect, it } from "vitest";
import { runSql } from "../../cli/runtime/sql.ts";
import { earlymark } from "../helpers/cli.ts";
import { readCsv, rewritten } from "../helpers/csv.ts";
import { folderOf, sample } from "../helpers/gradebooks.ts";
import { openPipeline, syntheticExport } from "../helpers/pipeline.ts";
import { scratch } from "../helpers/scratch.ts";
import { decoded } from "../helpers/traces.ts";

const ERASED = "SYN-erase-me";

/** Every file in the data folder that holds the id. The database and its log are searched as raw bytes. */
async function tracesOf(id, folder) {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter(
    (entry) => entry.isFile() && entry.name !== "lock",
  );
  const paths = files.map((entry) => join(entry.parentPath, entry.name));
  // Closing a descriptor of its own would drop this process's locks on the database.
  const bytesOf = (path) =>
    path.includes("store.sqlite") ? execFileSync("cat", [path], { maxBuffer: 2 ** 30 }) : readFileSync(path);
  const texts = await Promise.all(paths.map(async (path) => path + (await decoded(path, bytesOf(path)))));
  return paths.filter((_, at) => texts[at].includes(id)).map((path) => relative(folder, path));
}

/** The student is in a finished term as well as the running one. */
async function exportOn(day, pastTerms = 2) {
  const folder = await syntheticExport({ day, pastTerms });
  return rewritten(folder, (rows) =>
    rows.map((row) => (/^SYN-[12]007$/.test(row.id_student) ? { ...row, id_student: ERASED } : row)),
  );
}

function gradebook(name, ids) {
  const path = join(scratch(), name);
  writeFileSync(
    path,
    ["Student ID,Essay,Quiz", ...ids.map((id, at) => `${id},${40 + 7 * at},${90 - 5 * at}`)].join("\n"),
  );
  return path;
}

const sql = async (pipeline, text) => (await runSql(pipeline, text)).rows;
const scoredIds = async (pipeline) => (await pipeline.scores()).map(({ student_id }) => student_id).sort();

async function erase(pipeline, id) {
  const client = await pipeline.client();
  await client.request("DELETE", `/students/${encodeURIComponent(id)}`);
  await pipeline.drain();
  expect((await client.status()).failures).toEqual([]);
  return client.erasure(id);
}

const CLASS = [ERASED, "a1", "a2", "a3", "a4", "a5", "a6"];

describe("erase", () => {
  it("leaves no trace of the id in any file or table, and everyone else's data whole", async () => {
    const pipeline = openPipeline();
    const client = await pipeline.client();
    await pipeline.run(await exportOn(56));
    await pipeline.run(await exportOn(63, 0));
    await pipeline.run(await exportOn(70, 0));
    for (const asOf of ["2026-10-01", "2026-10-08"])
      await pipeline.run(gradebook("art.csv", CLASS), { asOf, max: 100 });
    const refused = join(scratch(), "broken.csv");
    writeFileSync(refused, `Student ID,Essay\n${ERASED},1\n${ERASED},2\n`);
    expect((await pipeline.run(refused)).state).toBe("refused");
    const headers = {
      authorization: `Bearer ${await pipeline.key()}`,
      "content-type": "application/json",
      "idempotency-key": "k",
    };
    await pipeline.api.request(`/v1/students/${ERASED}/follow-ups`, {
      method: "POST",
      headers,
      body: '{"kind":"referred"}',
    });
    await client.addFollowUp("a1", { kind: "contacted" });
    await client.startStudy({ study: "migration" });
    await pipeline.drain();
    const { since } = await client.changes();

    const kept = [
      "select * from enrolments",
      "select * from bags",
      "select * from follow_ups",
      "select * from score_history where data_as_of not in (select data_as_of from scores)",
      "select course, term, student_id, as_of_day, evidence_count from scores",
    ].map((from) => `select * from (${from}) where student_id <> '${ERASED}' order by all`);
    const before = await Promise.all(kept.map((text) => sql(pipeline, text)));
    const history = await client.studentScores("a1");
    const kinds = new Set(
      (await tracesOf(ERASED, pipeline.folder)).map((path) =>
        path
          .split("/")
          .filter((_, at) => at !== 1)
          .slice(0, 2)
          .join("/"),
      ),
    );
    for (const kind of [
      "data/parts",
      "data/revisions",
      "data/scores",
      "data/studies",
      "data/answers",
      "results/follow_ups",
      "results/score_history",
      "results/study_migration_students",
    ]) {
      expect(kinds).toContain(kind);
    }

    expect(await earlymark(["erase", ERASED, "--data", pipeline.folder])).toMatchObject({
      status: 0,
      stdout: expect.stringMatching(/^Erased/),
    });

    expect(await tracesOf(ERASED, pipeline.folder)).toEqual([]);
    expect(before.every((rows) => rows.length > 0)).toBe(true);
    expect(await Promise.all(kept.map((text) => sql(pipeline, text)))).toEqual(before);
    expect((await client.studentScores("a1")).slice(1)).toEqual(history.slice(1));
    expect((await client.status()).failures).toEqual([]);
    expect((await client.reports()).every(({ state }) => state === "succeeded")).toBe(true);
    await expect(client.studentScores(ERASED)).rejects.toMatchObject({ status: 404 });
    await expect(client.changes(since)).rejects.toMatchObject({ status: 410 });
  });

  it("ends at the scores and model of a store that never held the student", async () => {
    const [erased, never] = [openPipeline(), openPipeline()];
    const folder = await exportOn(70);
    await erased.run(folder);
    await (await erased.client()).request("DELETE", `/students/${ERASED}`);
    await erased.drain();
    await never.run(rewritten(folder, (rows) => rows.filter(({ id_student }) => id_student !== ERASED)));

    const risks = async (pipeline) =>
      (await pipeline.scores()).map(({ student_id, risk, model_id }) => [student_id, risk, model_id]);
    expect(readCsv(folder, "studentInfo").some(({ id_student }) => id_student === ERASED)).toBe(true);
    expect(await risks(erased)).toEqual(await risks(never));
  });

  it("keeps the student out of later uploads until an administrator allows them back", async () => {
    const pipeline = openPipeline();
    const client = await pipeline.client();
    const week = async (asOf) => {
      expect((await pipeline.run(gradebook("art.csv", CLASS), { asOf, max: 100 })).state).toBe("done");
      return scoredIds(pipeline);
    };
    await week("2026-10-01");
    await client.request("DELETE", `/students/${ERASED}`);
    await expect(client.allowBack(ERASED)).rejects.toMatchObject({ status: 409 });
    await pipeline.drain();

    expect(await week("2026-10-08")).toEqual(CLASS.slice(1));
    expect(await tracesOf(ERASED, pipeline.folder)).toEqual([]);

    await client.allowBack(ERASED);
    expect(await week("2026-10-15")).toEqual(CLASS);
  });

  it("finds rows of side files in another letter case, now and later, and spares a namesake", async () => {
    const pipeline = openPipeline();
    const roster = () =>
      folderOf({
        "roster.csv": "Student ID,Region\nKX-GONE,Wales\nKx-Gone,Scotland\na1,Wales\n",
        "outcomes.csv": "Student ID,Course,Term,Grade\nkX-gONE,art,Fall 2020,F\n",
      });
    await pipeline.run(gradebook("art.csv", ["kx-gone", "Kx-Gone", "a1"]), { max: 100 });
    expect((await pipeline.run(roster())).state).toBe("done");
    const traces = async () =>
      (await Promise.all(["kx-gone", "KX-GONE", "kX-gONE"].map((id) => tracesOf(id, pipeline.folder)))).flat();

    expect(await erase(pipeline, "kx-gone")).toEqual({ state: "done", found: true, other_case: true });
    expect(await traces()).toEqual([]);
    await pipeline.run(roster());

    expect(await traces()).toEqual([]);
    expect(await sql(pipeline, "select student_id, region from enrolments order by 1")).toEqual([
      { student_id: "Kx-Gone", region: "Scotland" },
      { student_id: "a1", region: "Wales" },
    ]);
  });

  it("takes an email in any letter case, and says when another id is stored in another case", async () => {
    const pipeline = openPipeline();
    await pipeline.run(gradebook("art.csv", ["Ada@Example.edu", "b7", "a1"]), { max: 100 });

    expect(await erase(pipeline, "ADA@example.edu")).toEqual({ state: "done", found: true, other_case: false });
    expect(await earlymark(["erase", "B7", "--data", pipeline.folder])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("another letter case"),
    });
    expect(await scoredIds(pipeline)).toEqual(["a1", "b7"]);
    expect(await erase(pipeline, "b7")).toMatchObject({ found: true, other_case: false });
  });

  it("takes a student out of OneRoster data, and the only student out of a class, also when asked twice", async () => {
    const pipeline = openPipeline();
    await pipeline.run(sample("oneroster-1.2.zip"));
    const [id, ...others] = await scoredIds(pipeline);
    await pipeline.run(gradebook("thesis.csv", [id]), { max: 100 });
    expect(await scoredIds(pipeline)).toEqual([id, id, ...others]);

    for (const _ of [1, 2]) expect(await erase(pipeline, id)).toMatchObject({ state: "done", found: true });

    expect([await tracesOf(id, pipeline.folder), await scoredIds(pipeline)]).toEqual([[], others]);
  });

  it("does not bring back leavers by making their class too small to lose them", async () => {
    const pipeline = openPipeline();
    const five = CLASS.slice(0, 5);
    await pipeline.run(gradebook("art.csv", five), { asOf: "2026-10-01", max: 100 });
    await pipeline.run(gradebook("art.csv", five.slice(0, 4)), { asOf: "2026-10-08", max: 100 });

    await erase(pipeline, ERASED);

    expect(await scoredIds(pipeline)).toEqual(["a1", "a2", "a3"]);
  });

  it("does not take a row number for an id, and says when it found nobody", async () => {
    const pipeline = openPipeline();
    const path = join(scratch(), "anonymous.csv");
    writeFileSync(path, "Essay,Quiz\n50,60\n70,80\n20,30\n");
    await pipeline.run(path, { max: 100 });
    const before = await pipeline.scores();

    const { stdout } = await earlymark(["erase", "2", "--data", pipeline.folder]);

    expect(stdout).toMatch(/^No stored data held this id/);
    expect([before.length, await pipeline.scores()]).toEqual([3, before]);
  });
});
