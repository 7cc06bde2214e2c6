import { describe, expect, test } from "vitest";
import { canvas, canvasName, classOf, read, rulesIn } from "../helpers/gradebooks.ts";

const ten = classOf(10, 2);
const running = { [`Fall 2026/${canvasName("2026-10-19", "BIO101")}`]: canvas(ten) };
const past = { "Fall 2025/BIO101.csv": canvas(classOf(10, 4)) };
const calendar = {
  "dates.csv": "Term;Start date;End date\nFall 2026;07/09/2026;18/12/2026\nFall 2025;08/09/2025;19/12/2025",
};

function extract(grades, { course = "BIO 101", term = "2025FA", id = (at) => `s${at}`, left = "" } = {}) {
  const rows = grades.map((grade, at) => [id(at), "Somebody", course, term, 3, grade, grade === "W" ? left : ""]);
  return {
    "sis.csv": [
      ["Student ID", "Name", "Course Code", "Term", "Credit hours", "Final Grade", "Withdrawal Date"],
      ...rows,
    ],
  };
}
const GRADES = ["A", "B+", "c", "D-", "F", "W", "I", "AU", "P", "Fail"];

test("a calendar, schedule, roster and activity fill in what a gradebook lacks", async () => {
  const { offerings, report } = await read({
    ...running,
    ...calendar,
    "a.csv": "Assessment,Due date,Weight\nquiz 2,2026-09-14,30%\nQuiz 1,2026-09-21,10\n",
    "b.csv": "Student number,Sex,IMD band,Previous attempts\ns0,f,Oct-20,1\n",
    "c.csv": "student_id,date,clicks\ns0,2026-09-08,2\ns0,2026-09-08,3\ns0,2026-11-30,9\n",
  });

  const [{ assessments, enrolments, ...offering }] = offerings;
  expect(report.problems).toEqual([]);
  expect(report.files.map(({ format }) => format)).toEqual(["Canvas", "schedule", "roster", "activity", "calendar"]);
  expect(offering).toMatchObject({ term: { start: "2026-09-07" }, asOfDay: 42, lengthDays: 103 });
  expect(assessments.slice(0, 2)).toMatchObject([
    { name: "Quiz 2", dueDay: 7, weight: 30 },
    { name: "Quiz 1", dueDay: 14, weight: 10 },
  ]);
  expect(enrolments.slice(0, 2)).toMatchObject([
    { attributes: { gender: "F", deprivation: "10-20%" }, previousAttempts: 1, activity: { days: [1], clicks: [5] } },
    { attributes: { gender: null }, activity: { days: [] } },
  ]);
});

test.each([
  "id,age,Quiz 1,Essay\na1,19,,\na2,20,,\n",
  "id,gender,Algebra,Geometry\na1,F,4,5\na2,M,6,7\n",
  "id,course,term,Essay,Grade\na1,bio,Fall 2027,14,B\na2,bio,Fall 2027,16,A\n",
  "id,course,term,assessment,date,grade\na1,bio,Fall 2027,Essay,2026-10-01,14\na2,bio,Fall 2027,Essay,2026-10-01,9\n",
])("a gradebook with a side file's headings is still a gradebook: %j", async (text) => {
  expect((await read({ "bio.csv": text })).offerings).toMatchObject([{ state: "running" }]);
});

test("headings with no rows are an error, whatever they look like", async () => {
  for (const text of ["Student ID,Name,Age\n", "Student ID,Name,Age,Quiz 1,Essay\n"]) {
    expect((await read({ "bio.csv": text })).report.problems).toMatchObject([{ severity: "error" }]);
  }
});

test("a file of a stated kind says which column it lacks", async () => {
  const { report } = await read({ "x.csv": "id,course,term\na,b,c\n" }, { files: { "x.csv": { kind: "outcomes" } } });

  expect(report.problems).toMatchObject([{ rule: "missing-column", message: expect.stringContaining("grade") }]);
});

describe("the outcomes extract", () => {
  test("finishes an offering, with the registrar's codes, grades and leaving dates", async () => {
    const { offerings, report } = await read({
      ...past,
      ...calendar,
      ...extract([...GRADES, "W"], { left: "2025-10-08" }),
    });

    expect(offerings).toMatchObject([{ state: "finished", asOfDay: null }]);
    expect(offerings[0].enrolments.map(({ outcome }) => outcome)).toEqual(
      "pass pass pass pass fail withdrawn - - pass fail".split(" ").map((word) => (word === "-" ? null : word)),
    );
    expect(offerings[0].enrolments[5].leftDay).toBe(30);
    expect(report.outcomes).toEqual([
      { course: "BIO101", term: "Fall 2025", rows: 11, students: 10, matched: 10, used: true },
    ]);
  });

  test("needs mappings for codes and grades that are its own", async () => {
    const files = { ...past, ...extract([...GRADES.slice(0, -1), "E"], { course: "BIOL-1010", term: "202610" }) };
    const names = { courses: { "BIOL-1010": "BIO101" }, terms: { 202610: "Fall 2025" } };

    const unnamed = await read(files, { mappings: { grades: { E: "fail" } } });
    const ungraded = await read(files, { mappings: names });
    const mapped = await read(files, { mappings: { ...names, grades: { E: "fail" } } });

    expect(unnamed.report.outcomes).toMatchObject([{ course: "BIOL-1010", students: 0, used: false }]);
    expect(ungraded.report.problems[0]).toMatchObject({ rule: "unknown-grade", row: 11, column: "Final Grade" });
    expect([unnamed, ungraded, mapped].map(({ offerings }) => offerings[0].state)).toEqual([
      "ended",
      "ended",
      "finished",
    ]);
  });

  test("is not trained on where it matches poorly", async () => {
    const { offerings, report } = await read({
      ...past,
      ...extract(GRADES, { id: (at) => (at < 5 ? `s${at}` : `x${at}`) }),
    });

    expect(offerings).toMatchObject([{ state: "ended" }]);
    expect(report).toMatchObject({ problems: [{ rule: "poor-match" }], outcomes: [{ matched: 5, used: false }] });
  });

  test("of withdrawals alone takes them out of a term that goes on", async () => {
    const grades = ten.map((_, at) => (at < 6 ? "W" : ""));

    const { offerings, report } = await read({
      ...running,
      ...calendar,
      ...extract(grades, { term: "Fall 2026", left: "2026-10-25" }),
    });

    expect(rulesIn(report)).toEqual([]);
    expect(offerings).toMatchObject([{ state: "running" }]);
    expect(offerings[0].enrolments.map(({ leftDay }) => leftDay)).toEqual(grades.map((grade) => (grade ? 42 : null)));
  });
});
