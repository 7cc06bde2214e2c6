import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { nameKey, startFromName, termKey } from "../../shared/domain/term.ts";
import { readExport } from "../../shared/ingest/export.ts";
import { filesAt } from "../../shared/ingest/files.ts";
import { canvas, canvasName, classOf, folderOf, read, rulesIn } from "../helpers/gradebooks.ts";
import { zipOf } from "../helpers/zip.ts";

const book = canvas(classOf(6, 2));
const text = "id,Quiz 1\na1,4\na2,5\n";
const namesIn = ({ offerings }) => offerings.map(({ course, term }) => `${course} | ${term.name}`);

test.each([
  ["2014J", "2014-10-01"],
  ["Fall 2025", "2025-09-01"],
  ["2026SP", "2026-02-01"],
  ["2025-26 S2", "2026-02-01"],
  ["2025/26", "2025-09-01"],
  ["Fall '24", "2024-09-01"],
  ["Term A", null],
  ["202510", null],
  ["2026-10-05", null],
])("the term %s starts on %s", (name, start) => expect(startFromName(name)).toBe(start));

test("spellings of one name share a key, and other names do not", () => {
  expect(new Set(["Fall 2025", "2025 autumn", "2025FA", "fall_2025"].map(termKey)).size).toBe(1);
  expect(new Set(["BIO 101", "bio-101", "BIO101"].map(nameKey)).size).toBe(1);
  expect(new Set(["BIO-1-11", "BIO-11-1", "C", "C++", "C#"].map(nameKey)).size).toBe(5);
});

test.each([
  [canvasName("2026-10-05", "BIO101"), {}, "BIO101 | current"],
  [`Fall 2026/${canvasName("2026-10-05", "BIO101 (1)")}`, {}, "BIO101 | Fall 2026"],
  ["all exports/Fall 2026/week 3/BIO101.csv", {}, "BIO101 | Fall 2026"],
  ["Fall 2026/BIO101/grades.csv", {}, "BIO101 | Fall 2026"],
  ["gradebooks/2026-10-05/BIO101.csv", {}, "BIO101 | current"],
  ["Fall 2026/a.csv", { course: "Maths", term: "2026J" }, "Maths | 2026J"],
  ["x/a.csv", { term: "2026J", files: { "x/*": { course: "Maths" }, "a.csv": { term: "2026B" } } }, "Maths | 2026B"],
  ["202610/a.csv", { mappings: { courses: { A: "Art" }, terms: { 202610: "Fall 2026" } } }, "Art | Fall 2026"],
  ["Michaelmas/a.csv", { termStarts: { michaelmas: "2026-10-06" } }, "a | Michaelmas"],
  ["BIO101 Fall 2024.csv", {}, "BIO101 | Fall 2024"],
  [canvasName("2026-10-05", "2026FA-BIO-101"), {}, "BIO-101 | 2026FA"],
  ["Fall 2026/PSY 2012 (Fall 2026).csv", {}, "PSY 2012 | Fall 2026"],
  ["Year 9 Maths 2024-25.csv", {}, "Year 9 Maths | 2024-25"],
  ["MATH 2010B.csv", {}, "MATH 2010B | current"],
  ["MATH 2010 Fall.csv", {}, "MATH 2010 Fall | current"],
  ["Fall 2024 final grades/BIO101.csv", {}, "BIO101 | Fall 2024"],
  ["BIO101 Fall 2024/grades.csv", {}, "BIO101 | Fall 2024"],
  ["2025/Fall/BIO101.csv", {}, "BIO101 | 2025 Fall"],
  ["Art/2025-26/Term 2/grades.csv", {}, "Art | 2025-26 Term 2"],
  ["BIO101/grades.csv", {}, "BIO101 | current"],
])("%s with %j is %s", async (name, options, offering) => {
  expect(namesIn(await read({ [name]: book }, options))).toEqual([offering]);
  expect(namesIn(await read({ [name]: book, "earlymark.json": options }))).toEqual([offering]);
});

test("a folder or archive gives the term only if it is named for one", async () => {
  const folder = folderOf({ "Fall 2026/bio.csv": text });

  expect(namesIn(await read(`${folder}/Fall 2026`))).toEqual(["bio | Fall 2026"]);
  expect(namesIn(await read({ "Fall 2026.zip": zipOf([["bio.csv", text]]) }))).toEqual(["bio | Fall 2026"]);
  expect(namesIn(await read({ "mine.zip": zipOf([["mine/bio.csv", text]]) }))).toEqual(["bio | current"]);
});

