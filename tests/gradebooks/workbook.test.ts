import { describe, expect, it } from "vitest";
import { cellsOf, expectRefusal, read } from "./helpers.ts";
import { workbook } from "./workbook.ts";

const readBook = (sheets, parts, options) => read(workbook(sheets, parts), options, "marks.xlsx");
const SHEET = "xl/worksheets/sheet1.xml";
const MARKS = [
  ["id", "Quiz"],
  ["s1", 9],
];

describe("a workbook", () => {
  it("is read as a person sees it", async () => {
    const { marks, gradebook } = await readBook({
      Marks: [
        ["id", "Quiz", "Essay", "Lab"],
        ["Due", { date: 46287 }],
        [{ padded: 429 }, 7.125, { percent: 0.835 }, { formula: "0.1+0.2", value: 0.30000000000000004 }],
      ],
    });
    expect(marks).toEqual({ "00429": [7.125, 83.5, 0.3] });
    expect(gradebook.assessments[0].dueDate).toBe("2026-09-22");
  });

  it("has its error cells reported", async () => {
    const result = await readBook({ Marks: [...MARKS, ["s2", { error: "#REF!" }]] });
    expect(result).toMatchObject({ marks: { s2: ["pending"] }, warnings: [["unreadable-mark", 3, "Quiz"]] });
  });

  it("is refused for an id that has lost digits, or a mark that became a date", async () => {
    expectRefusal(await readBook({ Marks: [...MARKS, [1.23456789012345e16, 8]] }), "lost-digits", 3, "id");
    expectRefusal(await readBook({ Marks: [...MARKS, ["s2", { date: 46302 }]] }), "date-for-mark", 3, "Quiz");
  });

  it.each([{}, { marks: ["Quiz"] }])(
    "gives a gradebook for each sheet of marks, and passes over the rest: %j",
    async (options) => {
      const sheets = {
        Notes: [["Marks are provisional"]],
        Empty: [],
        List: [
          ["id", "Name"],
          ["s1", "Al"],
        ],
        A: MARKS,
        B: [
          ["id", "Quiz"],
          ["s2", 4],
        ],
      };
      const { readings, errors } = await readBook(sheets, {}, options);
      expect(readings.map((reading) => reading && cellsOf(reading.gradebooks[0]).marks)).toEqual([
        null,
        null,
        { s1: [9] },
        { s2: [4] },
      ]);
      expect(errors).toEqual([]);
    },
  );

  it("names the sheet that a fault is on", async () => {
    const { problems } = await readBook({ A: MARKS, B: [...MARKS, ["s1", 2]] });
    expect(problems.list()).toMatchObject([
      { rule: "repeated-id", row: 3, message: expect.stringContaining("sheet B") },
    ]);
  });

  it("is refused unopened when it would unpack past the limit", async () => {
    const bytes = workbook({ Marks: MARKS });
    // The size that the central directory states for the last part.
    bytes.writeUInt32LE(2 ** 30, bytes.lastIndexOf("PK\x01\x02") + 24);
    expectRefusal(await read(bytes, {}, "marks.xlsx"), "limit", null, null);
  });

  it("is refused when a part is larger than it claims", async () => {
    const bytes = workbook({ Marks: MARKS }, { [SHEET]: " ".repeat(100_000) });
    bytes.writeUInt32LE(10, bytes.lastIndexOf("PK\x01\x02") + 24);
    expectRefusal(await read(bytes, {}, "marks.xlsx"), "unreadable-workbook", null, null);
  });

  it.each([
    '<row r="1"><c r="XFD1"><v>1</v></c></row>',
    '<row r="1048576"><c r="Z1048576"><v>1</v></c></row>',
    '<row r="9999999999"/>',
  ])("is refused before a stray cell fills the memory: %s", async (rows) => {
    const parts = { [SHEET]: `<worksheet><sheetData>${rows}</sheetData></worksheet>` };
    expectRefusal(await readBook({ Marks: [] }, parts), "limit", null, null);
  });

  it.each([
    ["cut short", workbook({ Marks: MARKS }).subarray(0, 900)],
    ["in the old binary format", Buffer.from("d0cf11e0a1b11ae1", "hex")],
    ["empty", workbook({ Marks: [] })],
  ])("is refused when it is %s", async (_, bytes) => {
    expectRefusal(await read(bytes, {}, "marks.xls"), "unreadable-workbook", null, null);
  });
});
