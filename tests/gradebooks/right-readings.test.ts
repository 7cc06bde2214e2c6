import { describe, expect, it } from "vitest";
import { expectRefusal, read } from "./helpers.ts";

/** One student's mark in a column out of 2,000, or out of 20. */
const cell = async (text, max = 20) => read(["id\tQuiz", `Max\t${max}`, `s1\t${text}`]);

describe("numbers", () => {
  it.each([
    ["18,5", 18.5],
    ["18.5", 18.5],
    [",5", 0.5],
    ["1.85E+01", 18.5],
    ["１８", 18],
    ["'-1.50", -1.5],
    ["−2", -2],
    ["83 %", 16.6],
    ["83,5%", 16.7],
    ["7/10", 14],
    ["7,5 / 10", 15],
    ["7 out of 10", 14],
    ["12 pts", 12],
    ["22", 22],
    ["B+", 17.6],
    ["complete", 20],
    ["7,125", 7.125],
  ])("reads %s out of 20 as %d", async (text, score) => {
    expect(await cell(text)).toMatchObject({ marks: { s1: [score] }, errors: [], warnings: [] });
  });

  it.each(["1,050.00", "1.050,00", "1 050", "1\u00a0050,0", "1'050"])("reads %s as 1050", async (text) => {
    expect((await cell(text, 2000)).marks).toEqual({ s1: [1050] });
  });

  it("reads a decimal comma in a maximum, wherever that is given", async () => {
    const inRow = await read(["id;Quiz", "Out of;18,5", "s1;9"]);
    const inHeading = await read(["id;Quiz (max 18,5)", "s1;9"]);
    const inColumn = await read(["id;Quiz;Quiz max", "s1;9;18,5"]);
    for (const { maxima } of [inRow, inHeading, inColumn]) expect(maxima).toEqual({ Quiz: 18.5 });
  });

  it.each(["1,234", "1.234"])("refuses %s by row and column where nothing settles it", async (text) => {
    expectRefusal(await cell(text, 2000), "ambiguous-number", 3, "Quiz");
    expectRefusal(await cell("9", text), "ambiguous-number", 2, "Quiz");
    expectRefusal(await read(["id;Quiz", `s1;${text}`]), "ambiguous-number", 2, "Quiz");
  });

  it("settles it by the decimal mark of the other cells", async () => {
    expect((await read(["id;Essay", "s1;1.234", "s2;980,5"])).marks.s1).toEqual([1234]);
    expect((await read(["id;Essay", "s1;1.234", "s2;980.5"])).marks.s1).toEqual([1.234]);
  });

  it("refuses it where the decimal mark says a thousand and the other marks say not", async () => {
    expectRefusal(await read(["id;Quiz", "s1;1,234", "s2;9.5"]), "ambiguous-number", 2, "Quiz");
    expectRefusal(await read(["id;Quiz /20", "s1;1,234", "s2;9.5"]), "ambiguous-number", 2, "Quiz /20");
  });

  it.each(["07-Oct", "Jul-10", "7. Okt", "07/10/2026"])("refuses a mark that became the date %s", async (text) => {
    expectRefusal(await read(["id,Quiz", `s1,${text}`, "s2,0/10"]), "date-for-mark", 2, "Quiz");
  });

  it("refuses a slip that would stretch or pass the scale", async () => {
    expectRefusal(await cell("185"), "above-maximum", 3, "Quiz");
    const lines = [12, 14, 15, 17, 19, 999].map((mark, at) => `s${at},${mark}`);
    expectRefusal(await read(["id,Quiz", ...lines]), "stray-mark", 7, "Quiz");
  });
});

describe("ids", () => {
  it.each(["0429", '"=""0429"""', "'0429", " 0429 ", "０４２９"])("keeps the zero of %s", async (text) => {
    expect(Object.keys((await read(["id,Quiz", `${text},9`])).marks)).toEqual(["0429"]);
  });

  it.each(["1.23457E+16", "1,23457E+16", "1e+16"])("refuses %s, whose digits are lost", async (text) => {
    expectRefusal(await read(["id;Quiz", "1;8", `${text};9`]), "lost-digits", 3, "id");
  });

  it("refuses a repeated id with different marks, and counts an exact repeat once", async () => {
    expectRefusal(await read(["id,Quiz", "s1,9", "s2,8", "s1,7"]), "repeated-id", 4, "id");
    expectRefusal(await read(["id,item,score", "s1,Quiz,9", "s1,quiz,7"]), "repeated-id", 3, "id");
    expectRefusal(await read(["email,Quiz", "A@example.edu,9", "a@example.edu,7"]), "repeated-id", 3, "email");
    const repeat = await read(["id,Quiz", "s1,9", "s1,9.0"]);
    expect(repeat.gradebook.students).toHaveLength(1);
    expect(repeat.warnings).toEqual([["repeated-row", 3, "id"]]);
  });

  it("refuses a student with no id rather than lose them", async () => {
    expectRefusal(await read(["id,Name,Quiz", "s1,Al,9", ",Bo,8"]), "missing-id", 3, "id");
  });
});

