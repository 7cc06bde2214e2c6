import * as fc from "fast-check";
import { expect, test } from "vitest";
import { buildBags, cohortOn } from "../../shared/bags/bags.ts";
import { assessment, enrolment, mark, offering } from "../helpers/offerings.ts";

test("the final examination never enters a bag, and later items keep their identity", () => {
  const cohort = buildBags(
    offering({
      assessments: [assessment("a"), assessment("final", { kind: "exam" }), assessment("b")],
      enrolments: [enrolment("1", { marks: [mark(0, 50, 10), mark(1, 99, 20), mark(2, 70, 30)] }), enrolment("2")],
    }),
  );

  const named = cohort.bags.map((bag) => bag.instances.map((m) => [cohort.assessments[m.assessment].id, m.score]));
  expect(named).toEqual([
    [
      ["a", 50],
      ["b", 70],
    ],
    [],
  ]);
});

test("a student counts from their registration day and is gone on their leaving day", () => {
  const cohort = buildBags(offering({ enrolments: [enrolment("1", { registeredDay: 5, leftDay: 8 })] }));

  expect([4, 5, 7, 8].map((day) => cohortOn(cohort, day).bags.length)).toEqual([0, 1, 1, 0]);
});

test("a cohort on a day holds exactly what happened up to that day", async () => {
  const day = fc.integer({ min: -5, max: 40 });
  await fc.assert(
    fc.property(fc.uniqueArray(day), day, (drawn, asOf) => {
      const days = drawn.toSorted((a, b) => a - b);
      const cohort = buildBags(
        offering({
          assessments: days.map((_, i) => assessment(`a${i}`)),
          enrolments: [
            enrolment("1", {
              leftDay: 41,
              marks: days.map((d, i) => mark(i, 60, d)),
              activity: { days, clicks: days.map((d) => d + 10) },
            }),
          ],
        }),
      );

      const [bag] = cohortOn(cohort, asOf).bags;

      const past = days.filter((d) => d <= asOf);
      expect(bag.instances.map((m) => m.submittedDay)).toEqual(past);
      expect(bag.activity).toEqual({ days: past, clicks: past.map((d) => d + 10) });
      expect(bag.leftDay).toBeNull();
    }),
    { seed: 1 },
  );
});
