import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { Fault } from "../../shared/ingest/problems.ts";
import { date } from "../../shared/ingest/table/cells.ts";
import { dateReader } from "../../shared/ingest/table/dates.ts";
import { read, SAMPLES } from "./helpers.ts";
import { workbook } from "./workbook.ts";
import { classes, FORMATS, numberWriter, save, spellings } from "./writers.ts";

const RUNS = { seed: 4, numRuns: 100 };

/** Marks by student and title, so that the order of columns and the case of headings do not matter. */
function byTitle(titles, marks) {
  const named = (cells) => Object.fromEntries(titles.map((title, at) => [title.toLowerCase(), cells[at]]));
  return Object.fromEntries(Object.entries(marks).map(([id, cells]) => [id, named(cells)]));
}

describe.each(Object.entries(FORMATS))("%s", (name, { words, rows, idOf = ({ id }) => id }) => {
  it("reads back as written, however it is saved", async () => {
    await fc.assert(
      fc.asyncProperty(classes, spellings, async ({ items, students }, spelling) => {
        const told = (mark) => (typeof mark === "string" && !(mark in words) ? null : mark);
        const written = students.map((student) => ({
          ...student,
          marks: student.marks.map((mark) => words[mark] ?? told(mark) ?? ""),
        }));
        const result = await read(save(rows({ items, students: written }, numberWriter(spelling)), spelling));

        expect([result.errors, result.warnings, result.format]).toEqual([[], [], name.split(",")[0]]);
        const marks = Object.fromEntries(students.map((student) => [idOf(student), student.marks.map(told)]));
        expect(byTitle(Object.keys(result.maxima), { ...result.marks, max: Object.values(result.maxima) })).toEqual(
          byTitle(
            items.map(({ title }) => title),
            { ...marks, max: items.map(({ max }) => max) },
          ),
        );
        expect(JSON.stringify(result)).not.toMatch(/Brannock|andubay|Kenji/);
      }),
      RUNS,
    );
  });
});

describe("a damaged file", () => {
  const samples = readdirSync(SAMPLES)
    .filter((name) => /\.(?:csv|xls)$/.test(name))
    .map((name) => readFileSync(join(SAMPLES, name)));
  const book = workbook({
    Marks: [
      ["id", "Quiz"],
      ["s1", { percent: 0.5 }],
    ],
  });

  /** It is refused with a cause, or is no gradebook, or is one that later stages can trust. */
  function expectSound({ format, gradebooks = [], errors, problems }) {
    expect(problems.refusesAll).toBe(false);
    if (format !== undefined) expect(gradebooks.length === 0).toBe(errors.length > 0);
    for (const { assessments, students } of gradebooks) {
      for (const list of [assessments, students]) expect(new Set(list.map(({ id }) => id)).size).toBe(list.length);
      expect(assessments.every(({ id, max }) => id !== "" && (max === null || (max >= 0 && max < Infinity)))).toBe(
        true,
      );
      const isSound = ({ status, score }) => (status === "scored" ? Number.isFinite(score) : score === null);
      expect(students.every(({ id, marks }) => id !== "" && marks.every(isSound))).toBe(true);
    }
  }

  it("never throws when bytes are lost or added", async () => {
    const edit = fc.tuple(
      fc.nat(),
      fc.nat(60),
      fc.oneof(fc.uint8Array({ maxLength: 4 }), fc.constantFrom(...'",;\n\r(/%e').map(Buffer.from)),
    );
    await fc.assert(
      fc.asyncProperty(
        fc.constantFrom(...samples, book),
        fc.array(edit, { minLength: 1, maxLength: 3 }),
        async (sample, edits) => {
          const damaged = edits.reduce(
            (bytes, [at, lost, added]) =>
              Buffer.concat([
                bytes.subarray(0, at % (bytes.length + 1)),
                added,
                bytes.subarray((at % (bytes.length + 1)) + lost),
              ]),
            sample,
          );
          expectSound(await read(damaged));
        },
      ),
      { ...RUNS, numRuns: 400 },
    );
  });

  it("never throws on a jumble of the words that the readers know", async () => {
    const headings =
      "id|ID|Name|Email|SID|SIS User ID|item|score|max|course|term|due|Quiz|Quiz (123)|Quiz (Real)|Quiz (Percentage)|Quiz - Max Points|Quiz [Total Pts: 0]|Quiz Points Grade <MaxPoints:x>|__proto__|";
    const values =
      "|||s1|s2|a@b|0|9|-1|1,234|1e308|1e-320|7/0|9/1e-320|5%|A|EX|N/A|Max|Date|Points Possible|2026-10-01|constructor";
    const row = (words) =>
      fc.array(fc.constantFrom(...words.split("|")), { minLength: 5, maxLength: 5 }).map((cells) => cells.join(";"));
    const options = fc.record(
      { final: fc.constant("Quiz"), marks: fc.constant(["score"]), max: fc.constant(20) },
      { requiredKeys: [] },
    );
    await fc.assert(
      fc.asyncProperty(row(headings), fc.array(row(values), { maxLength: 4 }), options, async (header, rows, given) => {
        expectSound(await read([header, ...rows], given));
      }),
      { ...RUNS, numRuns: 1000 },
    );
  });

  it.each([...'a1 ,(-/@"', "a ", "1,", "total ", "[total pts:"])(
    "finishes on 200,000 of %j in a heading and a cell",
    async (piece) => {
      const long = `"${piece.repeat(200_000 / piece.length).replaceAll('"', '""')}"`;
      expectSound(await read([`id;Name;Quiz;${long}`, `s1;${long};${long};${long}`, "s2;Al;9;9"]));
    },
  );
});

describe("dates", () => {
  it("read back from each usual spelling", async () => {
    const days = fc.date({ min: new Date("2001-01-01"), max: new Date("2060-01-01"), noInvalidDate: true });
    const locales = fc.constantFrom("en-US", "en-GB", "de-DE", "es-ES", "fr-FR", "ja-JP");
    const styles = fc.constantFrom("short", "medium", "long");
    await fc.assert(
      fc.property(days, locales, styles, (day, locale, dateStyle) => {
        fc.pre(locale !== "ja-JP" || dateStyle !== "long");
        const { format } = new Intl.DateTimeFormat(locale, { dateStyle, timeZone: "UTC" });
        expect(dateReader([format(new Date("2026-10-31"))])(format(day))).toBe(day.toISOString().slice(0, 10));
      }),
      { ...RUNS, numRuns: 300 },
    );
  });

  it.each([
    ["01/02/2026", "ambiguous-date"],
    ["2026-02-30", "not-a-date"],
    ["Oct 20", "not-a-date"],
  ])("refuse %s", (text, rule) => {
    expect(date(text)).toBeInstanceOf(Fault);
    expect(date(text).rule).toBe(rule);
  });
});
