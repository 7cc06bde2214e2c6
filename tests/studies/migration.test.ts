import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { buildBags } from "../../shared/bags/bags.ts";
import { sum } from "../../shared/stats/summary.ts";
import { fitClusters } from "../../shared/studies/migration/clustering.ts";
import { migrationFindings } from "../../shared/studies/migration/findings.ts";
import { traceMoves } from "../../shared/studies/migration/moves.ts";
import { migrationOptions } from "../../shared/studies/migration/options.ts";
import { migrationReport } from "../../shared/studies/migration/report.ts";
import { trajectoriesOf } from "../../shared/studies/migration/trajectories.ts";
import { classOf, expectSoundPage, MARKUP, randomClass, study } from "./helpers.ts";

const studentsOf = ({ tables }) =>
  tables.study_migration_students.toSorted((a, b) => a.student_id.localeCompare(b.student_id));
const migrate = async (course, options) => studentsOf(await study("migration", [course], options));
const steady = (steps) => [10, 30, 50, 70, 90].flatMap((mark) => Array(8).fill(Array(steps).fill(mark)));
const RUNNING = { state: "running", asOfDay: 35 };

it("gives the paper's Table 1: marks of 8 and 2 have a mean of 5 and a deviation of 3", async () => {
  const students = await migrate(
    classOf(
      [
        [8, 2],
        [5, 5],
        [4, 6],
      ],
      { max: 10 },
    ),
    { clusters: 3 },
  );
  expect(students.map(({ means, sds }) => [means[1], sds[1]])).toEqual([
    [5, 3],
    [5, 0],
    [5, 1],
  ]);
});

it("counts missed work as 0, and skips pending work", async () => {
  const [missed, pending, unmarked] = await migrate(classOf([[80, undefined], [80, null], [null, 60], ...steady(2)]));
  expect(missed).toMatchObject({ means: [80, 40], sds: [0, 40] });
  expect(pending).toMatchObject({ means: [80, 80], sds: [0, 0] });
  expect(unmarked).toMatchObject({ means: [null, 60], clusters: [null, expect.any(Number)], move: null });
});

it("says who moved which way, and who is critical", async () => {
  const findings = await study("migration", [classOf([[50, 20], [30, 60], [90, 60], ...steady(2)])]);
  const [fell, rose, slipped, lowest] = studentsOf(findings);
  expect(fell).toMatchObject({ clusters: [3, 2], move: "down", critical: "falling" });
  expect(rose).toMatchObject({ clusters: [2, 3], move: "up", critical: null });
  expect(slipped).toMatchObject({ clusters: [5, 4], move: "down", critical: null });
  expect(lowest).toMatchObject({ clusters: [1, 1], final_cluster: 1, move: "stayed", critical: "lowest" });
  expect(findings.details.migrations[0].counts).toEqual({
    students: 43,
    up: 1,
    down: 2,
    own_up: 1,
    own_down: 2,
    critical: 9,
  });
  expect(findings.results.map(({ step, k }) => `${step}:${k}`)).toEqual([
    ...Array(5).fill("1:5"),
    ...Array(5).fill("2:5"),
    ...Array(3).fill("null:3"),
  ]);
  expect(findings.results.find(({ step, cluster }) => step === 2 && cluster === 2)).toMatchObject({
    students: 9,
    moved_up: 0,
    moved_down: 1,
  });
});

it("tells a student's own move from the redrawing of the clusters", async () => {
  // The two lowest groups merge, and some of the top group collapse to make a new cluster above them.
  const rows = [
    [10, 22],
    [30, 6],
    [50, 50],
    [70, 70],
    [90, 90],
    [90, 30],
  ].flatMap((marks) => Array(8).fill(marks));
  const students = await migrate(classOf(rows));
  expect(students[16]).toMatchObject({ means: [50, 50], move: "down", own_move: "stayed", critical: null });
  expect(students.at(-1)).toMatchObject({ move: "down", own_move: "down" });
});

it("calls nobody critical when all have the same marks, and keeps the top on top when there are few", async () => {
  expect((await migrate(classOf(Array(8).fill([100, 100])))).map(({ critical }) => critical)).toEqual(
    Array(8).fill(null),
  );
  const students = await migrate(classOf(steady(2).map(([mark]) => [mark < 50 ? 0 : 100, mark])));
  expect(students.at(-1)).toMatchObject({ clusters: [5, 5], move: "stayed" });
});

it("follows a leaver only until they leave, unless asked", async () => {
  const course = classOf([[40, undefined, undefined], ...steady(3)], {
    student: (row) => (row === 0 ? { leftDay: 25, outcome: "withdrawn" } : {}),
  });
  expect((await migrate(course))[0]).toMatchObject({ means: [40, 20, null], critical: null, final_cluster: null });
  expect((await migrate(course, { keepLeavers: true }))[0].means).toEqual([40, 20, 13.3333]);
});

