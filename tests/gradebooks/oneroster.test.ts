import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { readClasses } from "../../shared/ingest/gradebooks/oneroster/classes.ts";
import { applyRoster, readRoster, rosterWithout } from "../../shared/ingest/gradebooks/oneroster/roster.ts";
import { isRosterTable, unreadHeadings } from "../../shared/ingest/gradebooks/oneroster/tables.ts";
import { Problems } from "../../shared/ingest/problems.ts";
import { openTable } from "../../shared/ingest/table/rows.ts";
import { cellsOf, fileOf, problemsOf } from "./helpers.ts";
import { classes, save, spellings } from "./writers.ts";

const RECORD = "sourcedId,status,dateLastModified";
const RESULTS = `${RECORD},lineItemSourcedId,studentSourcedId,scoreStatus,score,scoreDate,comment`;
const ENROLMENTS = `${RECORD},classSourcedId,schoolSourcedId,userSourcedId,role,primary,beginDate,endDate`;
const CLASSES = `${RECORD},title,courseSourcedId,classCode,termSourcedIds`;
const LINE_ITEMS = `${RECORD},title,dueDate,classSourcedId,gradingPeriodSourcedId,resultValueMin,resultValueMax`;

/** Version 1.1, where a score is required. */
const BULK = {
  academicSessions: [`${RECORD},title,type,startDate,endDate`, "t1,,,Fall,term,2026-09-07,2026-12-19"],
  courses: [`${RECORD},title,courseCode`, "c1,,,Biology,BIO101"],
  classes: [CLASSES, "k1,,,Biology A,c1,,t1"],
  orgs: [`${RECORD},name,type`, "o1,,,Example College,school"],
  users: [`${RECORD},enabledUser,givenName,password`, "u1,,,TRUE,Ysolde,hunter2", "u2,,,FALSE,Bram,hunter2"],
  enrollments: [
    ENROLMENTS,
    "e1,,,k1,o1,u1,student,,2026-09-07,",
    "e2,,,k1,o1,u2,student,,,2026-10-01",
    "e3,,,k1,o1,u3,teacher,,,",
  ],
  lineItems: [LINE_ITEMS, "l1,,,Quiz,2026-09-22,k1,t1,0,10", "l2,,,Essay,2026-10-06T23:59:00Z,k1,t1,0,50"],
  results: [
    RESULTS,
    "r1,,,l1,u1,fully graded,7.125,2026-09-25,Splendid",
    "r2,,,l2,u1,exempt,0.0,2026-10-09,",
    "r3,,,l1,u2,not submitted,0.0,2026-09-25,",
    "r4,,,l2,u2,partially graded,9.0,2026-10-01,",
  ],
};

async function rosterOf(files, mode, problems = new Problems()) {
  const manifest = ["propertyName,value", ...Object.keys(files).map((name) => `file.${name},${mode}`)];
  const present = Object.entries(mode ? { ...files, manifest } : files).filter(([, lines]) => lines !== null);
  const tables = await Promise.all(present.map(([name, lines]) => openTable(fileOf(`${name}.csv`, lines))));
  expect(tables.every(isRosterTable)).toBe(true);
  return readRoster(tables, problems);
}

function classesOf(...rosters) {
  const problems = new Problems();
  // Through JSON, as a stored roster comes.
  const roster = rosters.reduce((earlier, later) => applyRoster(earlier, JSON.parse(JSON.stringify(later))), null);
  const { gradebooks } = readClasses(roster, "bundle.zip", problems);
  return { gradebooks, ...(gradebooks[0] && cellsOf(gradebooks[0])), ...problemsOf(problems) };
}

