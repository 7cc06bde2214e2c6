import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { dataset, hasDatasets } from "../helpers/datasets.ts";
import { cellsOf, expectRefusal, read } from "./helpers.ts";

describe("the id column", () => {
  it.each([
    ["Name,Email,Student No.,Quiz", "Al,al@example.edu,0429,9", "0429"],
    ["Username,STUDENT_ID,Quiz", "al,0429,9", "0429"],
    ["Name,Email,Quiz", "Al,Al@example.edu,9", "al@example.edu"],
    ["Student,Quiz", "s17,9", "s17"],
    ["Indeks,Quiz", "204117,9", "204117"],
    [",Quiz", "A0429,9", "A0429"],
    ["Student,Quiz", "Al Ng,9", "1"],
    ["Name,Phone,Quiz", "Al,07700900123,9", "1"],
  ])("of %s gives %s the id %s", async (header, row, id) => {
    const { marks, maxima } = await read([header, row]);
    expect([marks, maxima]).toEqual([{ [id]: [9] }, { Quiz: 10 }]);
  });

  it("numbers the students when there is none, says so, and lets no name out", async () => {
    const result = await read(["Name,Quiz,Feedback", "Ysolde,9,Splendid", "", "Max,7,"]);
    expect(result.marks).toEqual({ 1: [9], 2: [7] });
    expect(result.gradebook.idColumn).toBeNull();
    expect(result.inferred.join()).toContain("numbered from 1");
    expect(JSON.stringify(result)).not.toMatch(/Ysolde|Splendid/);
  });

  it("does not take students called Max and Min for rows of statistics", async () => {
    expect((await read(["Name,Quiz", "Al,9", "Max,7", "Min,8", "Bo,6"])).marks).toEqual({
      1: [9],
      2: [7],
      3: [8],
      4: [6],
    });
    expect((await read(["id,Name,Quiz", "s1,Max,10", "s2,Min,5"])).marks).toEqual({ s1: [10], s2: [5] });
  });
});

describe("the mark columns", () => {
  it.each([
    "Age",
    "Age at entry",
    "Year of birth",
    "IMD decile",
    "Year",
    "Section",
    "Absences",
    "Absences (%)",
    "Quizzes missed",
    "Credits",
    "Exam room",
    "Quiz attempts",
    "No.",
  ])("do not include %s", async (heading) => {
    const result = await read([`id,${heading},Photosynthesis`, "s1,18,7", "s2,19,9"]);
    expect(result.maxima).toEqual({ Photosynthesis: 10 });
    expect(result.inferred).toContain(`Numbers not taken for marks: ${heading}.`);
  });

  it("do not include row counters, years, or letters for a group", async () => {
    const rows = [1, 2, 3, 4].map((n) => `${n},s${n},202${n},${"AB"[n % 2]},${"MF"[n % 2]},${n + 4}`);
    expect((await read(["Lp,id,Rok,Grupa,Plec,Algebra", ...rows])).maxima).toEqual({ Algebra: 10 });
  });

  it("may be a lone score, or letters", async () => {
    expect((await read(["id,Score", "s1,64"])).maxima).toEqual({ Score: 100 });
    const letters = await read(["id,Algebra", "s1,A-", "s2,c", "s3,F"]);
    expect(letters).toMatchObject({ maxima: { Algebra: 100 }, marks: { s1: [92], s2: [75], s3: [40] } });
    expect(letters.inferred.join()).toContain("Letters are read as");
  });

  it("count a mark once when its percentage stands beside it", async () => {
    expect((await read(["id,Quiz,Quiz %", "s1,9,90"])).marks).toEqual({ s1: [9] });
  });

  it("are told apart when headed alike", async () => {
    expect(Object.keys((await read(["id,Lab,Lab,Lab (2)", "s1,9,8,7"])).maxima)).toEqual(["Lab", "Lab (3)", "Lab (2)"]);
  });

  it("keep the final examination apart from the midterm", async () => {
    const { gradebook } = await read(["id,Quiz 1,Midterm exam,Final exam,Final", "s1,9,8,7,6"]);
    expect(gradebook.assessments.map(({ kind }) => kind)).toEqual(["quiz", "assignment", "exam", "exam"]);
  });

  it("are asked for when none is found", async () => {
    expectRefusal(await read(["id,Name,Town", "s1,Al,Hull"]), "no-marks", 1, null);
  });

  it("are not sought in a table of something else", async () => {
    expect((await read(["Item,Cost", "Chalk,3"])).readings).toEqual([null]);
  });
});