describe("in a running course", () => {
  it("leaves out those who have left, and work that is not yet due", async () => {
    const students = await migrate(
      classOf(steady(4), { ...RUNNING, student: (row) => ({ leftDay: row === 0 ? 12 : null }) }),
    );
    expect(students).toHaveLength(39);
    expect(students[0]).toMatchObject({ student_id: "S00001", means: [10, 10, 10], final_cluster: null });
  });

  it("waits until most of the class has a mark for the newest assessment", async () => {
    const rows = steady(3).map(([mark], row) => [mark, mark, row % 4 === 0 ? mark : undefined]);
    expect((await migrate(classOf(rows, RUNNING)))[1].means).toEqual([10, 10]);
  });

  it("does not take a gradebook's blank for a zero while its column may be filling", async () => {
    const course = classOf([[90, undefined, undefined], ...steady(3)], { ...RUNNING, recordsSubmissions: false });
    expect((await migrate(course))[0].means).toEqual([90, 45, 45]);
    course.assessments[2].filling = false;
    expect((await migrate(course))[0].means).toEqual([90, 45, 30]);
  });
});

it("orders clusters by mean and accounts for every student in the flows, whatever the order of rows", async () => {
  const marks = fc.array(fc.option(fc.integer({ min: 0, max: 100 }), { nil: undefined }), {
    minLength: 3,
    maxLength: 3,
  });
  await fc.assert(
    fc.asyncProperty(fc.array(marks, { minLength: 5, maxLength: 30 }), async (some) => {
      const rows = [...some, ...Array(5).fill([50, 60, 70])];
      const [[{ steps }], reversed] = await Promise.all(
        [rows, rows.toReversed()].map(async (all) => (await study("migration", [classOf(all)])).details.migrations),
      );
      expect(reversed[0].steps).toEqual(steps);
      for (const { clusters, flows } of steps.slice(1)) {
        expect(clusters).toEqual(clusters.toSorted((a, b) => a.mean - b.mean));
        expect(sum(clusters.map(({ students }) => students))).toBe(rows.length);
        for (const { cluster, students } of clusters) {
          expect(sum(flows.filter(({ to }) => to === cluster).map((flow) => flow.students))).toBe(students);
        }
      }
    }),
    { seed: 1, numRuns: 30 },
  );
});

it("chooses k by silhouette on request", async () => {
  const rows = [10, 37, 64, 90].flatMap((mark) =>
    Array.from({ length: 9 }, (_, row) => [mark + (row % 3), mark + row / 3]),
  );
  const { results } = await study("migration", [classOf(rows)], { chooseK: true });
  expect(new Set(results.map(({ k }) => k))).toEqual(new Set([4]));
});

it("sets the variation of each block of quizzes against the test that follows it", async () => {
  const rows = [0, 5, 10, 15, 20, 25].map((gap) => [
    50 - gap,
    50 + gap,
    90 - 2 * gap,
    25 + gap,
    75 - gap,
    90 - 2 * gap,
  ]);
  const { details } = await study("migration", [classOf(rows)], { tests: ["Quiz 3", "Quiz 6"] });
  expect(details.migrations[0].steps.map(({ assessment }) => assessment)).toEqual([
    "Quiz 1",
    "Quiz 2",
    "Quiz 4",
    "Quiz 5",
    null,
  ]);
  expect(details.consistency).toMatchObject([
    { test: "Quiz 3", students: 6, r: expect.closeTo(-1) },
    { test: "Quiz 6", students: 6, r: expect.closeTo(1) },
  ]);
});

it("takes 10,000 students", async () => {
  const { details } = await study("migration", [randomClass(10_000, 4, { digits: 2 })]);
  expect(details.migrations[0].counts.students).toBe(10_000);
  expect(details.migrations[0].steps.at(-1).silhouette).toBeGreaterThan(0.4);
});

it.each([
  ["one assessment", randomClass(30, 1), {}, /moves need 2 marked assessments/],
  ["fewer students than clusters", randomClass(4, 3), {}, /4 students are too few for 5 clusters/],
  ["a programme that nobody has", classOf(steady(2)), { by: "section" }, /No student here has a value for "section"/],
])("refuses %s", async (_, course, options, reason) => {
  await expect(study("migration", [course], options)).rejects.toMatchObject({
    name: "InputError",
    message: expect.stringMatching(reason),
  });
});

it.each([
  [5, /no assessment that most/],
  [15, /After Quiz 1/],
])("has a page for a running course on day %i, before there are any moves", (asOfDay, finding) => {
  const options = migrationOptions.parse({});
  const trajectories = trajectoriesOf(buildBags(classOf(steady(3), { ...RUNNING, asOfDay })), options);
  const page = migrationReport(
    migrationFindings([traceMoves(trajectories, fitClusters(trajectories, options))], [], []),
  );
  expect(page).toMatch(finding);
  expect(page).not.toMatch(/NaN|How students moved/);
});

it("writes a sound page", async () => {
  const course = randomClass(60, 3, { course: MARKUP });
  course.assessments[2].name = MARKUP;
  Object.assign(course.enrolments[0], { studentId: MARKUP, section: MARKUP, marks: [] });
  await expectSoundPage(await study("migration", [course]));
});