describe("totals", () => {
  it.each([
    "Final Score Reflection",
    "Lab total recall",
    "Average speed",
    "Term 1 mark",
    "Final project",
    "Bronze Age essay",
  ])("reads %s as an assessment", async (title) => {
    expect(Object.keys((await read([`id,Quiz,${title}`, "s1,9,4"])).maxima)).toEqual(["Quiz", title]);
  });

  it.each([
    "Total",
    "Course total",
    "Final Score",
    "final_grade",
    "Quiz average",
    "Total quizzes",
    "Total (100)",
    "Overall %",
    "Gesamtpunkte",
    "%",
    "Grade",
  ])("does not read %s as one", async (title) => {
    const { maxima, ignoredColumns } = await read([`id,Quiz,${title}`, "s1,9,4"]);
    expect([Object.keys(maxima), ignoredColumns]).toEqual([["Quiz"], [title]]);
  });

  it.each([
    ["sum", [3, 13, 15]],
    ["mean", [1.5, 6.5, 7.5]],
  ])("knows a %s by its values under any heading", async (_, [a, b, c]) => {
    const { maxima } = await read(["id,Algebra,Wynik,Logic", `s1,1,${a},2`, `s2,9,${b},4`, `s3,7,${c},8`]);
    expect(Object.keys(maxima)).toEqual(["Algebra", "Logic"]);
  });
});

describe("cells with no score", () => {
  it.each([
    ["EX", "excused"],
    ["Exempt", "excused"],
    ["not marked", "pending"],
    ["", null],
    ["-", null],
    ["?", null],
    ["absent", null],
    ["0", 0],
  ])("reads %j as %s", async (text, status) => {
    expect(await cell(text)).toMatchObject({ marks: { s1: [status] }, warnings: [] });
  });

  it.each(["about 9", "#DIV/0!", "Infinity", "1e999"])("reports %s and never counts it as zero", async (text) => {
    const result = await read(["id,Quiz", `s1,${text}`, "s2,8"]);
    expect(result).toMatchObject({ marks: { s1: ["pending"] }, warnings: [["unreadable-mark", 2, "Quiz"]] });
  });

  it("says which words it took for no mark", async () => {
    expect((await cell("N/A")).inferred).toContain('"n/a" is read as no mark.');
  });

  it("keeps a column that nobody has reached, with no marks in it", async () => {
    expect(await read(["id,Quiz,Capstone", "s1,9,"])).toMatchObject({
      maxima: { Capstone: null },
      marks: { s1: [9, null] },
    });
  });
});

describe("rows", () => {
  it("refuses one wider than its header, unless the extra cells are empty", async () => {
    expectRefusal(await read(["id,Name,Quiz", "s1,Al,9", "s2,Ng, Bo,8"]), "ragged-row", 3, null);
    expectRefusal(await read(["id,Name,Quiz,", "s1,Al,9,", "s2,Ng, Bo,8,"]), "ragged-row", 3, null);
    expect((await read(["id,Quiz", "s1,9,, ,", "s2,8"])).marks).toEqual({ s1: [9], s2: [8] });
  });

  it("refuses a file that was cut short", async () => {
    expectRefusal(await read("id,Quiz,Essay\ns1,9,40\ns2,1"), "truncated", 3, null);
    expectRefusal(await read('id,Name,Quiz\ns1,Al,9\ns2,"Ng, B'), "broken-quotes", 3, null);
  });

  it("reports one that was typed without its last cells", async () => {
    const result = await read(["id,Quiz,Essay", "s1,9,40", "s2,8"]);
    expect(result).toMatchObject({ marks: { s2: [8, null] }, warnings: [["short-row", 3, null]] });
  });

  it("accounts for every row and column that it does not read", async () => {
    const result = await read([
      "Biology",
      "id,Name,Quiz,",
      "s1,Al,9,see me",
      "Average,,9,",
      ",,9,",
      "Printed: Monday,,,",
    ]);
    expect(result).toMatchObject({ ignoredRows: [1, 4, 5, 6], ignoredColumns: ["Name", "column 4"] });
    expect(result.marks).toEqual({ s1: [9] });
  });

  it.each(["Average (n = 2)", "Pass rate", "平均"])("makes no student of %s below numbered ids", async (label) => {
    const result = await read(["id,Quiz", "101,9", "102,8", `${label},8.5`]);
    expect([result.marks, result.ignoredRows]).toEqual([{ 101: [9], 102: [8] }, [4]]);
  });

  it("keeps a username with no digit", async () => {
    expect(Object.keys((await read(["id,Quiz", "al1,9", "bo2,8", "cy,7"])).marks)).toEqual(["al1", "bo2", "cy"]);
  });

  it("passes over a header that was pasted in again", async () => {
    expect((await read(["id,Quiz", "s1,9", "id,Quiz", "s2,8"])).marks).toEqual({ s1: [9], s2: [8] });
  });
});

describe("limits", () => {
  const wide = (columns, heading) => {
    const others = Array.from({ length: columns - 2 }, (_, at) => `${heading} ${at}`);
    return [["id", "Quiz", ...others].join(), ["s1", 9, ...others.map(() => 1)].join()];
  };

  it("reads 5,000 columns and refuses one more", async () => {
    expect((await read(wide(5000, "A rather long heading"), { marks: ["Quiz"] })).marks).toEqual({ s1: [9] });
    expectRefusal(await read(wide(5001, "A rather long heading")), "limit", 1, null);
  });

  it("refuses more than 1,000 assessments", async () => {
    expectRefusal(await read(wide(1002, "Lab")), "limit", null, null);
  });
});
