import { beforeAll, describe, expect, test } from "vitest";
import { driftReferenceOf, findDrift } from "../../shared/audit/drift.ts";
import { rewind } from "../../shared/risk/rewind.ts";
import { dataset, hasDatasets } from "../helpers/datasets.ts";
import { syntheticExport } from "../helpers/pipeline.ts";
import { cohortsAt, undated, withBags } from "./cohorts.ts";

const DAYS = [0, 14, 28, 56, 84, 112, 168];

const measuresIn = (reference, cohort) => findDrift(reference, cohort)?.map(({ measure }) => measure);
const markedDown = (cohort) =>
  withBags(cohort, ({ instances }) => ({
    instances: instances.map((mark) => ({ ...mark, score: mark.score && mark.score * 0.7 })),
  }));

/** The latest finished term stands in for a running one. */
async function split(cohorts, term) {
  const finished = cohorts.filter(({ state }) => state === "finished");
  const start = (
    finished.find((cohort) => cohort.term.name === term) ??
    finished.toSorted((a, b) => b.term.start.localeCompare(a.term.start))[0]
  ).term.start;
  return {
    reference: driftReferenceOf(
      finished.filter((cohort) => cohort.term.start < start),
      1,
    ),
    latest: finished.filter((cohort) => cohort.term.start === start),
  };
}

describe("a synthetic institution", () => {
  let [reference, latest] = [];
  beforeAll(async () => {
    ({ reference, latest } = await split(await cohortsAt(await syntheticExport({ students: 400, pastTerms: 3 }))));
  });

  test("an ordinary term is not flagged on any day, nor is a small class", () => {
    const small = latest.map((cohort) => ({ ...cohort, bags: cohort.bags.slice(0, 20) }));

    for (const cohort of [...latest, ...small]) {
      for (const day of DAYS) expect(findDrift(reference, rewind(cohort, day))).toEqual([]);
    }
  });

  test("harder marking is flagged in words, for a known course, a new one and one with no dates", () => {
    const onDay = rewind(markedDown(latest[0]), 112);

    expect(findDrift(reference, onDay)).toEqual([
      { measure: "marks", message: expect.stringMatching(/^The mean mark is \d+%, against \d+%.* of this course\.$/) },
    ]);
    expect(measuresIn(reference, { ...onDay, course: "NEW" })).toEqual(["marks"]);
    expect(measuresIn(reference, { ...undated(onDay), asOfDay: Number.NaN })).toEqual(["marks"]);
  });

  test("a fall in work handed in and a change of intake are flagged", () => {
    const changed = withBags(latest[0], (bag, row) => ({
      instances: row % 2 ? [] : bag.instances,
      previousAttempts: 1,
    }));

    expect(measuresIn(reference, rewind(changed, 112))).toEqual(["handed_in", "repeating"]);
  });

  test("a half-marked newest column is no drift", () => {
    const onDay = { ...undated(rewind(latest[0], 84)), asOfDay: Number.NaN };
    const newest = onDay.assessments.findLastIndex(
      (_, at) =>
        2 * onDay.bags.filter((bag) => bag.instances.some((mark) => mark.assessment === at)).length > onDay.bags.length,
    );
    const unmarked = withBags(onDay, (bag, row) => ({
      instances: bag.instances.filter((mark) => mark.assessment < newest || row % 3),
    }));

    expect(findDrift(reference, unmarked)).toEqual([]);
  });

  test("a class of under ten cannot be judged", () => {
    expect(findDrift(reference, rewind({ ...latest[0], bags: latest[0].bags.slice(0, 9) }, 56))).toBeNull();
  });
});

describe.skipIf(!hasDatasets)("OULAD", () => {
  test("2014B raises no alarm against 2013, and harder marking raises one in every course", async () => {
    const { reference, latest } = await split(await cohortsAt(dataset("oulad")), "2014B");

    for (const cohort of latest) {
      for (const day of DAYS) expect(findDrift(reference, rewind(cohort, day))).toEqual([]);
      expect(measuresIn(reference, rewind(markedDown(cohort), 168))).toEqual(["marks"]);
    }
  });
});
