/** Which two cohorts are compared, and the classes that their final results fall into. */
import { buildBags } from "../../bags/bags.ts";
import { InputError } from "../../domain/errors.ts";
import { compareText, type Enrolment, isAtRisk, type Offering, type Outcome } from "../../domain/offering.ts";
import { type Points, pointsOf } from "../../learners/points.ts";
import { mean } from "../../stats/summary.ts";
import { finishedAmong, marksheetOf, rounded } from "../marksheet.ts";
import { listed, selectNamed } from "../selection.ts";
import type { CohortsOptions } from "./options.ts";

/** Classes are in order, worst first. `from` is the lowest final mark of each after the first. */
export type Scheme = { name: "grade" | "category" | "outcome"; classes: string[]; from: number[] | null };

export type Group = {
  name: string;
  assessments: string[];
  /** Coursework marks, out of 10 as in the paper. */
  marks: Points;
  /** The final mark or, without one, the outcome's place in order. */
  finals: number[];
  /** Each student's class under each scheme. */
  labels: number[][];
};

export type Pair = { groups: Group[]; schemes: Scheme[]; notes: string[] };

type Named = { name: string; offering: Offering };

const OUTCOME_ORDER: Outcome[] = ["withdrawn", "fail", "pass", "distinction"];
const LEAST = { students: 20, assessments: 2 };
/** Discriminant analysis takes time with the square of this. */
const MOST_ASSESSMENTS = 200;

export function pairOf(offerings: Offering[], options: CohortsOptions): Pair {
  const { pair, notes } = choosePair(finishedAmong(offerings), options.sections);
  const students = pair.map(({ offering }) => offering.enrolments);
  const hasMarks = students.every((all) => {
    const stayed = all.filter(({ outcome }) => outcome !== null && outcome !== "withdrawn");
    return 2 * stayed.filter(({ finalMark }) => finalMark !== null).length > stayed.length;
  });
  if (!hasMarks && (options.grades || options.categories)) {
    throw new InputError("Grade boundaries need final marks, and these cohorts have only outcomes.");
  }
  const schemes: Scheme[] = hasMarks
    ? gradeSchemes(students.flat(), options)
    : [{ name: "outcome", classes: ["Withdrawn", "Fail", "Pass", "Distinction"], from: null }];
  const finalOf = ({ finalMark, outcome }: Enrolment) =>
    hasMarks ? finalMark : outcome && OUTCOME_ORDER.indexOf(outcome);
  return { groups: pair.map((named) => groupOf(named, schemes, finalOf)), schemes, notes };
}

function choosePair(offerings: Offering[], sections: string[] | undefined): { pair: Named[]; notes: string[] } {
  if (sections || offerings.length === 1) return { pair: sectionsOf(offerings, sections), notes: [] };
  const courses = [...Map.groupBy(offerings, ({ course }) => course)].sort(([a], [b]) => compareText(a, b));
  const latestTwo = (isUsable: (offering: Offering) => boolean): Offering[] | undefined =>
    courses.map(([, terms]) => terms.filter(isUsable).slice(-2)).find(({ length }) => length === 2);
  // Where none is large enough, the refusal should say so.
  const chosen = offerings.length === 2 ? offerings : (latestTwo(isLargeEnough) ?? latestTwo(() => true));
  if (chosen === undefined)
    throw new InputError(`Choose two courses to compare with --courses: ${listed(courses.map(([course]) => course))}.`);
  const note = `Of ${offerings.length} finished offerings, these are the latest two of the first course that has two large enough. Choose others with --courses and --terms.`;
  return {
    pair: chosen.map((offering) => ({ name: `${offering.course} ${offering.term.name}`, offering })),
    notes: offerings.length > 2 ? [note] : [],
  };
}

function isLargeEnough({ assessments, enrolments }: Offering): boolean {
  const students = enrolments.filter(({ outcome }) => outcome !== null).length;
  return students >= LEAST.students && assessments.length >= LEAST.assessments;
}

