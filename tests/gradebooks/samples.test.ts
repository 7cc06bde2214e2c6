import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { readExport } from "../../shared/ingest/export.ts";
import { filesAt } from "../../shared/ingest/files.ts";
import { inspectionOf } from "../../shared/ingest/inspection.ts";
import { SAMPLES } from "./helpers.ts";

const names = readdirSync(SAMPLES);
const gradebooks = names.filter((name) => /\.(?:csv|tsv|xlsx?|zip)$/.test(name));

describe.each(gradebooks)("%s", (name) => {
  const expected = JSON.parse(readFileSync(join(SAMPLES, name.replace(/\w+$/, "expected.json")), "utf8"));

  it("is inspected as its expected file says", async () => {
    const reading = await readExport(await filesAt([join(SAMPLES, name)]), {});
    const { students, assessments, marks, ignoredColumns, ignoredRows, report } = inspectionOf(reading, { full: true });

    expect(report.problems.filter(({ severity }) => severity === "error")).toEqual([]);
    expect({ students: students.toSorted(), assessments, marks }).toEqual({
      students: expected.students.toSorted(),
      assessments: expected.assessments,
      marks: expected.marks,
    });
    // For a bundle, the expected file lists only what was planted in it.
    if (!name.endsWith(".zip"))
      expect([ignoredColumns, ignoredRows]).toEqual([expected.ignoredColumns, expected.ignoredRows]);
  });
});
