import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { decodeParquet } from "../../shared/storage/parquet.ts";
import { STUDY_TABLES } from "../../shared/storage/study-tables.ts";
import { sourceAt } from "../../shared/studies/source.ts";
import { earlymark } from "../helpers/cli.ts";
import { openPipeline } from "../helpers/pipeline.ts";
import { scratch } from "../helpers/scratch.ts";
import { randomClass, study } from "./helpers.ts";

const QUIZZES = [1, 2, 3];
const LAYOUTS = {
  Canvas: {
    final: "Final Score",
    head: [
      `Student,ID,SIS User ID,SIS Login ID,Section,${QUIZZES.map((quiz) => `Quiz ${quiz} (8810${quiz})`)},Current Score,Final Score`,
      "    Points Possible,,,,,100.00,100.00,100.00,(read only),(read only)",
    ],
    row: (id, scores, final) => `"Doe, Jo",7${id.slice(1)},${id},${id},A,${scores},${final},${final}`,
  },
  Moodle: {
    final: "Course total (Real)",
    head: [
      `First name,Last name,ID number,Institution,Department,Email address,${QUIZZES.map((quiz) => `Quiz: Quiz ${quiz} (Real)`)},Course total (Real),Last downloaded from this course`,
    ],
    row: (id, scores, final) => `Jo,Doe,${id},,,${id}@example.edu,${scores},${final},1793620800`,
  },
};
const classes = ["BIO101", "CHEM110"].map((course, seed) => randomClass(60, 3, { course, seed }));

function gradebooks({ head, row }) {
  const folder = scratch();
  for (const { course, enrolments } of classes) {
    const rows = enrolments.map(({ studentId, marks, finalMark }) =>
      row(
        studentId,
        marks.map(({ score }) => score),
        finalMark,
      ),
    );
    writeFileSync(join(folder, `${course}.csv`), [...head, ...rows].join("\n"));
  }
  return folder;
}

describe.each(Object.entries(LAYOUTS))("finished %s gradebooks", (_, layout) => {
  it.each([
    ["first-unit", {}],
    ["migration", {}],
    ["cohorts", { epochs: 1, sample: 20 }],
  ])("give the %s study the figures of the marks in them", async (name, options) => {
    const source = await sourceAt([gradebooks(layout)], { final: layout.final, passMark: 50 });
    const figures = ({ results }) =>
      results.map((row) => Object.values(row).filter((value) => typeof value === "number"));
    expect(figures(await study(name, source, options))).toEqual(figures(await study(name, classes, options)));
  });
});

describe("earlymark study", () => {
  const words = ["study", "first-unit", gradebooks(LAYOUTS.Canvas), "--final", "Final Score", "--pass-mark", 50];

  it("prints the finding, writes the same rows as JSON and Parquet, and stores nothing", async () => {
    const cwd = scratch();
    const { status, stdout } = await earlymark([...words, "--courses", "bio101", "--kernel", "RBF"], { cwd });
    const { finding, options, results } = JSON.parse(readFileSync(join(cwd, "reports/first-unit.json"), "utf8"));

    expect({ status, kernel: options.kernel, rows: results.length }).toEqual({ status: 0, kernel: "rbf", rows: 6 });
    expect(stdout).toContain(finding);
    expect(
      await decodeParquet(STUDY_TABLES.study_first_unit, readFileSync(join(cwd, "reports/study_first_unit.parquet"))),
    ).toMatchObject(results);
    expect(readdirSync(cwd)).toEqual(["reports"]);
  });

  it("keeps a study of files in a named data folder, without the students erased there", async () => {
    const pipeline = openPipeline();
    await pipeline.run(words[2]);
    await (await pipeline.client("admin")).call("DELETE", "/students/S00007");
    await pipeline.drain();

    const { stdout } = await earlymark([
      ...words.with(1, "migration"),
      "--data",
      pipeline.folder,
      "--out",
      scratch(),
      "--json",
    ]);

    const [{ key }] = await pipeline.store.results.list("default/study_migration_students/");
    const kept = await decodeParquet({ student_id: "string" }, await pipeline.store.results.get(key));
    expect(kept).toHaveLength(118);
    expect(JSON.stringify(kept) + stdout).not.toContain("S00007");
  });

  it.each([
    [["--cost", "0"], "--cost: "],
    [["--as-of", "28"], "would use all of their work"],
    [["--courses", "ART"], 'There is no course "ART". Choose from: BIO101, CHEM110.'],
  ])("refuses %j with status 2, and writes nothing", async (more, message) => {
    const out = join(scratch(), "out");
    const { status, stdout, stderr } = await earlymark([...words, ...more, "--out", out]);
    expect({ status, stdout, written: existsSync(out) }).toEqual({ status: 2, stdout: "", written: false });
    expect(stderr).toContain(message);
  });
});
