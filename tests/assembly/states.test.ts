import { expect, test } from "vitest";
import { canvas, canvasName, classOf, read } from "../helpers/gradebooks.ts";

const book = canvas(classOf(6, 2));
const calendar = { termStarts: { "Fall 2025": "2025-09-08" }, termEnds: { "Fall 2025": "2025-12-19" } };
const stamped = (date) => `Fall 2025/${canvasName(date, "BIO")}`;

test.each([
  ["a lone file, however old", canvasName("2019-12-18", "BIO"), "2027-01-10", {}, "running", null],
  ["a week of a term that has since passed", stamped("2025-10-06"), "2027-01-10", {}, "running", null],
  ["that week, with a calendar", stamped("2025-10-06"), "2027-01-10", calendar, "running", 28],
  ["that week, on a given day", stamped("2025-10-06"), "2027-01-10", { asOf: 30 }, "running", 30],
  ["a past term's last days", stamped("2025-12-12"), "2027-01-10", {}, "ended", null],
  ["a past term's last days, with a calendar", stamped("2025-12-12"), "2026-01-10", calendar, "ended", 95],
  ["the last days, while they last", stamped("2025-12-12"), "2025-12-13", calendar, "running", 95],
  ["a stamp after the term", stamped("2026-01-08"), "2026-01-08", {}, "ended", null],
  ["a past term with no stamp", "Fall 2025/BIO.csv", "2026-03-01", {}, "ended", null],
  ["a running term with no stamp", "Fall 2025/BIO.csv", "2025-10-06", calendar, "running", 28],
  ["a given date", "Fall 2025/BIO.csv", "2027-01-10", { ...calendar, asOf: "2025-10-06" }, "running", 28],
  ["a long course on day 112", `2014J/${canvasName("2015-01-21", "BIO")}`, "2027-01-10", {}, "running", null],
])("%s", async (_, name, uploaded, options, state, asOfDay) => {
  const { offerings } = await read({ [name]: book }, options, `${uploaded}T12:00:00.000Z`);

  expect(offerings).toMatchObject([{ state, asOfDay }]);
});

test("a later term in the same export ends an earlier one, and takes the given day", async () => {
  const files = { [stamped("2025-10-06")]: book, "Fall 2026/BIO.csv": book };

  expect((await read(files, { asOf: 30 })).offerings).toMatchObject([
    { term: { name: "Fall 2025" }, state: "ended", asOfDay: null },
    { term: { name: "Fall 2026" }, state: "running", asOfDay: 30 },
  ]);
});

test("a file that names no term ends an earlier term of its own course only", async () => {
  const files = {
    [stamped("2025-10-06")]: book,
    [`Fall 2025/${canvasName("2025-10-06", "ART")}`]: book,
    "BIO.csv": book,
  };

  expect((await read(files)).offerings.map(({ state }) => state)).toEqual(["running", "ended", "running"]);
});

test("a submission that is dated after its upload does not date the export", async () => {
  const rows = "id,assessment,score,submitted\na,Q1,9,2025-10-01\nb,Q1,4,2052-10-01\n";

  const { offerings } = await read({ "Fall 2025/BIO.csv": rows }, calendar, "2025-10-02T12:00:00.000Z");

  expect(offerings).toMatchObject([{ state: "running", asOfDay: 23 }]);
});

test("a week after the given as-of is left out, and named", async () => {
  const { report } = await read(
    { [stamped("2025-10-06")]: book, [stamped("2025-10-13")]: book },
    { asOf: "2025-10-07" },
  );

  expect(report.problems).toMatchObject([{ rule: "after-as-of", file: stamped("2025-10-13") }]);
});

test("a replay of weekly exports shows only what had been exported", async () => {
  const weeks = { [stamped("2025-09-22")]: canvas(classOf(6, 1)) };
  const later = {
    [stamped("2025-12-18")]: canvas(classOf(6, 4)),
    "Fall 2026/BIO.csv": book,
    "outcomes.csv": [
      ["id", "course", "term", "grade"],
      ...classOf(6, 0).map(({ id }) => [id, "BIO", "Fall 2025", "F"]),
    ],
  };
  const options = { ...calendar, asOf: 20 };

  const replay = await read({ ...weeks, ...later }, { ...options, replay: "Fall 2025" });

  expect(replay.offerings).toEqual((await read(weeks, options)).offerings);
  expect((await read(later, { ...options, replay: "Fall 2025" })).report.problems).toMatchObject([{ rule: "replay" }]);
});
