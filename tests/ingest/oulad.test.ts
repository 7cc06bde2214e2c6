import { readdirSync, readFileSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { SPLIT_ABOVE_BYTES } from "../../shared/ingest/oulad/click-sums.ts";
import { folderOf, read, rulesIn, sample } from "../helpers/gradebooks.ts";
import { zipOf } from "../helpers/zip.ts";

const filesIn = (name) =>
  Object.fromEntries(readdirSync(sample(name)).map((file) => [file, readFileSync(join(sample(name), file), "utf8")]));
const original = filesIn("oulad-original");
const { "studentVle.csv": _, ...withoutClicks } = original;
const clean = await read(original);
const extra = JSON.parse(readFileSync(sample("oulad.extra.json"), "utf8"));

const changed = (files, name, from, to) => ({ ...files, [name]: files[name].replace(from, to) });
const mapped = (files, change) => Object.fromEntries(Object.entries(files).map(([name, text]) => change(name, text)));

/** The sample, and a copy of it as course YYY. */
const twoCourses = mapped(withoutClicks, (name, text) => {
  const rows = text.slice(text.indexOf("\n") + 1);
  return [name, text + rows.replaceAll("ZZZ", "YYY").replaceAll(/"99(00\d)"/g, '"88$1"')];
});

test.each(["oulad-original", "oulad-uci", "oulad-kaggle-split"])("%s has its clicks, bands and days", async (name) => {
  const [{ enrolments, assessments }] = (await read(sample(name))).offerings;

  const by = (value) => Object.fromEntries(enrolments.map((each) => [each.studentId, value(each)]));
  const where = (value) => Object.fromEntries(Object.entries(by(value)).filter(([, found]) => found !== null));
  const banked = ({ marks }) => marks.filter((mark) => mark.banked).map((mark) => assessments[mark.assessment].id);
  expect(by(({ activity }) => activity.clicks.reduce((sum, clicks) => sum + clicks, 0))).toEqual(extra.totalClicks);
  expect(by(({ attributes }) => attributes.deprivation)).toEqual(extra.imdBand);
  expect(where((each) => (banked(each).length > 0 ? banked(each) : null))).toEqual(extra.banked);
  expect(where(({ leftDay }) => leftDay)).toEqual(extra.unregisteredDay);
  expect(assessments.filter(({ dueDay }) => dueDay === null).map(({ id }) => id)).toEqual(extra.assessmentsWithoutDate);
});

describe("the same offering comes from", () => {
  const band = (spelling) => changed(original, "studentInfo.csv", /"10-20"/g, spelling);
  test.each(
    Object.entries({
      "a zip": { "oulad.zip": zipOf(Object.entries(original).map(([name, text]) => [`oulad/${name}`, text])) },
      "gzipped files": mapped(original, (name, text) => [`${name}.gz`, gzipSync(text)]),
      "files under other names": mapped(original, (name, text) => [`${[...name].reverse().join("")}.txt`, text]),
      "a click table sent twice": { ...original, "studentVle (1).csv": original["studentVle.csv"] },
      "a title above the clicks": changed(original, "studentVle.csv", /^/, "Clicks\r\n\r\n"),
      "semicolons in UTF-16": mapped(original, (name, text) => [
        name,
        Buffer.from(`\ufeff${text.replaceAll('","', '";"')}`, "utf16le"),
      ]),
      "the band as 20-Oct": band("20-Oct"),
      "the band as Oct-20": band("Oct-20"),
      "the band as 10-20%": band("10-20%"),
      "a folder with litter and a description": { ...original, ".DS_Store": "x", "OULAD.names": "About the data" },
    }),
  )("%s", async (_, files) => {
    const { offerings, report } = await read(files);

    expect(report.problems.filter(({ severity }) => severity === "error")).toEqual([]);
    expect(offerings).toEqual(clean.offerings);
  });

  test("rows in any order", async () => {
    const shuffled = mapped(original, (name, text) => {
      const [header, ...rows] = text.trimEnd().split("\r\n");
      return [
        name,
        fc.shuffledSubarray(rows, { minLength: rows.length }).map((order) => [header, ...order].join("\n")),
      ];
    });
    const unchanged = async (files) => {
      expect((await read(files)).offerings).toEqual(clean.offerings);
    };
    await fc.assert(fc.asyncProperty(fc.record(shuffled), unchanged), { seed: 1, numRuns: 8 });
  });
});

test("the quick way through a click table agrees with the table layer, which a title above the header calls in", async () => {
  const ODD = fc.constantFrom("", "?", "-", "-0", "1.5", "4.00", "1e2", " 3", "9999", "1000000", '1"2', "é", "3,4");
  const cell = (...usual) => fc.oneof({ arbitrary: fc.constantFrom(...usual), weight: 25 }, ODD);
  const cells = fc.tuple(
    cell("ZZZ", "zzz"),
    cell("2014J"),
    cell("9100001", "9100002"),
    cell("7"),
    cell("-3", "0", "12", "5.0"),
    cell("0", "1", "38"),
  );
  const row = fc
    .tuple(cells, fc.boolean())
    .map(([own, quoted]) => own.map((text) => (quoted ? `"${text}"` : text)).join(","));
  const header = "code_module,code_presentation,id_student,id_site,date,sum_click";

  const agree = async (rows, end, tail) => {
    const table = [header, ...rows].join(end) + tail;
    const [quick, slow] = await Promise.all(
      ["", `Clicks${end}`].map((title) => read({ ...withoutClicks, "studentVle.csv": title + table })),
    );
    expect([quick.offerings, quick.report.files, rulesIn(quick.report)]).toEqual([
      slow.offerings,
      slow.report.files,
      rulesIn(slow.report),
    ]);
  };
  const ends = fc.constantFrom("\n", "\r\n", "\r");
  await fc.assert(
    fc.asyncProperty(fc.array(row, { minLength: 1, maxLength: 5 }), ends, fc.constantFrom("", "\n\n"), agree),
    { seed: 1, numRuns: 60 },
  );
});

test.each([90_000, 1_200_000])(
  "a click table of %i rows loses none where its chunks or its halves meet",
  async (length) => {
    const rows = Array.from({ length }, (_, at) => `ZZZ,2014J,910000${1 + (at % 3)},${at},${200 - (at % 7)},2\n`);
    const header = original["studentVle.csv"].split("\n")[0];

    expect(rows.join("").length > SPLIT_ABOVE_BYTES).toBe(length > 90_000);

    const { offerings } = await read({ ...withoutClicks, "studentVle.csv": `${header}\n${rows.join("")}` });

    const { days, clicks } = offerings[0].enrolments[0].activity;
    expect([days, clicks.reduce((sum, each) => sum + each)]).toEqual([
      [194, 195, 196, 197, 198, 199, 200],
      (2 * length) / 3,
    ]);
  },
);

describe("a fault", () => {
  test.each([
    ["studentAssessment.csv", '"0","82"', '"0","820"', 2, "score", "out-of-range"],
    ["studentAssessment.csv", '"9100002"', '"9100099"', 3, "id_student", "unknown-student"],
    ["studentInfo.csv", '"Withdrawn"', '"Gone"', 3, "final_result", "unknown-value"],
    ["studentRegistration.csv", '"27"', '"2014-10-28"', 3, "date_unregistration", "calendar-date"],
    ["assessments.csv", '"12.5"', '"12.5","x"', 2, null, "ragged-row"],
  ])("in %s is named, and refuses only its own offering", async (file, from, to, row, column, rule) => {
    const { offerings, report } = await read(changed(twoCourses, file, from, to));

    expect(report.problems).toMatchObject([{ severity: "error", file, row, column, rule }]);
    expect(report.problems[0].message).not.toMatch(/9100/);
    expect(report.refused).toEqual([{ course: "ZZZ", term: "2014J" }]);
    expect(offerings.map(({ course }) => course)).toEqual(["YYY"]);
  });

  test("in the click table is named too", async () => {
    const { offerings, report } = await read(changed(original, "studentVle.csv", '"-10","1"', '"-10","1.5"'));

    expect(report.problems).toMatchObject([{ file: "studentVle.csv", row: 4, column: "sum_click" }]);
    expect(offerings).toEqual([]);
  });

  test("that could hide any offering's rows refuses them all", async () => {
    const cutShort = { ...twoCourses, "studentAssessment.csv": twoCourses["studentAssessment.csv"].slice(0, -12) };
    const headless = { ...twoCourses, "studentAssessment_2.csv": "99001,9100007,18,0,50\n" };
    const locked = { ...twoCourses, "studentAssessment_2.xlsx": Buffer.from("d0cf11e0", "hex") };

    for (const files of [cutShort, headless, locked]) expect((await read(files)).offerings).toEqual([]);
  });

  test("of a missing column is not taken for a gradebook", async () => {
    const { offerings, report } = await read(changed(withoutClicks, "studentAssessment.csv", "date_submitted", "when"));

    expect(report.problems[0]).toMatchObject({ rule: "missing-column", column: "date_submitted" });
    expect(offerings).toEqual([]);
  });
});

test("an incomplete export says what it waits for", async () => {
  const { report } = await read({ "courses.csv": original["courses.csv"], "vle.csv": original["vle.csv"] });

  expect(report.waitingFor).toEqual(["assessments", "studentInfo", "studentRegistration", "studentAssessment"]);
});

describe("an archive is refused", () => {
  const GB = 2 ** 30;
  const tables = Object.entries(withoutClicks);
  const damaged = zipOf(tables);
  damaged[60] ^= 0xff;
  test.each([
    ["inside another", zipOf([...tables, ["more.zip", zipOf(tables)]]), "limit"],
    ["by the sizes that it states", zipOf([0, 1, 2].map((at) => [`${at}.csv`, "a", 3 * GB])), "limit"],
    ["when an entry outgrows its stated size", zipOf([["a.csv", "a".repeat(9999), 10]]), "bad-archive"],
    ["with too many files", zipOf(Array.from({ length: 10_001 }, (_, at) => [`${at}.csv`, ""])), "limit"],
    ["with a path that leaves its folder", zipOf([...tables, ["../outside.csv", "a"]]), "bad-archive"],
    ["when it is damaged", damaged, "bad-archive"],
  ])("%s", async (_, bytes, rule) => {
    const { offerings, report } = await read({ "export.zip": bytes });

    expect(rulesIn(report)).toEqual([rule]);
    expect(offerings).toEqual([]);
  });
});

test("a file over 5 GB is refused by its size", async () => {
  const folder = folderOf({ ...withoutClicks, "studentVle.csv": "" });
  truncateSync(join(folder, "studentVle.csv"), 5 * 2 ** 30 + 1);

  expect((await read(folder)).report.problems).toMatchObject([{ rule: "limit", file: "studentVle.csv" }]);
});
