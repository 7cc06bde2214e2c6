import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { openPipeline } from "../helpers/pipeline.ts";
import { scratch } from "../helpers/scratch.ts";

/** Twelve students, of whom the first does well at first and then badly. */
async function uploadWeek(pipeline, { asOf, marks, hasIds }) {
  const markOf = (student, item) => (student > 0 ? 50 + 3 * student : item === 0 ? 90 : 5);
  const rows = Array.from({ length: 12 }, (_, student) => [
    `s${student}`,
    ...marks.map((_, item) => markOf(student, item)),
  ]);
  const lines = [["student_id", ...marks], ...rows].map((cells) => cells.slice(hasIds ? 0 : 1).join());
  const path = join(scratch(), "biology.csv");
  await writeFile(path, lines.join("\n"));
  expect(await pipeline.run(path, { asOf, marks, max: 100 })).toMatchObject({ state: "done" });
  return pipeline.scores();
}

async function twoWeeks(pipeline, hasIds) {
  return [
    await uploadWeek(pipeline, { asOf: "2025-10-06", marks: ["Essay", "Quiz"], hasIds }),
    await uploadWeek(pipeline, { asOf: "2025-10-13", marks: ["Essay", "Quiz", "Report"], hasIds }),
  ];
}

test("weekly gradebooks with no calendar give each student's change, and lose none to a repeated upload", async () => {
  const pipeline = openPipeline();

  const [before, after] = await twoWeeks(pipeline, true);

  const earlier = new Map(before.map((score) => [score.student_id, score.risk]));
  for (const score of after) expect(score.risk_change).toBe(score.risk - earlier.get(score.student_id));
  expect(after.find((score) => score.student_id === "s0").risk_change).toBeGreaterThan(0);
  expect(await uploadWeek(pipeline, { asOf: "2025-10-13", marks: ["Essay", "Quiz", "Report"], hasIds: true })).toEqual(
    after,
  );
});

test("row numbers give no change and join no student's history", async () => {
  const pipeline = openPipeline();
  const client = await pipeline.client("reader");

  const [, after] = await twoWeeks(pipeline, false);

  expect(after.map((score) => score.risk_change)).toEqual(Array(12).fill(null));
  await expect(client.call("GET", `/students/${after[0].student_id}/scores`)).rejects.toMatchObject({ status: 404 });
});