describe("a bulk bundle", () => {
  it("gives each class its term, dates and marks, reading the status before the score", async () => {
    const { gradebooks, marks } = classesOf(await rosterOf(BULK, "bulk"));
    expect(marks).toEqual({ u1: [7.125, "excused"], u2: [null, "pending"] });
    expect(gradebooks).toMatchObject([
      {
        course: "BIO101",
        term: { name: "Fall 2026", start: "2026-09-07", end: "2026-12-19" },
        assessments: [
          { id: "l1", dueDate: "2026-09-22" },
          { id: "l2", dueDate: "2026-10-06" },
        ],
        students: [
          { joinedDate: "2026-09-07", inactive: false },
          { leftDate: "2026-10-01", inactive: true },
        ],
      },
    ]);
  });

  it("keeps no name, password or comment", async () => {
    expect(JSON.stringify(await rosterOf(BULK, "bulk"))).not.toMatch(/Ysolde|hunter2|Splendid/i);
  });

  it("lists the columns that it does not read", async () => {
    expect(unreadHeadings(await openTable(fileOf("users.csv", BULK.users)))).toEqual(["givenName", "password"]);
  });

  it("reads back as written, however its results are saved", async () => {
    const statusOf = (mark) =>
      ({ pending: "submitted", excused: "exempt", null: "not submitted" })[mark] ?? "fully graded";
    const asText = spellings.filter(({ encoding }) => encoding !== "xlsx");
    await fc.assert(
      fc.asyncProperty(classes, asText, async ({ items, students }, spelling) => {
        const table = (header, rows) => save([header.split(","), ...rows], spelling);
        const results = students.flatMap(({ id, marks }) =>
          marks.map((mark, at) => [
            `r${id}-${at}`,
            "",
            "",
            `l${at}`,
            id,
            statusOf(mark),
            typeof mark === "number" ? mark : 0,
            "",
            "",
          ]),
        );
        const files = {
          ...BULK,
          enrollments: table(
            ENROLMENTS,
            students.map(({ id }) => [`e${id}`, "", "", "k1", "o1", id, "student", "", "", ""]),
          ),
          lineItems: table(
            LINE_ITEMS,
            items.map(({ title, max }, at) => [`l${at}`, "", "", title, "", "k1", "t1", 0, max]),
          ),
          results: table(RESULTS, results),
        };
        const { marks, maxima } = classesOf(await rosterOf(files, "bulk"));
        expect(marks).toEqual(Object.fromEntries(students.map(({ id, marks }) => [id, marks])));
        expect(maxima).toEqual(Object.fromEntries(items.map(({ title, max }) => [title, max])));
      }),
      { seed: 4, numRuns: 40 },
    );
  });

  it("never throws when a cell is replaced", async () => {
    const words = fc.constantFrom(
      "",
      "u1",
      "l1",
      "k1",
      "tobedeleted",
      "__proto__",
      "1e999",
      "2026-13-01",
      "2026-10-01T99:00Z",
      '"',
      "a,b",
    );
    await fc.assert(
      fc.asyncProperty(
        fc.constantFrom(...Object.keys(BULK)),
        fc.nat(),
        fc.nat(8),
        words,
        async (name, row, column, word) => {
          const at = 1 + (row % (BULK[name].length - 1));
          const cells = BULK[name][at].split(",");
          const problems = new Problems();
          const lines = BULK[name].with(at, cells.with(column % cells.length, word).join());
          const roster = await rosterOf({ ...BULK, [name]: lines }, "bulk", problems);
          const { gradebooks = [], errors } = roster === null ? problemsOf(problems) : classesOf(roster);
          expect(gradebooks.length === 0).toBe(errors.length > 0);
        },
      ),
      { seed: 4, numRuns: 150 },
    );
  });

  it("makes work late only where the file says so", async () => {
    const results = [
      `${RESULTS},textScore,late`,
      "r1,,,l1,u1,fully graded,9,2026-09-25,,,",
      "r2,,,l1,u2,fully graded,,2026-09-25,,B,true",
    ];
    const [{ students }] = classesOf(await rosterOf({ ...BULK, results }, "bulk")).gradebooks;
    expect(students.map(({ marks }) => marks[0])).toMatchObject([
      { score: 9, submittedDate: "2026-09-22" },
      { score: 8.5, submittedDate: "2026-09-25" },
    ]);
  });

  it("is still bulk with its columns reordered and its status filled", async () => {
    const results = [
      "score,scoreStatus,studentSourcedId,lineItemSourcedId,status,sourcedId",
      "9,Fully Graded,u1,l1,active,r1",
    ];
    expect(classesOf(await rosterOf({ ...BULK, results }, "bulk")).marks.u1).toEqual([9, null]);
  });

  it("names the classes of one course apart", async () => {
    const second = {
      classes: [...BULK.classes, "k2,,,Biology B,c1,B2,t1"],
      enrollments: [...BULK.enrollments, "e4,,,k2,o1,u1,student,,,"],
      lineItems: [...BULK.lineItems, "l3,,,Quiz,2026-09-22,k2,t1,0,10"],
    };
    const { gradebooks } = classesOf(await rosterOf({ ...BULK, ...second }, "bulk"));
    expect(gradebooks.map(({ course }) => course)).toEqual(["BIO101 Biology A", "BIO101 B2"]);
  });

  it("reports results that belong nowhere", async () => {
    const results = [...BULK.results, "r5,,,l9,u1,fully graded,1,,", "r6,,,l1,u9,fully graded,1,,"];
    const { problems } = classesOf(await rosterOf({ ...BULK, results }, "bulk"));
    expect(problems.list()).toMatchObject([{ rule: "unplaced-result", count: 2 }]);
  });

  it("takes the later of two results, and refuses two of one date", async () => {
    const withSecond = async (date) =>
      classesOf(await rosterOf({ ...BULK, results: [...BULK.results, `r5,,,l1,u1,fully graded,2,${date},`] }, "bulk"));
    expect((await withSecond("2026-09-30")).marks.u1[0]).toBe(2);
    expect(await withSecond("2026-09-25")).toMatchObject({ gradebooks: [], errors: [["repeated-id", null, null]] });
  });

  it.each([
    [null, ["missing-table", null, null]],
    [[RESULTS], ["no-marks", null, null]],
    [
      [...BULK.results, "r1,,,l1,u1,fully graded,2,2026-09-25,"],
      ["repeated-id", 6, "sourcedid"],
    ],
    [
      [RESULTS, "r1,,,l1,u1,fully graded,nine,2026-09-25,"],
      ["not-a-number", 2, "score"],
    ],
    [
      [`${RECORD},lineItemSourcedId,studentSourcedId,score`, "r1,,,l1,u1,9"],
      ["missing-column", 1, "scorestatus"],
    ],
  ])("is refused alone for faulty results: %#", async (results, cause) => {
    const problems = new Problems();
    expect(await rosterOf({ ...BULK, results }, "bulk", problems)).toBeNull();
    expect([problemsOf(problems).errors, problems.refusesAll]).toEqual([[cause], false]);
  });
});

