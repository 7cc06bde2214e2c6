import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { measure } from "../../shared/stats/metrics.ts";
import { parseCsv } from "../helpers/csv.ts";
import { dataset, hasDatasets } from "../helpers/datasets.ts";
import { openPipeline } from "../helpers/pipeline.ts";

test.skipIf(!hasDatasets)("with no history, two marks rank a real class about as well as their sum", async () => {
  const path = dataset("student-mat.csv");
  const rows = parseCsv(readFileSync(path, "utf8")) as Record<string, string>[];
  const pipeline = openPipeline();

  await pipeline.run(path, { marks: ["G1", "G2"], max: 20, course: "maths", term: "current" });

  const risks = new Map((await pipeline.scores()).map(({ student_id, risk }) => [student_id, risk]));
  const fails = rows.map(({ G3 }) => Number(Number(G3) < 10));
  const bySum = measure(
    fails,
    rows.map(({ G1, G2 }) => 1 - (Number(G1) + Number(G2)) / 40),
  ).auc;
  const byRisk = measure(
    fails,
    rows.map((_, at) => risks.get(String(at + 1))),
  ).auc;
  expect(risks.size).toBe(395);
  expect(bySum).toBeCloseTo(0.963, 3);
  expect(byRisk).toBeGreaterThan(bySum - 0.01);
});
