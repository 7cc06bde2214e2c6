import * as fc from "fast-check";
import { buildBags, cohortNow } from "../../shared/bags/bags.ts";
import { isAtRisk } from "../../shared/domain/offering.ts";
import { rewind } from "../../shared/risk/rewind.ts";
import { createScorer } from "../../shared/risk/score.ts";
import { measure } from "../../shared/stats/metrics.ts";
import { createRandom, randomNormal } from "../../shared/stats/random.ts";
import { assessment, enrolment, mark, offering } from "../helpers/offerings.ts";

const DUE_DAYS = [20, 50, 80, 110, 150, 190];

/** A finished offering in which marks, missed work, lateness, clicks and outcomes all follow a hidden ability. */
export function finished(year, { size = 200, course = "ZZZ", difficulty = 0, clicks = false } = {}) {
  const random = createRandom(year * 1000 + course.charCodeAt(0));
  const enrolments = Array.from({ length: size }, (_, number) => {
    const ability = randomNormal(random);
    const isAtRisk = ability + 0.5 * randomNormal(random) < difficulty - 0.4;
    const leftDay = isAtRisk && random() < 0.45 ? 10 + Math.floor(200 * random()) : null;
    const marks = DUE_DAYS.flatMap((dueDay, index) => {
      const day = dueDay + Math.round(2 * randomNormal(random) - ability);
      const score = Math.max(1, Math.min(100, Math.round(70 + 10 * ability + 12 * randomNormal(random))));
      return day >= (leftDay ?? 999) || ability + randomNormal(random) < -1.7 ? [] : mark(index, score, day);
    });
    const days = [...Array(40).keys()].map((step) => 5 * step).filter(() => 2 * ability + randomNormal(random) > -1);
    return enrolment(`${course}-${year}-${number}`, {
      outcome: leftDay ? "withdrawn" : isAtRisk ? "fail" : "pass",
      leftDay,
      marks,
      previousAttempts: Number(ability + randomNormal(random) < -1.5),
      education: Math.max(0, Math.min(4, Math.round(2 + 0.4 * ability + randomNormal(random)))),
      credits: random() < 0.3 ? 120 : 60,
      attributes: { gender: isAtRisk ? "F" : "M", age: null, disability: null, deprivation: null, region: null },
      activity: clicks ? { days, clicks: days.map(() => 5) } : null,
    });
  });
  const assessments = DUE_DAYS.map((dueDay, index) => assessment(`Essay ${index + 1}`, { dueDay }));
  return buildBags(offering({ course, term: { name: `${year}J`, start: `${year}-10-01` }, assessments, enrolments }));
}

export const withBags = (cohort, change) => ({ ...cohort, bags: cohort.bags.map(change) });

/** What an LMS would keep of it: marks, and no dates, weights or background. */
export function asGradebook(cohort) {
  const bare = { registeredDay: null, leftDay: null, previousAttempts: null, credits: null, education: null };
  return {
    ...withBags(cohort, (bag) => ({
      ...bag,
      ...bare,
      instances: bag.instances.map((own) => ({ ...own, submittedDay: null })),
    })),
    ...UNDATED,
    asOfDay: cohort.asOfDay === null ? null : Number.NaN,
    assessments: cohort.assessments.map((item) => ({ ...item, dueDay: null, weight: null })),
  };
}

const UNDATED = { lengthDays: null, orderedBy: "columns", recordsSubmissions: false };

/** A running gradebook from rows of cells: a number, null for a blank, "pending" or "excused". */
export function gradebook(rows, columnOf = () => ({})) {
  const cell = (value, index) => {
    if (value === null) return [];
    return typeof value === "number" ? mark(index, value, null) : mark(index, null, null, { status: value });
  };
  const assessments = rows[0].map((_, at) => assessment(`Item ${at}`, { dueDay: null, weight: null, ...columnOf(at) }));
  const enrolments = rows.map((row, at) => enrolment(`s${at}`, { marks: row.flatMap(cell) }));
  const term = { name: "current", start: null };
  return cohortNow(buildBags(offering({ ...UNDATED, state: "running", term, assessments, enrolments })));
}

const score = fc.integer({ min: 0, max: 100 });
const anyCell = fc.oneof({ arbitrary: score, weight: 5 }, fc.constantFrom(null, null, "pending", "excused"));

/** Rows for `gradebook`. */
export const anyRows = fc
  .integer({ min: 1, max: 6 })
  .chain((width) => fc.array(fc.array(anyCell, { minLength: width, maxLength: width }), { minLength: 1 }));

export const estimates = (model, cohort) => createScorer(model, cohort)(cohort.bags);
export const risks = (model, cohort) => estimates(model, cohort).map(({ risk }) => risk);
export const labels = (cohort) => cohort.bags.map(({ outcome }) => Number(isAtRisk(outcome)));

export function measured(model, cohort, day = 90) {
  const onDay = cohort.asOfDay === null ? rewind(cohort, day) : cohort;
  return measure(labels(onDay), risks(model, onDay));
}