function sectionsOf(offerings: Offering[], wanted: string[] | undefined): Named[] {
  if (offerings.length > 1)
    throw new InputError("Sections are compared within one offering. Choose it with --courses and --terms.");
  const [offering] = offerings as [Offering];
  const all = [...Map.groupBy(offering.enrolments, ({ section }) => section ?? "")]
    .filter(([name]) => name)
    .sort(([a], [b]) => compareText(a, b));
  if (all.length < 2) {
    throw new InputError(
      "This study compares two cohorts, and there is one. Give two finished gradebooks or terms, or name the column that divides the class with --section.",
    );
  }
  const chosen = wanted ? selectNamed(all, wanted, "section", ([name]) => name) : all;
  if (chosen.length !== 2) throw new InputError(`The class has ${all.length} sections. Choose two with --sections.`);
  return chosen.map(([name, enrolments]) => ({ name, offering: { ...offering, enrolments } }));
}

/** On the paper's scale, where 5 to 10 pass, the default bands give back its grades. */
function gradeSchemes(students: Enrolment[], { grades, categories }: CohortsOptions): Scheme[] {
  const passing = students.flatMap(({ finalMark, outcome }) =>
    finalMark === null || !outcome || isAtRisk(outcome) ? [] : finalMark,
  );
  const [low, high] = [
    passing.reduce((a, b) => Math.min(a, b), Infinity),
    passing.reduce((a, b) => Math.max(a, b), -Infinity),
  ];
  if (!grades && !(low < high))
    throw new InputError("The passing marks do not vary, so they cannot be divided into grades. Give --grades.");
  const from = grades ?? [0, 1, 2, 3, 4, 5].map((band) => rounded(low + (band * (high - low)) / 6, 4));
  return [
    {
      name: "category",
      classes: ["Fail", "Satisfactory", "Good", "Excellent"],
      from: categories ?? from.filter((_, at) => at % 2 === 0),
    },
    { name: "grade", classes: ["4 or less", "5", "6", "7", "8", "9", "10"], from },
  ];
}

function groupOf({ name, offering }: Named, schemes: Scheme[], finalOf: (student: Enrolment) => number | null): Group {
  const sheet = marksheetOf(buildBags(offering));
  const students = offering.enrolments.flatMap((student, at) => {
    const [final, row] = [finalOf(student), sheet.rows[at]!];
    // Excused or unmarked work takes the mean of the student's other marks.
    const usual = mean(row.filter((share) => !Number.isNaN(share)));
    const marks = row.map((share) => rounded(10 * (Number.isNaN(share) ? usual : share)));
    return final === null || Number.isNaN(usual) ? [] : { final, marks };
  });
  if (sheet.assessments.length < LEAST.assessments) {
    throw new InputError(
      `${name} needs ${LEAST.assessments} marked assessments before the final one, and has ${sheet.assessments.length}.`,
    );
  }
  if (sheet.assessments.length > MOST_ASSESSMENTS) {
    throw new InputError(`${name} has over ${MOST_ASSESSMENTS} assessments. Choose some with --marks.`);
  }
  if (students.length < LEAST.students) {
    throw new InputError(`${name} needs ${LEAST.students} students with a final result, and has ${students.length}.`);
  }
  const finals = students.map(({ final }) => final);
  const labels = schemes.map(({ from }) =>
    finals.map((final) => from?.filter((lowest) => final >= lowest).length ?? final),
  );
  if (labels.some((classes) => new Set(classes).size < 2)) {
    throw new InputError(
      `Every student of ${name} is in one class of final result, so there is nothing to tell apart.`,
    );
  }
  return {
    name,
    assessments: sheet.assessments.map((item) => item.name),
    marks: pointsOf(students.map(({ marks }) => marks)),
    finals,
    labels,
  };
}
