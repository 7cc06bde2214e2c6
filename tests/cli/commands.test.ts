import { existsSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, it } from "vitest";
import { earlymark } from "../helpers/cli.ts";
import { parseCsv, rewritten } from "../helpers/csv.ts";
import { syntheticExport } from "../helpers/pipeline.ts";
import { scratch } from "../helpers/scratch.ts";

const PUBLIC_FIELDS =
  "institution course term student_id as_of_day data_as_of risk p_fail p_withdraw band evidence_count calibrated reasons model_id scored_at".split(
    " ",
  );

describe("after the demo", () => {
  const data = join(scratch(), "it's [a] *folder*");
  const here = (...words) => earlymark([...words, "--data", data]);
  let demo = {};
  beforeAll(async () => {
    demo = await here("demo", "--no-serve", "--students", 150);
  });

  it("the summary says what was read, what won, who is at risk, and that it is made up", () => {
    expect(demo.status).toBe(0);
    for (const said of [
      /SYNTHETIC/,
      /Read \d+ files/,
      /current-grade/,
      / won/,
      /SYN-\d+ +Synthetic \w+ +\d+%/,
      /Parquet tables are in/,
    ]) {
      expect(demo.stdout).toMatch(said);
    }
  });

  it("scores and query print the same rows, with the public fields", async () => {
    const json = JSON.parse((await here("scores", "--format", "json")).stdout);
    const csv = parseCsv((await here("scores")).stdout);
    const queried = await here(
      "query",
      "select * from scores order by course, risk desc, student_id",
      "--format",
      "json",
    );

    expect(json.length).toBeGreaterThan(150);
    expect(JSON.parse(queried.stdout)).toEqual(json);
    expect(Object.keys(csv[0]).filter((name) => PUBLIC_FIELDS.includes(name))).toEqual(PUBLIC_FIELDS);
    expect(csv.map((row) => [row.student_id, Number(row.risk), row.reasons])).toEqual(
      json.map((row) => [row.student_id, row.risk, row.reasons.join("; ")]),
    );
  });

  it("history holds each week once, and another institution sees none of it", async () => {
    const sql =
      "select as_of_day, count(*) - count(distinct (course, student_id)) as repeats from score_history group by all order by 1";
    expect((await here("query", sql)).stdout).toBe("as_of_day,repeats\n42,0\n49,0\n56,0\n63,0\n70,0\n");
    expect((await here("query", "select count(*) as n from scores", "--institution", "other")).stdout).toBe("n\n0\n");
  });

  it("status lists the uploads and no failure", async () => {
    expect((await here("status")).stdout).toMatch(/Data: synthetic[\s\S]+ done [\s\S]+Failures: none/);
  });

  it("bad SQL is the user's to correct", async () => {
    expect(await here("query", "select nonsense from scores")).toMatchObject({
      status: 2,
      stdout: "",
      stderr: expect.stringContaining("nonsense"),
    });
  });
});

describe("run", () => {
  it("suggests a replay when nothing is running", async () => {
    const whole = await syntheticExport();
    const past = rewritten(whole, (rows, table) =>
      table === "studentInfo" ? rows.map((row) => ({ ...row, final_result: row.final_result || "Pass" })) : rows,
    );
    const { status, stdout } = await earlymark(["run", past, "--data", scratch()]);
    expect([status, stdout]).toEqual([
      0,
      expect.stringMatching(/Nothing in this export is running[\s\S]+--replay "\d{4}[A-L]"/),
    ]);
  });

  it("exits with 2 and publishes nothing for a file that is no export", async () => {
    const [file, data] = [join(scratch(), "notes.csv"), scratch()];
    writeFileSync(file, "Dear all,\nThe meeting is on Monday.\n");
    const { status, stdout, stderr } = await earlymark(["run", file, "--data", data]);
    expect([status, stdout, stderr]).toEqual([2, "", expect.stringContaining("notes.csv")]);
    expect(readdirSync(join(data, "results"))).toEqual([]);
  });
});

describe("a mistake in a command", () => {
  it.each([
    [["run", "nowhere"], "nowhere does not exist"],
    [["run", ".", "--as-of", "23/11/2026"], "--as-of takes a day"],
    [["scores"], "There is no data folder"],
    [["scores", "--format", "xml"], "csv, json"],
    [["scores", "--url", "http://example.invalid"], "must start with https://"],
    [["key", "create", "--institution", "../up"], "cannot be an institution"],
    [["frobnicate"], "unknown command"],
  ])("%j exits with 2, says why and makes no folder", async (words, said) => {
    const cwd = scratch();
    const { status, stderr } = await earlymark(words, { cwd });
    expect([status, stderr]).toEqual([2, expect.stringContaining(said)]);
    expect(existsSync(join(cwd, ".earlymark"))).toBe(false);
  });
});