describe("maxima", () => {
  it.each([
    ["Quiz /25", "Quiz", 25],
    ["Quiz 1 (25)", "Quiz 1", 25],
    ["Quiz [25 pts]", "Quiz", 25],
    ["Quiz out of 25", "Quiz", 25],
    ["quiz_max_25", "quiz", 25],
    ["Quiz (%)", "Quiz", 100],
    ["Quiz (2)", "Quiz (2)", 20],
    ["Quiz (2026)", "Quiz (2026)", 20],
    ["Quiz 9/14", "Quiz 9/14", 20],
    ["Quiz 1 marks", "Quiz 1 marks", 20],
  ])("under %s make %s out of %d", async (heading, name, max) => {
    expect((await read([`id,${heading}`, "s1,17"])).maxima).toEqual({ [name]: max });
  });

  it.each([
    [["0.8", "1"], 1, [0.8, 1]],
    [["19", "4"], 20, [19, 4]],
    [["103", "61"], 100, [103, 61]],
    [["83 %", "9%"], 100, [83, 9]],
    [["7/12", "9"], 12, [7, 9]],
    [["50%", "18"], 20, [10, 18]],
    [["7/10", "18"], 20, [14, 18]],
  ])("of %j are inferred as %d", async ([first, second], max, [a, b]) => {
    const result = await read(["id,Quiz", `s1,${first}`, `s2,${second}`]);
    expect(result).toMatchObject({ maxima: { Quiz: max }, marks: { s1: [a], s2: [b] } });
    expect(result.inferred).toContain(`Maxima were inferred from the marks: Quiz ${max}.`);
  });

  it("are 100 when a percent sign is left off one cell among several", async () => {
    expect((await read(["id,Quiz", "s1,83%", "s2,61%", "s3,45"])).marks).toEqual({ s1: [83], s2: [61], s3: [45] });
  });

  it("come with weights and due dates from labelled rows, above or below the class", async () => {
    const lines = ["id,Quiz,Essay", "Weight,20%,80%", "Due,02/10/2026,23/10/2026", "s1,9,30", "Points possible,12,60"];
    expect((await read(lines)).gradebook.assessments).toMatchObject([
      { max: 12, weight: 20, dueDate: "2026-10-02" },
      { max: 60, weight: 80, dueDate: "2026-10-23" },
    ]);
  });

  it.each(["", "Total points"])("are the round numbers in a row labelled %j above the class", async (label) => {
    expect((await read(["id,Quiz,Essay", `${label},15,60`, "s1,9,30"])).maxima).toEqual({ Quiz: 15, Essay: 60 });
  });

  it("are not the highest marks that a summary lists", async () => {
    expect(await read(["id,Quiz", "s1,17", "s2,8", "Min,8", "Max,17"])).toMatchObject({
      maxima: { Quiz: 20 },
      ignoredRows: [4, 5],
    });
  });
});

describe("the header", () => {
  it.each([
    [["Biology 101, Autumn", "", "id,Quiz 1,Quiz 2"]],
    [["Name,Biology", "Teacher,Inkwell", "id,Quiz 1,Quiz 2"]],
    [["Quiz results,2026,", "id,Quiz 1,Quiz 2"]],
    [[",Quizzes,", "id,Quiz 1,Quiz 2"]],
    [["id,Quizzes,", ",Quiz 1,Quiz 2"]],
  ])("is found in %j", async (lines) => {
    const { maxima, marks } = await read([...lines, "s1,9,8"]);
    expect([maxima, marks]).toEqual([{ "Quiz 1": 10, "Quiz 2": 10 }, { s1: [9, 8] }]);
  });
});

describe("options", () => {
  const lines = ["Ref,Name,Age,House,P1,P2,Result", "x,Al,17,Red,9,12,W", "y,Bo,18,Blue,7,15,61.5"];

  it("override what would be inferred", async () => {
    const options = { id: "ref", marks: ["p2", "P1"], max: { P1: 12, p2: 40 }, final: "result", section: "House" };
    const { gradebook, maxima } = await read(lines, options);
    expect(maxima).toEqual({ P1: 12, P2: 40 });
    expect(gradebook.students).toMatchObject([
      { id: "x", final: "W", section: "Red" },
      { id: "y", final: 61.5, section: "Blue" },
    ]);
  });

  it("never let the final mark be an assessment too", async () => {
    for (const marks of [undefined, ["P1", "P2"]]) {
      expect((await read(lines, { marks, final: "P2", max: 20 })).maxima).toEqual({ P1: 20 });
    }
  });

  it.each([{ id: "P9" }, { marks: ["P1", "P9"] }, { final: "P9" }, { section: "P9" }])(
    "are refused when they name no column: %j",
    async (options) => expectRefusal(await read(lines, options), "missing-column", 1, "P9"),
  );

  it("are reported when they give a maximum to nothing", async () => {
    expect((await read(lines, { max: { P9: 20 } })).warnings).toEqual([["unused-maximum", null, "P9"]]);
  });

  it("cannot make marks of ages or names", async () => {
    expectRefusal(await read(lines, { marks: ["Age"] }), "protected-column", null, "Age");
    expectRefusal(await read(lines, { marks: ["Name"] }), "no-marks", null, "Name");
  });
});

