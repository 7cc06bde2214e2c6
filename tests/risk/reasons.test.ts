import { build } from "esbuild";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { buildBags, cohortNow } from "../../shared/bags/bags.ts";
import { whatIfBags } from "../../shared/bags/what-if.ts";
import { profileClass } from "../../shared/risk/class-profile.ts";
import { featuresOf } from "../../shared/risk/features.ts";
import { reasonsFor } from "../../shared/risk/reasons.ts";
import { rewind } from "../../shared/risk/rewind.ts";
import { attributionsOf, createScorer, risksIn } from "../../shared/risk/score.ts";
import { STARTER_MODEL } from "../../shared/risk/starter.ts";
import { CONCERNS, SLIGHT_CONCERN, STRENGTHS } from "../../shared/risk/statements.ts";
import { trainAndValidate } from "../../shared/risk/train.ts";
import { logit } from "../../shared/stats/log-odds.ts";
import { mean, sum } from "../../shared/stats/summary.ts";
import { assessment, enrolment, mark, offering } from "../helpers/offerings.ts";
import { estimates, finished, gradebook, risks } from "./classes.ts";

const history = [2020, 2021].map((year) => finished(year));
const { model, baselines } = await trainAndValidate(history, { seed: 1, baselines: ["trees", "logistic"] });
const running = rewind(finished(2022), 90);
const blended = {
  ...model,
  members: baselines.map(({ members: [member] }) => ({ ...member, weight: 0.5 })),
  calibration: { intercept: 0.2, slope: 0.7, courses: [{ course: "ZZZ", shift: 0.4 }] },
};

test.each([STARTER_MODEL, ...baselines, blended])("attributions account for every gap in log-odds (%#)", (each) => {
  const features = featuresOf(running, running.bags);
  const parts = attributionsOf(each, features, [{ cohort: running, bags: running.bags }]);
  const { columns } = features;
  const rest = risks(each, running).map(
    (risk, row) => logit(risk) - sum(parts.slice(row * columns, (row + 1) * columns)),
  );
  expect(Math.max(...rest) - Math.min(...rest)).toBeLessThan(1e-8);
  expect([...risksIn(each, running)]).toEqual(risks(each, running));
});

test("a student who skipped the latest essay is told so, and what handing it in goes with", () => {
  const marks = [0, 1].map((at) => ({ assessment: `Essay ${at + 1}`, score: 55 }));
  const { studentId } = running.bags.find((bag) => bag.instances.length === 3);
  const bagOf = whatIfBags(running);
  const [lacking, handedIn] = createScorer(
    blended,
    running,
  )([bagOf(studentId, marks), bagOf(studentId, [...marks, { assessment: "Essay 3", score: null, submitted_day: 90 }])]);
  expect(lacking.reasons).toContainEqual(
    expect.stringMatching(/^Did not hand in Essay 3, which \d\d% of the class did$/),
  );
  expect(lacking.next_step_risk).toBe(handedIn.risk);
  expect(lacking.next_step).toMatch(/^Similar students who have already handed in Essay 3 have a risk of \d+% rather/);
});

test("bands follow the risk, and students in the high band have reasons", () => {
  for (const { risk, band, reasons } of estimates(model, running)) {
    expect(band).toBe(risk >= 0.5 ? "high" : risk >= 0.25 ? "medium" : "low");
    expect(reasons.length).toBeLessThanOrEqual(3);
    expect(new Set(reasons).size).toBe(reasons.length);
    if (band === "high") expect(reasons).not.toEqual([]);
  }
});

test("a student at risk for whom no topic counts for much is still told one true concern", () => {
  const profile = profileClass(running);
  const concernsOf = (bag) => [...Object.values(CONCERNS), SLIGHT_CONCERN].flatMap((say) => say(bag, profile) ?? []);
  const slight = { columns: new Float64Array(model.columns.length).fill(0.001) };
  const [some, none] = [true, false].map((has) => running.bags.filter((bag) => concernsOf(bag).length > 0 === has));
  expect(Math.min(some.length, none.length)).toBeGreaterThan(0);
  for (const bag of some)
    expect(reasonsFor(bag, profile, slight, "raises")).toEqual([expect.toBeOneOf(concernsOf(bag))]);
  for (const bag of none) expect(reasonsFor(bag, profile, slight, "raises")).toEqual([]);
});

