import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect } from "vitest";
import { readGradebook } from "../../shared/ingest/gradebooks/read.ts";
import { Problems } from "../../shared/ingest/problems.ts";
import { openTables } from "../../shared/ingest/table/open.ts";
import { scratch } from "../helpers/scratch.ts";

export const SAMPLES = fileURLToPath(new URL("../fixtures/exports", import.meta.url));

const folder = scratch();
let written = 0;

export function fileOf(name, content) {
  const path = join(folder, String(written++));
  writeFileSync(path, Array.isArray(content) ? `${content.join("\n")}\n` : content);
  return { name, path };
}

/** Reads bytes, text or a list of lines as one file. `errors` and `warnings` are `[rule, row, column]`. */
export async function read(content, options = {}, name = "marks.csv") {
  const problems = new Problems();
  const readings = [];
  for (const table of await openTables(fileOf(name, content), problems)) {
    readings.push(await readGradebook(table, options, problems));
  }
  const reading = readings.find(Boolean) ?? null;
  const gradebook = reading?.gradebooks[0];
  return { ...reading, readings, gradebook, ...(gradebook && cellsOf(gradebook)), ...problemsOf(problems) };
}

export function problemsOf(problems) {
  const of = (severity) =>
    problems
      .list()
      .filter((problem) => problem.severity === severity)
      .map(({ rule, row, column }) => [rule, row, column]);
  return { problems, errors: of("error"), warnings: of("warning") };
}

/** `maxima` by name, and `marks` by student in assessment order, with null for missing work. */
export function cellsOf({ assessments, students }) {
  const rowOf = (marks) => {
    const cells = assessments.map(() => null);
    for (const { assessment, status, score } of marks) cells[assessment] = status === "scored" ? score : status;
    return cells;
  };
  return {
    maxima: Object.fromEntries(assessments.map(({ name, max }) => [name, max])),
    marks: Object.fromEntries(students.map(({ id, marks }) => [id, rowOf(marks)])),
  };
}

/** The file is refused for this one cause, and no other file with it. */
export function expectRefusal(result, ...cause) {
  expect(result.errors).toEqual([cause]);
  expect(result.gradebook).toBeUndefined();
  expect(result.problems.refusesAll).toBe(false);
}
