import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { runSql } from "../../cli/runtime/sql.ts";
import { canvas, canvasName, classOf, folderOf } from "../helpers/gradebooks.ts";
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

const TERM = "Fall 2025";
const week = (date, marked, size = 60) => ({ [`${TERM}/${canvasName(date, "BIO")}`]: canvas(classOf(size, marked)) });
const calendar = (start) => ({ "calendar.csv": `term,start\n${TERM},${start}\n` });
const outcomes = (size) => ({
  "outcomes.csv": [
    ["student id", "course", "term", "grade"],
    ...classOf(size, 0).map(({ id }, row) => [id, "BIO", TERM, row % 3 === 0 ? "F" : "B"]),
  ],
});
const sql = async (pipeline, query) => (await runSql(pipeline, query)).rows.map(Object.values);

test("a calendar that comes late or is corrected doubles no week in the history or the grades", async () => {
  const pipeline = openPipeline();
  const uploads = [week("2025-10-06", 2), week("2025-11-03", 3), calendar("2025-09-08"), calendar("2025-09-10")];

  for (const files of [...uploads, outcomes(60)]) await pipeline.run(folderOf(files));

  const expected = [
    [null, 60],
    [54, 60],
  ];
  const history = "SELECT as_of_day, count(*) FROM score_history GROUP BY data_as_of, 1 ORDER BY data_as_of";
  expect(await sql(pipeline, history)).toEqual(expected);
  expect(await sql(pipeline, "SELECT as_of_day, n FROM grades ORDER BY data_as_of")).toEqual(expected);
});

test("a pinned model is not graded on outcomes that it was trained on", async () => {
  const pipeline = openPipeline();
  const client = await pipeline.client("admin");
  for (const files of [week("2025-10-06", 2, 150), week("2025-11-03", 3, 150)]) await pipeline.run(folderOf(files));
  const extract = await pipeline.run(folderOf(outcomes(150)));
  const [{ id }] = await client.list("/models");
  await client.call("POST", `/models/${id}/pin`);
  await client.call("POST", `/uploads/${extract.id}/retract`);
  await pipeline.drain();
  expect((await pipeline.scores())[0].model_id).toBe(id);

  await pipeline.run(folderOf(outcomes(150)));

  expect(await sql(pipeline, "SELECT model_id, n FROM grades")).toEqual([["starter", 150]]);
});

test("a card counts each table's row numbers as different students, and says that nobody in them withdrew", async () => {
  const pipeline = openPipeline();
  const client = await pipeline.client("reader");
  const table = (size) => [["Q1", "Q2", "Q3", "Result"], ...classOf(size, 4).map(({ marks }) => marks)];
  const files = folderOf({ [`${TERM}/BIO.csv`]: table(90), [`${TERM}/LAW.csv`]: table(75) });

  await pipeline.run(files, { marks: ["Q1", "Q2", "Q3"], max: 10, final: "Result", passMark: 5 });

  const [{ id }] = await client.list("/models");
  const { card } = await client.call("GET", `/models/${id}`);
  expect(card.evaluation.students).toBe(165);
  expect(card.cautions).toContainEqual(expect.stringMatching(/^None of the held-out students withdrew/));
});