test("the best of a weak class is told their weakest mark", () => {
  const weakClass = gradebook([[45, 42], ...Array(9).fill([38, 36])]);
  expect(estimates(STARTER_MODEL, weakClass)[0]).toMatchObject({
    band: "medium",
    reasons: ["Scored 42 out of 100 on Item 1"],
  });
});

test("missing work comes before a mark just under the class's, though the grade carries most of its effect", () => {
  const cohort = gradebook([[60, null, null, null], ...Array(20).fill([65, 65, 65, 65])]);
  const columns = new Float64Array(model.columns.length).fill(0.02).with(model.columns.indexOf("grade"), 2);
  const [first] = reasonsFor(cohort.bags[0], profileClass(cohort), { columns }, "raises");
  expect(first).toMatch(/^Has no mark recorded for Item/);
});

test("a blank for extra credit changes no score", () => {
  const marks = [
    [8, 8],
    [6, 7],
    [9, 9],
    [5, 7],
    [7, 6],
    [8, 9],
  ];
  const bonus = (at) => ({ max: at === 2 ? 0 : 10 });
  const withBonus = gradebook(
    marks.map((row, at) => [...row, at === 0 ? null : 2]),
    bonus,
  );
  const [own, plain] = [withBonus, gradebook(marks, bonus)].map((cohort) => estimates(STARTER_MODEL, cohort)[0]);
  expect(own).toEqual({ ...plain, risk: expect.closeTo(plain.risk, 6) });
});

const TODAY = 40;
const ITEMS = [10, 20, 30, 60].map((dueDay, at) =>
  assessment(`W${at}`, { dueDay, kind: at === 1 ? "quiz" : "assignment" }),
);
const whole = (min, max) => fc.integer({ min, max });
const cell = fc.option(
  fc.tuple(fc.oneof(whole(0, 100), whole(0, 100), fc.constantFrom(null, "excused")), whole(0, TODAY)),
);
const anyStudent = fc.record({
  marks: fc.array(cell, { minLength: 4, maxLength: 4 }).map((cells) =>
    cells.flatMap((filled, at) => {
      if (filled === null) return [];
      return filled[0] === "excused" ? mark(at, null, null, { status: "excused" }) : mark(at, ...filled);
    }),
  ),
  previousAttempts: fc.option(whole(0, 4)),
  credits: fc.constantFrom(null, 30, 60, 120),
  education: fc.option(whole(0, 4)),
  registeredDay: fc.option(whole(-9, 9)),
  activity: fc
    .uniqueArray(whole(0, TODAY), { maxLength: 6 })
    .map((days) => ({ days: days.toSorted((a, b) => a - b), clicks: days.map(() => 3) })),
});

