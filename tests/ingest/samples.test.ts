import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { inspectionOf } from "../../shared/ingest/inspection.ts";
import { earlymark } from "../helpers/cli.ts";
import { read, sample } from "../helpers/gradebooks.ts";
import { openPipeline } from "../helpers/pipeline.ts";

const names = readdirSync(sample(""));
const samples = names
  .filter((name) => name.endsWith(".expected.json"))
  .map((expected) => {
    const stem = expected.replace(".expected.json", "");
    const { students, assessments, marks } = JSON.parse(readFileSync(sample(expected), "utf8"));
    const name = names.find((other) => other.replace(/\.(?:csv|xls|zip)$/, "") === stem);
    return { name, expected: { students, assessments, marks } };
  });

const cellsOf = ({ students, assessments, marks }: { students?; assessments?; marks? }) => ({
  students,
  assessments,
  marks,
});

test.each(samples)("inspecting $name gives its students, assessments and marks", async ({ name, expected }) => {
  const inspection = inspectionOf(await read(sample(name)), { full: true });

  expect(inspection.report.problems.filter(({ severity }) => severity === "error")).toEqual([]);
  expect(cellsOf(inspection)).toEqual(expected);
});

test("the command prints the same", async () => {
  const { name, expected } = samples.find(({ name }) => name === "canvas.csv");

  const { status, stdout } = await earlymark(["inspect", sample(name), "--json", "--full"]);

  expect(status).toBe(0);
  expect(cellsOf(JSON.parse(stdout))).toEqual(expected);
});

/** The samples' one student who is suspended, unavailable or past the end of their enrolment. */
const GONE = { "moodle-grades.csv": "53370", "blackboard.xls": "00582", "oneroster-1.2.zip": "u-53370" };

test.each(samples.filter(({ name }) => !name.startsWith("oulad")))(
  "running $name scores everyone who is still in the class",
  async ({ name, expected }) => {
    const pipeline = openPipeline();

    const upload = await pipeline.run(sample(name), {});

    const scores = await pipeline.scores();
    expect(upload.state).toBe("done");
    expect(scores.map(({ student_id }) => student_id).sort()).toEqual(
      expected.students.filter((id) => id !== GONE[name]).sort(),
    );
    expect(scores.every(({ risk, calibrated }) => risk > 0 && risk < 1 && !calibrated)).toBe(true);
  },
);