test.each(["Term A", "Michaelmas 2024", "202410", "AY24-25", "last year", "past"])(
  "a lone folder or archive called %s is asked about, and not scored as the running term",
  async (name) => {
    const folder = join(folderOf({ [`${name}/bio.csv`]: text }), name);

    for (const { report } of [await read(folder), await read({ [`${name}.zip`]: zipOf([["bio.csv", text]]) })]) {
      expect(report).toMatchObject({ problems: [{ rule: "unplaced-term" }], refused: [{ course: "bio", term: name }] });
    }
    expect(namesIn(await read(folder, { termStarts: { [name]: "2024-10-07" } }))).toEqual([`bio | ${name}`]);
  },
);

test.each([
  ["CHEM110", "CHEM110 | current"],
  ["this week", "grades | current"],
  ["new", "grades | current"],
])("grades.csv in a lone folder called %s is %s", async (name, offering) => {
  expect(namesIn(await read(join(folderOf({ [`${name}/grades.csv`]: text }), name)))).toEqual([offering]);
});

test("folders that are given side by side are not taken for one term", async () => {
  const folder = folderOf({ "past/bio.csv": text, "current/bio.csv": "id,Quiz 1\nb1,4\nb2,5\n" });

  const { offerings, report } = await readExport(await filesAt([`${folder}/past`, `${folder}/current`]), {});

  expect(offerings).toMatchObject([{ enrolments: [{ studentId: "b1" }, { studentId: "b2" }] }]);
  expect(report.refused).toEqual([{ course: "bio", term: "past" }]);
});

test("a term that nothing places is asked about", async () => {
  const { offerings, report } = await read({ "Term A/bio.csv": book });

  expect(offerings).toEqual([]);
  expect(report).toMatchObject({ problems: [{ rule: "unplaced-term" }], refused: [{ course: "bio", term: "Term A" }] });
});

describe("in a bulk upload", () => {
  test("a bad file is set aside, and the others go through, even if they are alike", async () => {
    const reading = await read({
      "art.csv": text,
      "bio.csv": text,
      "quotes.csv": 'id,Quiz 1\na1,4\n"a2,5\n',
      "twice.csv": "id,Quiz 1\na1,4\na1,5\n",
      "broken.zip": "PK",
      "notes.pdf": "%PDF",
    });

    expect(namesIn(reading)).toEqual(["art | current", "bio | current"]);
    expect(reading.report.refused.map(({ course }) => course)).toEqual(["quotes", "twice"]);
    expect(reading.report.problems.map(({ file }) => file).sort()).toEqual([
      "broken.zip",
      "notes.pdf",
      "quotes.csv",
      "twice.csv",
    ]);
  });

  test("options that cannot be read refuse everything", async () => {
    const { offerings, report } = await read({ "bio.csv": text, "earlymark.json": { trem: "Fall 2025" } });

    expect(offerings).toEqual([]);
    expect(rulesIn(report)).toEqual(["options"]);
  });

  test("an id column that no file has is an error, and one that another file has leaves an LMS's own", async () => {
    const mixed = await read({ "bio.csv": book, "art.csv": "Seat,Quiz 1\nx,4\ny,5\n" }, { id: "Seat" });

    expect(mixed.offerings.map(({ enrolments }) => enrolments[0]!.studentId)).toEqual(["x", "s0"]);
    expect((await read({ "bio.csv": book }, { id: "Seat" })).report.refused).toMatchObject([{ course: "bio" }]);
  });

  test("the final column need be only in the finished gradebooks", async () => {
    const files = { "Fall 2025/bio.csv": "id,Quiz 1,End\na1,4,9\na2,5,10\n", "bio.csv": text };

    const [past, now] = (await read(files, { final: "End", passMark: 10 })).offerings;

    expect([past.state, now.state]).toEqual(["finished", "running"]);
    expect(past.enrolments).toMatchObject([
      { outcome: "fail", finalMark: 9 },
      { outcome: "pass", finalMark: 10 },
    ]);
    expect(rulesIn((await read(files, { final: "End" })).report)).toEqual(["no-pass-mark"]);
  });
});
