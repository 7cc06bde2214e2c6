import { readFileSync } from "node:fs";
import { join } from "node:path";
import parquet from "@dsnp/parquetjs";
import { describe, expect, it } from "vitest";
import { readStatus } from "../../shared/pipeline/status.ts";
import { readCsv, rewritten } from "../helpers/csv.ts";
import { openPipeline, syntheticExport } from "../helpers/pipeline.ts";

const BIOLOGY = "Synthetic Biology";
const ofBiology = (scores) => scores.filter(({ course }) => course === BIOLOGY);

describe("a week's export", () => {
  it("replaces last week's scores and trains nothing", async () => {
    const pipeline = openPipeline();
    await pipeline.run(await syntheticExport({ day: 56 }));
    const [before] = await pipeline.scores();
    await pipeline.run(await syntheticExport({ day: 63, pastTerms: 0 }));

    const after = await pipeline.scores();
    expect(new Set(after.map(({ as_of_day, model_id }) => `${as_of_day} ${model_id}`))).toEqual(
      new Set([`63 ${before.model_id}`]),
    );
    expect(await pipeline.store.records.models.list()).toHaveLength(1);
  });

  it("does not replace a later week that came first", async () => {
    const pipeline = openPipeline();
    await pipeline.run(await syntheticExport({ day: 63 }));
    const risks = async () =>
      (await pipeline.scores()).map(({ student_id, as_of_day, risk }) => [student_id, as_of_day, risk]);
    const later = await risks();
    await pipeline.run(await syntheticExport({ day: 56, pastTerms: 0 }));
    expect(await risks()).toEqual(later);
  });

  it("leaves a refused offering as it was, and names the cell at fault", async () => {
    const pipeline = openPipeline();
    await pipeline.run(await syntheticExport({ day: 56 }));
    const before = await pipeline.scores();
    const next = await syntheticExport({ day: 63, pastTerms: 0 });
    const item = readCsv(next, "assessments").find((row) => row.code_module === BIOLOGY).id_assessment;
    const at = readCsv(next, "studentAssessment").findIndex((row) => row.id_assessment === item);

    const { state, report } = await pipeline.run(
      rewritten(next, (rows, table) =>
        table === "studentAssessment" ? rows.with(at, { ...rows[at], score: "lots" }) : rows,
      ),
    );

    expect(state).toBe("partial");
    expect(report.problems).toContainEqual(
      expect.objectContaining({ severity: "error", file: "studentAssessment.csv", row: at + 2, column: "score" }),
    );
    const after = await pipeline.scores();
    expect(ofBiology(after)).toEqual(ofBiology(before));
    expect(new Set(after.filter(({ course }) => course !== BIOLOGY).map((score) => score.as_of_day))).toEqual(
      new Set([63]),
    );
  });
});

describe("a replay", () => {
  it("is refused by a store that holds live data", async () => {
    const pipeline = openPipeline();
    const folder = await syntheticExport();
    await pipeline.run(folder);
    const live = await pipeline.scores();
    const term = readCsv(folder, "courses").at(-5).code_presentation;

    const { state, message } = await pipeline.run(folder, { replay: term, asOf: 30 });

    expect([state, message]).toEqual(["refused", expect.stringContaining("already holds live data")]);
    expect(await pipeline.scores()).toEqual(live);
    expect((await readStatus(pipeline.store)).source).toBe("live");
  });
});

describe("the scores table", () => {
  it("opens in parquetjs, an independent reader", async () => {
    const pipeline = openPipeline();
    await pipeline.run(await syntheticExport());
    const [{ key }] = await pipeline.store.results.list("default/scores/");
    const reader = await parquet.ParquetReader.openBuffer(readFileSync(join(pipeline.folder, "results", key)));

    const rows = await Array.fromAsync(reader);

    expect(
      rows.map((row) => [
        row.student_id,
        row.risk,
        row.scored_at.toISOString(),
        row.reasons.list?.map(({ element }) => element) ?? [],
      ]),
    ).toEqual(
      ofBiology(await pipeline.scores()).map((score) => [score.student_id, score.risk, score.scored_at, score.reasons]),
    );
  });
});
