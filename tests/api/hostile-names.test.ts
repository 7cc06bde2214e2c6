import { readdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { parseHTML } from "linkedom";
import Papa from "papaparse";
import { describe, expect, it } from "vitest";
import { runSql } from "../../cli/runtime/sql.ts";
import { createRandom } from "../../shared/stats/random.ts";
import { earlymark } from "../helpers/cli.ts";
import { parseCsv } from "../helpers/csv.ts";
import { openPipeline } from "../helpers/pipeline.ts";
import { scratch } from "../helpers/scratch.ts";

const hostile = (kind) => `=../${kind}/..\\"'; drop table scores; <script>x</script><x-y z="{{1}}">&amp;%2e?#*`;
const [course, item, student] = ["course", "item", "student"].map(hostile);

function gradebook(seed, size, items) {
  const random = createRandom(seed);
  const rows = Array.from({ length: size }, (_, at) => {
    const level = at === 0 ? 0 : 20 + 60 * random();
    return [at === 0 ? student : `s${at}`, ...items.map(() => Math.round(level + 15 * random()))];
  });
  const path = join(scratch(), "marks.csv");
  writeFileSync(path, Papa.unparse([["Student ID", ...items], ...rows]));
  return path;
}

const pipeline = openPipeline({ folder: join(scratch(), "store") });
const client = await pipeline.client();
await pipeline.run(gradebook(1, 90, [item, "Essay", "Test", "Final"]), {
  course,
  term: "Fall 2025",
  max: 100,
  final: "Final",
  passMark: 55,
});
await pipeline.run(gradebook(2, 30, [item, "Essay"]), { course, max: 100 });
await client.addFollowUp(student, { kind: "note", note: hostile("note") });
for (const study of ["first-unit", "migration"]) await client.startStudy({ study });
await pipeline.drain();
const name = { course, term: "current" };

describe("a course, item and student named with markup, quotes, slashes, dots and a leading =", () => {
  it("come back from the API as they were, by name and by alias", async () => {
    const { course_alias, term_alias } = await client.offering(name);
    expect((await client.offeringScores({ course: course_alias, term: term_alias }))[0]).toMatchObject({
      course,
      student_id: student,
    });
    expect(await client.studentScores(student)).toMatchObject([{ course }]);
    expect((await client.marks(student, name)).map((mark) => mark.name)).toContain(item);
    expect(
      (await client.list(`/audit?student_id=${encodeURIComponent(student)}`)).map(({ action }) => action),
    ).toContain("GET /v1/students/:id/scores");
  });

  it("are text in SQL and in CSV", async () => {
    const sql =
      "select course, student_id, note from scores join (select student_id, note from follow_ups) using (student_id)";
    expect((await runSql(pipeline, sql)).rows).toEqual([{ course, student_id: student, note: hostile("note") }]);
    for (const words of [["scores"], ["query", sql], ["contacts", "--format", "csv"]]) {
      const [first] = parseCsv((await earlymark([...words, "--data", pipeline.folder])).stdout);
      expect(first).toMatchObject({ course: `'${course}`, student_id: `'${student}` });
    }
  });

  it("are text in the model card and in reports", async () => {
    const reports = await client.reports();
    const [{ id: model }] = await client.models();
    expect(reports.map(({ state }) => state)).toEqual(["succeeded", "succeeded", "succeeded"]);
    for (const path of [`/models/${model}/card`, ...reports.map(({ id }) => `/reports/${id}/html`)]) {
      const html = await (await client.request("GET", path)).text();
      const { document } = parseHTML(html);
      expect([path, document.querySelectorAll("script, x-y").length, html.includes("<script")]).toEqual([
        path,
        0,
        false,
      ]);
      expect(document.body.textContent).toContain(course);
    }
  });

  it("reach no object key", () => {
    const paths = readdirSync(dirname(pipeline.folder), { recursive: true });
    expect(paths.filter((path) => !/^store(\/\w[\w.-]*)*$/.test(path))).toEqual([]);
  });
});
