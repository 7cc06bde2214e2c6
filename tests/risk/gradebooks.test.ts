import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { whatIfBags } from "../../shared/bags/what-if.ts";
import { COLUMN } from "../../shared/risk/columns.ts";
import { featuresOf } from "../../shared/risk/features.ts";
import { rewind } from "../../shared/risk/rewind.ts";
import { createScorer } from "../../shared/risk/score.ts";
import { STARTER_MODEL } from "../../shared/risk/starter.ts";
import { trainAndValidate } from "../../shared/risk/train.ts";
import { anyRows, asGradebook, estimates, finished, gradebook, risks } from "./classes.ts";

const RUNS = { seed: 1, numRuns: 300 };
const history = [2020, 2021].map((year) => asGradebook(finished(year, { size: 400 })));
const { baselines } = await trainAndValidate(history, { seed: 1, baselines: ["logistic", "trees", "current-grade"] });
const MODELS = [STARTER_MODEL, ...baselines];

/** Forty students with middling marks, and blanks wherever `isBlank` says so. */
const classOf = (width, isBlank = () => false) =>
  Array.from({ length: 40 }, (_, row) =>
    Array.from({ length: width }, (_, column) =>
      isBlank(row, column) ? null : 62 + ((7 * row + 3 * column + 10) % 21),
    ),
  );

describe("the starter model", () => {
  test("never lowers a risk for a worse mark, in a what-if or in the next export", async () => {
    const maxima = fc.constantFrom(100, null);
    const property = fc.property(anyRows, maxima, fc.nat(), fc.nat(), (rows, max, pick, lower) => {
      const scored = rows[0].flatMap((cell, at) => (typeof cell === "number" && cell > 0 ? at : []));
      fc.pre(scored.length > 0);
      const column = scored[pick % scored.length];
      const worse = rows.with(0, rows[0].with(column, lower % rows[0][column]));
      const [before, after] = [rows, worse].map((each) => gradebook(each, () => ({ max })));
      const [was, whatIf] = createScorer(STARTER_MODEL, before)([before.bags[0], after.bags[0]]);
      expect(whatIf.risk).toBeGreaterThanOrEqual(was.risk);
      expect(risks(STARTER_MODEL, after)[0]).toBeGreaterThanOrEqual(was.risk - 1e-6);
    });
    await fc.assert(property, RUNS);
  });

  test("is unmoved by a column that nobody has reached", async () => {
    const property = fc.property(anyRows, (rows) => {
      const [without, withEmpty] = [rows, rows.map((row) => [...row, null])].map((each) => gradebook(each));
      const expected = risks(STARTER_MODEL, without).map((risk) => expect.closeTo(risk, 4));
      expect(risks(STARTER_MODEL, withEmpty)).toEqual(expected);
    });
    await fc.assert(property, RUNS);
  });

  test("says that it is not calibrated, and cannot tell failing from withdrawing", () => {
    const [first] = estimates(STARTER_MODEL, gradebook(classOf(2)));
    expect(first).toMatchObject({ calibrated: false, p_fail: null, p_withdraw: null });
  });
});

describe.each(MODELS)("in a gradebook without dates, $recipe", (model) => {
  const firstRisk = (rows, columnOf) => risks(model, gradebook(rows, columnOf))[0];
  const withFuture = (rows) => rows.map((row) => [...row, null, null, null]);

  test("gives any student a probability, and their stored risk for their own marks", async () => {
    const property = fc.property(anyRows, fc.constantFrom(100, 80, null), (rows, max) => {
      const cohort = gradebook(rows, () => ({ max }));
      const bagOf = whatIfBags(cohort);
      const given = ({ instances }) =>
        instances
          .filter(({ status }) => status !== "excused")
          .map(({ assessment, score }) => ({ assessment: `Item ${assessment}`, score }));
      const stored = estimates(model, cohort);
      expect(stored.every(({ risk }) => risk > 0 && risk < 1)).toBe(true);
      expect(createScorer(model, cohort)(cohort.bags.map((bag) => bagOf(bag.studentId, given(bag))))).toEqual(stored);
    });
    await fc.assert(property, { ...RUNS, numRuns: 60 });
  });

  test("puts nobody in a band while the columns are empty", () => {
    const all = estimates(model, gradebook(classOf(3, () => true)));
    expect(all).toEqual(all.map(() => expect.objectContaining({ band: "unknown", reasons: [], next_step: null })));
  });

  test("holds nothing against a student for a column that few have", () => {
    const plain = withFuture(classOf(3));
    const begun = plain.map((row, at) => (at % 10 === 5 ? row.with(3, 80) : row));
    expect(Math.abs(firstRisk(begun) - firstRisk(plain))).toBeLessThan(0.02);
  });

  test("counts neither excused nor unmarked work as a zero", () => {
    const rows = withFuture(classOf(3));
    const [marked, excused, pending, zero] = [72, "excused", "pending", 0].map((cell) =>
      firstRisk(rows.with(0, rows[0].with(2, cell))),
    );
    for (const risk of [excused, pending]) expect(Math.abs(risk - marked)).toBeLessThan((zero - marked) / 3);
  });

  test("trusts a blank more when it is rare, and when its column has stopped filling", () => {
    const lacking = (every) => withFuture(classOf(3, (row, column) => column === 2 && row % every === 0));
    const newest = (filling) => (at) => ({ filling: filling && at === 2 });
    expect(firstRisk(lacking(40))).toBeGreaterThan(firstRisk(lacking(3)));
    expect(firstRisk(lacking(3), newest(false))).toBeGreaterThan(firstRisk(lacking(3), newest(true)));
  });
});

test("excused work leaves both sides of the grade", () => {
  const cohort = gradebook([[80, "excused"], [80, null], ...classOf(2)]);
  const { values, columns } = featuresOf(cohort, cohort.bags);
  expect([0, 1].map((row) => values[row * columns + COLUMN.grade])).toEqual([expect.closeTo(0.8), expect.closeTo(0.4)]);
});

test("a blank in a first column that is half marked puts nobody in a band", () => {
  const [first] = estimates(STARTER_MODEL, gradebook(classOf(1, (row) => row % 5 < 2)));
  expect(first.band).toBe("unknown");
  expect(first.risk).toBeLessThan(0.6);
});

test("columns grouped by kind are rewound in the order in which the class thinned out", () => {
  const lastRow = [40, 32, 24, 36, 28];
  const cohort = { ...gradebook(classOf(5, (row, column) => row >= lastRow[column])), lengthDays: 60 };
  const seenOn = (day) => rewind(cohort, day).bags[0].instances.map(({ assessment }) => assessment);
  expect([5, 10, 20, 40].map(seenOn)).toEqual([[], [0], [0, 3], [0, 1, 3, 4]]);
});