describe("a delta", () => {
  const change = (day, score) => ({
    results: [RESULTS, `r1,active,2026-10-${day}T08:00:00Z,l1,u1,fully graded,${score},2026-10-${day},`],
  });

  it.each(["delta", undefined])("changes and deletes what came before, with manifest %s", async (mode) => {
    const delta = {
      results: [...change(12, 10).results, "r2,tobedeleted,2026-10-11T08:00:00Z,,,,,,"],
      enrollments: [
        ENROLMENTS,
        "e2,tobedeleted,2026-10-11T08:00:00Z,,,,,,,",
        "e4,active,2026-10-11T08:00:00Z,k1,o1,u4,student,,,",
      ],
    };
    const { marks, gradebooks } = classesOf(await rosterOf(BULK, "bulk"), await rosterOf(delta, mode));
    expect(marks).toEqual({ u1: [10, null], u4: [null, null] });
    expect(gradebooks[0].exportedAt).toBe("2026-10-12T08:00:00.000Z");
  });

  it("gives the same result whichever of two arrives first, and yields to a new bulk bundle", async () => {
    const bulk = await rosterOf(BULK, "bulk");
    const [older, newer] = [await rosterOf(change(12, 3), "delta"), await rosterOf(change(19, 4), "delta")];
    expect([classesOf(bulk, older, newer).marks.u1[0], classesOf(bulk, newer, older).marks.u1[0]]).toEqual([4, 4]);
    expect(classesOf(bulk, newer, bulk).marks.u1[0]).toBe(7.125);
  });

  it("asks for a bulk bundle when none came before", async () => {
    const { gradebooks, problems } = classesOf(await rosterOf(change(12, 3), "delta"));
    expect(gradebooks).toEqual([]);
    expect(problems.list()).toMatchObject([{ message: expect.stringContaining("Upload a bulk bundle first") }]);
  });
});

it("a student can be erased from a roster", async () => {
  const roster = rosterWithout(await rosterOf(BULK, "bulk"), "u1");
  expect(JSON.stringify(roster)).not.toContain("u1");
  expect(classesOf(roster).marks).toEqual({ u2: [null, "pending"] });
});