describe("a long table", () => {
  it("gives maxima, dates and statuses", async () => {
    const { gradebook, marks } = await read([
      "student_id,assignment,score,max_points,due_date,submitted_at,status",
      "s1,Quiz,9,10,2026-09-22,2026-09-21,",
      "s2,Quiz,14,20,2026-09-22,2026-09-25,",
      "s3,Quiz,0,10,2026-09-22,,excused",
      "s1,Essay,,50,2026-10-06,2026-10-05,",
      "s2,Essay,,50,2026-10-06,,",
      "s1,Total,9,60,,,",
    ]);
    expect(marks).toEqual({ s1: [9, "pending"], s2: [7, null], s3: ["excused", null] });
    expect(gradebook.assessments).toMatchObject([
      { max: 10, dueDate: "2026-09-22" },
      { max: 50, dueDate: "2026-10-06" },
    ]);
    expect(gradebook.students[1].marks[0].submittedDate).toBe("2026-09-25");
  });

  it("takes no age for a mark, and finds a final result on any of a student's rows", async () => {
    const { marks, gradebook } = await read(["id,item,score,outcome", "s1,Age,19,", "s1,Quiz,9,Pass"], {
      final: "outcome",
    });
    expect([marks, gradebook.students[0].final]).toEqual([{ s1: [9] }, "Pass"]);
  });

  it("takes yes and no for whether work was submitted", async () => {
    const result = await read(["id,task,mark,submitted", "s1,Essay,,yes", "s2,Essay,,no"]);
    expect(result).toMatchObject({ marks: { s1: ["pending"], s2: [null] }, warnings: [] });
  });

  it("is known by its repeats under any heading, and numbers students who have only names", async () => {
    const { marks, maxima } = await read([
      "Name,Topic,Mark /25",
      "Al,Sets,9",
      "Al,Logic,18",
      "Bo,Sets,7",
      "Bo,Logic,11",
    ]);
    expect([marks, maxima]).toEqual([
      { 1: [9, 18], 2: [7, 11] },
      { Sets: 25, Logic: 25 },
    ]);
  });

  it("takes assessments' names in the options", async () => {
    const lines = ["id,item,score", "s1,G1,9", "s1,G2,11", "s1,G3,12"];
    const { marks, gradebook } = await read(lines, { marks: ["G1"], final: "G3" });
    expect([marks, gradebook.students[0].final]).toEqual([{ s1: [9] }, 12]);
  });
});

it.each([
  ["long", ["id,course,term,item,score", "s1,BIO,Fall 2025,Quiz,9", "s1,CHEM,Fall 2025,Quiz,4"]],
  ["wide", ["id,course,term,Quiz", "s1,BIO,Fall 2025,9", "s1,CHEM,Fall 2025,4"]],
])("a %s table of several courses gives a gradebook for each", async (_, lines) => {
  const { gradebooks } = await read(lines);
  expect(gradebooks.map((book) => [book.course, book.term.name, cellsOf(book).marks])).toEqual([
    ["BIO", "Fall 2025", { s1: [9] }],
    ["CHEM", "Fall 2025", { s1: [4] }],
  ]);
});

describe.skipIf(!hasDatasets)("the Portuguese maths class", () => {
  const bytes = () => readFileSync(dataset("student-mat.csv"));

  it("is read with two marks out of 20", async () => {
    const { maxima, marks } = await read(bytes(), { marks: ["G1", "G2"], max: 20 });
    expect([maxima, Object.keys(marks).length, marks[1]]).toEqual([{ G1: 20, G2: 20 }, 395, [5, 6]]);
  });

  it("has its three marks found among its thirty other columns", async () => {
    expect((await read(bytes())).maxima).toEqual({ G1: 20, G2: 20, G3: 20 });
  });
});
