import { renameSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { createRandom, shuffled } from "../../shared/stats/random.ts";
import { readCsv, rewritten } from "../helpers/csv.ts";
import { dataset, hasDatasets } from "../helpers/datasets.ts";
import { openPipeline, syntheticExport } from "../helpers/pipeline.ts";

async function estimates(paths, options) {
  const pipeline = openPipeline();
  expect((await pipeline.run(paths, options)).state).toBe("done");
  const scores = await pipeline.scores();
  expect(scores.length).toBeGreaterThan(100);
  return scores.map(({ course, student_id, risk, p_withdraw, band, reasons }) => ({
    course,
    student_id,
    risk,
    p_withdraw,
    band,
    reasons,
  }));
}

/** What the institution could have exported on that day, made without any of Earlymark's own rewinding. */
function exportedOn(folder, term, day) {
  const isLater = (cell) => cell !== "" && Number(cell) > day;
  const termOf = new Map(readCsv(folder, "assessments").map((row) => [row.id_assessment, row.code_presentation]));
  const key = (row) => `${row.code_module} ${row.code_presentation} ${row.id_student}`;
  const unregistered = new Set(
    readCsv(folder, "studentRegistration")
      .filter((row) => row.code_presentation === term && isLater(row.date_registration))
      .map(key),
  );
  const moduleOf = new Map(readCsv(folder, "assessments").map((row) => [row.id_assessment, row.code_module]));
  return rewritten(folder, (rows) =>
    rows.flatMap((row) => {
      const own = {
        code_module: moduleOf.get(row.id_assessment),
        code_presentation: termOf.get(row.id_assessment),
        ...row,
      };
      if (own.code_presentation !== term) return own.code_presentation < term ? row : [];
      if (unregistered.has(key(own)) || isLater(row.date_submitted ?? "") || (row.sum_click && isLater(row.date)))
        return [];
      if ("final_result" in row) return { ...row, final_result: "" };
      return isLater(row.date_unregistration ?? "") ? { ...row, date_unregistration: "" } : row;
    }),
  );
}

describe("a replay", () => {
  it.each([12, 45, 133])("on day %i gives the risks of an export cut on that day", async (day) => {
    const whole = await syntheticExport({ pastTerms: 3 });
    const term = [...new Set(readCsv(whole, "courses").map((row) => row.code_presentation))].at(-2);
    expect(await estimates(whole, { replay: term, asOf: day })).toEqual(
      await estimates(exportedOn(whole, term, day), { asOf: day }),
    );
  });

  it.skipIf(!hasDatasets).each(["oulad", "oulad-with-clicks"])(
    "of %s gives the risks of an export cut on day 56",
    async (name) => {
      const replayed = await estimates(dataset(name), { replay: "2014J", asOf: 56 });
      expect(replayed).toEqual(await estimates(exportedOn(dataset(name), "2014J", 56), { asOf: 56 }));
    },
  );
});

describe("the same input and seed", () => {
  it("give the same risks whatever the order of rows and files", async () => {
    const plain = await syntheticExport();
    const random = createRandom(7);
    const mixed = rewritten(plain, (rows) => shuffled(rows, random));
    for (const [at, table] of [
      "studentRegistration",
      "studentInfo",
      "studentAssessment",
      "courses",
      "assessments",
    ].entries()) {
      renameSync(join(mixed, `${table}.csv`), join(mixed, `${at}.csv`));
    }
    expect(await estimates(mixed)).toEqual(await estimates(plain));
  });
});