/** Each form of words, with what must hold of the raw records for it to be true. */
function claimsAbout(bag, { bags, recordsSubmissions }) {
  const on = (student, name) => student.instances.find((own) => ITEMS[own.assessment].name === name);
  const classMean = (valueIn) => mean(bags.map(valueIn).filter((value) => typeof value === "number"));
  const meanOn = (name) => classMean((student) => on(student, name)?.score);
  const shareWith = (name) => classMean((other) => on(other, name)?.status !== "excused" && Number(!!on(other, name)));
  const isNear = (stated, real) => Math.abs(stated - real) <= 0.5 + 1e-6;
  const lacked = ITEMS.filter(({ name, dueDay }) => dueDay <= TODAY && !on(bag, name));
  const lacks = (name, share, others = 0) =>
    lacked.some((item) => item.name === name) && isNear(+share + 0.5, 100 * shareWith(name)) && others < lacked.length;
  const lateBy = (name) => on(bag, name).submittedDay - ITEMS.find((item) => item.name === name).dueDay;
  const marked = bag.instances.filter(({ score }) => score !== null);
  const activeDays = ({ activity }) => activity.days.filter((day) => day > TODAY - 28).length;
  const others = "(?:, and has nothing recorded for (\\d) other assessments?)?";
  return {
    [`Did not hand in (W\\d), which (\\d+)% of the class did${others}`]: (...said) =>
      recordsSubmissions && lacks(...said),
    [`Has no mark recorded for (W\\d), unlike (\\d+)% of the class${others}`]: lacks,
    "Is up to date with the class, having done (?:(W\\d)|(\\d) assessments)": (name, count) => {
      const done = bag.instances.filter(({ status }) => status !== "excused");
      return (
        lacked.every((item) => shareWith(item.name) < 0.1) &&
        (name ? done.includes(on(bag, name)) : count <= done.length)
      );
    },
    "Scored (\\d+) out of 100 on (W\\d)(?:, against a class average of ([\\d.]+))?": (score, name, usual) =>
      on(bag, name).score === +score && (usual === undefined || isNear(usual, meanOn(name))),
    "Averages (\\d+)% over (\\d) marks, against (\\d+)% for the class on the same work": (own, count, usual) =>
      +count === marked.length &&
      isNear(own, mean(marked.map(({ score }) => score))) &&
      isNear(usual, mean(marked.map((own) => meanOn(ITEMS[own.assessment].name)))),
    "Was (\\d+) days? (late|early) in handing in (W[023])": (days, side, name) =>
      lateBy(name) === (side === "late" ? +days : -days),
    "Handed in (W[023]) later than (\\d+)% of the class": (name, share) =>
      isNear(
        +share + 0.5,
        100 * classMean((other) => Number((on(other, name)?.submittedDay ?? 99) < on(bag, name).submittedDay)),
      ),
    "Left (W[023]) until the day it was due": (name) => lateBy(name) === 0,
    "Has no activity recorded on the course site": () => bag.activity.days.length === 0,
    "Was last active on the course site (\\d+) days ago": (days) => bag.activity.days.at(-1) === TODAY - days,
    "Was active on the course site on (\\d+) of the last 28 days, against a class average of (\\d+)": (days, usual) =>
      +days === activeDays(bag) && isNear(usual, classMean(activeDays)),
    "Has taken this course (once|twice|\\d times) before": (times) =>
      times === [null, "once", "twice", "3 times", "4 times"][bag.previousAttempts],
    "Is studying (\\d+) credits at once, against a class average of (\\d+)": (own, usual) =>
      +own === bag.credits &&
      isNear(
        usual,
        classMean(({ credits }) => credits),
      ),
    "Started with fewer formal qualifications than the class average": () =>
      bag.education !== null && bag.education < classMean(({ education }) => education),
    "Registered (\\d+) days? after the course started": (days) => bag.registeredDay === +days,
  };
}

test("everything that can be said of a student is true of their record", async () => {
  const heard = new Set();
  const property = fc.property(fc.array(anyStudent, { minLength: 1 }), fc.boolean(), (students, recordsSubmissions) => {
    const enrolments = students.map((student, at) => enrolment(`s${at}`, student));
    const outline = { state: "running", asOfDay: TODAY, assessments: ITEMS, recordsSubmissions };
    const cohort = cohortNow(buildBags(offering({ ...outline, enrolments })));
    const profile = profileClass(cohort);
    for (const bag of cohort.bags) {
      const claims = Object.entries(claimsAbout(bag, cohort));
      for (const say of [...Object.values(CONCERNS), ...Object.values(STRENGTHS), SLIGHT_CONCERN]) {
        const statement = say(bag, profile);
        if (statement === null) continue;
        const [form, isTrue] = claims.find(([words]) => new RegExp(`^${words}$`).test(statement)) ?? [];
        expect(isTrue?.(...new RegExp(`^${form}$`).exec(statement).slice(1)), statement).toBe(true);
        heard.add(form);
      }
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 150 });
  expect(heard.size).toBe(15);
});

test("serving imports no training code", async () => {
  const entryPoints = ["shared/risk/score.ts", "shared/risk/model.ts", "shared/risk/starter.ts"];
  const options = { bundle: true, platform: "node", format: "esm", outdir: "unwritten", write: false, metafile: true };
  const files = Object.keys((await build({ ...options, entryPoints })).metafile.inputs);
  expect(files).toContain("shared/learners/trees/predict.ts");
  expect(files.filter((file) => /fit\.ts|train|grow|checkpoints|contenders/.test(file))).toEqual([]);
});
