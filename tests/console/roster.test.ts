import { describe, expect, it } from "vitest";
import { nameIn } from "../../web/names.ts";
import { namesIn } from "../../web/roster.ts";
import { workbook } from "../gradebooks/workbook.ts";

const ROWS = [
  ["Student list", "", "", ""],
  ["Student No.", "Email", "First name", "Last name"],
  ["417", "Zoe@Example.edu", "Zoë", "Müller"],
  ["AB12", "jose@example.edu", "José", "Ng"],
];
const text = (separator) => ROWS.map((cells) => `${cells.join(separator)}\r\n`).join("");

describe("a roster", () => {
  it.each([
    ["CSV UTF-8", "r.csv", Buffer.from(`\ufeff${text(",")}`)],
    ["CSV", "r.csv", Buffer.from(text(","), "latin1")],
    ["CSV with semicolons", "r.csv", Buffer.from(`sep=;\r\n${text(";")}`, "latin1")],
    ["Unicode text", "r.txt", Buffer.from(`\ufeff${text("\t")}`, "utf16le")],
    ["a workbook", "r.xlsx", workbook({ Roster: ROWS })],
  ])("names its students when Excel saved it as %s", async (_, name, bytes) => {
    const names = await namesIn(new File([bytes], name));

    expect(["00417", "zoe@example.edu", "ab12", "41"].map((id) => nameIn(names, id))).toEqual([
      "Zoë Müller",
      "Zoë Müller",
      "José Ng",
      undefined,
    ]);
  });

  it("says what it needs", async () => {
    await expect(namesIn(new File(["Name,Essay\nAda,5\n"], "r.csv"))).rejects.toThrow(/with an id column/);
  });
});
