/** Each course's first-unit marks and results. */
import { buildBags } from "../../bags/bags.ts";
import { InputError } from "../../domain/errors.ts";
import { compareText, isAtRisk, type Offering, type Outcome } from "../../domain/offering.ts";
import { Tally } from "../../stats/summary.ts";
import { commonScale, finishedAmong, type Marksheet, marksheetOf, rounded } from "../marksheet.ts";
import { listed, selectNamed } from "../selection.ts";

export const POPULATIONS = ["all", "completers"] as const;

/** How many students with one mark failed or withdrew, and how many passed. */
export type Level = { mark: number; fail: number; pass: number };

export type Sample = {
  course: string;
  population: (typeof POPULATIONS)[number];
  /** The names of the assessments in the unit. */
  unit: string[];
  outOf: number;
  /** Lowest mark first. */
  levels: Level[];
  /** What marks were rounded to, if there were too many different ones. */
  roundedTo: number | null;
};

type Student = { share: number; outcome: Outcome };

/** Leave-one-out needs a fit for each different mark, so their number is bounded. Half-percent marks stay exact. */
const STEPS_IN_SCALE = 200;
const LEAST = { students: 10, ofEachResult: 2 };

export function samplesOf(offerings: Offering[], marks?: string[]): { samples: Sample[]; leftOut: string[] } {
  const courses = [...Map.groupBy(finishedAmong(offerings), ({ course }) => course)];
  const samples: Sample[] = [];
  const leftOut: string[] = [];
  for (const [course, terms] of courses.sort(([a], [b]) => compareText(a, b))) {
    const units = terms.map((offering) => unitOf(offering, marks));
    const assessments = units.flatMap((unit) => unit.assessments);
    const [outOf, unit] = [commonScale(assessments), [...new Set(assessments.map(({ name }) => name))]];
    for (const population of POPULATIONS) {
      const students = units
        .flatMap((each) => each.students)
        .filter(({ outcome }) => population === "all" || outcome !== "withdrawn");
      const sample = { course, population, unit, outOf, ...levelsOf(students, outOf) };
      const reason = unit.length === 0 ? "it has no coursework marks" : unsuitability(sample.levels);
      if (reason === null) samples.push(sample);
      else leftOut.push(`${course}${population === "all" ? "" : " without its dropouts"}: ${reason}`);
      if (reason !== null) break;
    }
  }
  if (samples.length === 0) throw new InputError(`No course suits this study. ${listed(leftOut, "; ")}.`);
  return { samples, leftOut };
}

/** A student whose unit is all pending or excused has no mark to predict from, and is left out. */
function unitOf(offering: Offering, marks?: string[]): { assessments: Marksheet["assessments"]; students: Student[] } {
  const sheet = marksheetOf(buildBags(offering));
  const assessments = marks
    ? selectNamed(sheet.assessments, marks, `marked assessment in ${offering.course} called`, ({ name }) => name)
    : sheet.assessments.slice(0, 1);
  const isWeighted = assessments.every(({ weight }) => weight);
  const parts = assessments.map(
    (item) => [sheet.assessments.indexOf(item), isWeighted ? item.weight! : item.max] as const,
  );
  const students = offering.enrolments.flatMap(({ outcome }, row) => {
    const tally = new Tally();
    for (const [column, weight] of parts) tally.add(sheet.rows[row]![column]!, weight);
    return outcome === null || tally.count === 0 ? [] : { share: tally.mean, outcome };
  });
  return { assessments, students };
}

function levelsOf(students: Student[], outOf: number): Pick<Sample, "levels" | "roundedTo"> {
  const exact = ({ share }: Student) => rounded(share * outOf);
  // Extra credit can take marks past the maximum.
  const step = (outOf * students.reduce((top, { share }) => Math.max(top, Math.ceil(share)), 1)) / STEPS_IN_SCALE;
  const roundedTo = new Set(students.map(exact)).size > STEPS_IN_SCALE + 1 ? step : null;
  const byMark = Map.groupBy(students, (student) =>
    roundedTo === null ? exact(student) : rounded(Math.round(exact(student) / step) * step),
  );
  const levels = [...byMark].map(([mark, alike]) => {
    const fail = alike.filter(({ outcome }) => isAtRisk(outcome)).length;
    return { mark, fail, pass: alike.length - fail };
  });
  return { levels: levels.sort((a, b) => a.mark - b.mark), roundedTo };
}

export function totalsOf(levels: Level[]): { fail: number; pass: number } {
  return levels.reduce((total, { fail, pass }) => ({ fail: total.fail + fail, pass: total.pass + pass }), {
    fail: 0,
    pass: 0,
  });
}

function unsuitability(levels: Level[]): string | null {
  const { fail, pass } = totalsOf(levels);
  if (fail + pass < LEAST.students)
    return `it needs ${LEAST.students} students with a mark and a result, and has ${fail + pass}`;
  if (Math.min(fail, pass) < LEAST.ofEachResult) {
    return `${pass} passed and ${fail} failed, and it needs at least ${LEAST.ofEachResult} of each`;
  }
  return levels.length === 1 ? "every student has the same first-unit mark" : null;
}
