/** A course as the study sees it: every term's students together, each a bag of the work that they handed in. */
import { type Bag, buildBags, type Cohort } from "../../bags/bags.ts";
import { compareText, isAtRisk, type Mark, type Offering } from "../../domain/offering.ts";
import type { Names } from "../../learners/classic/immediate.ts";
import type { Examples, Matrix } from "../../learners/learner.ts";
import { rewind } from "../../risk/rewind.ts";
import { Tally } from "../../stats/summary.ts";

export type Bags = NonNullable<Examples["bags"]>;

/** Plain data with no student's id. Bags can be empty. */
export type Course = {
  name: string;
  /** An instance's columns, and the classes. */
  names: Names;
  /** For each of those columns, whether it flags a value of a nominal attribute. */
  nominal: boolean[];
  /** 1 for a pass or a distinction. */
  labels: Uint8Array;
  bags: Bags;
  /** Null for bags from an ARFF file, whose instances have no places in a course. */
  coursework: {
    terms: number;
    /** The most that any term set. */
    assessments: number;
    /** Each instance's place among its term's assessments. */
    places: Int32Array;
    /** A row a student, of figures that mean something only for coursework. */
    progress: Matrix;
  } | null;
};

export type Student = { bag: Bag; cohort: Cohort };

const INSTANCE_COLUMNS = ["is_quiz", "weight", "days_early", "score", "banked"];
const [IS_QUIZ, WEIGHT, DAYS_EARLY, SCORE] = [0, 1, 2, 3];
export const CLASSES: Names["classes"] = ["no_pass", "pass"];

/** The students with an outcome in each course's finished terms. With `asOf`, as they stood on that day. */
export function studentsByCourse(offerings: Offering[], asOf?: number): [course: string, students: Student[]][] {
  const finished = offerings.filter(({ state }) => state === "finished");
  const studentsOf = (offering: Offering): Student[] => {
    const cohort = asOf === undefined ? buildBags(offering) : rewind(buildBags(offering), asOf);
    return cohort.bags.filter(({ outcome }) => outcome !== null).map((bag) => ({ bag, cohort }));
  };
  return [...Map.groupBy(finished, ({ course }) => course)]
    .sort(([a], [b]) => compareText(a, b))
    .map(([course, terms]) => [course, terms.flatMap(studentsOf)]);
}

export function unfinishedIn(offerings: Offering[]): string[] {
  const unfinished = offerings.filter(({ state }) => state !== "finished");
  return unfinished.map(({ course, term }) => `${course} in ${term.name} has no final results.`);
}

const handedIn = ({ bag }: Student): Mark[] => bag.instances.filter(({ status }) => status !== "excused");

/** A score is out of 100 where the maximum is known. */
function instanceOf({ assessment, score, submittedDay, banked }: Mark, { assessments }: Cohort): number[] {
  const { kind, weight, dueDay, max } = assessments[assessment]!;
  return [
    Number(kind === "quiz"),
    weight ?? Number.NaN,
    (dueDay ?? Number.NaN) - (submittedDay ?? Number.NaN),
    score === null ? Number.NaN : (score * 100) / (max || 100),
    Number(banked),
  ];
}

function progressOf(student: Student): number[] {
  const marks = handedIn(student);
  const [assignments, quizzes, weighted] = [new Tally(), new Tally(), new Tally()];
  let [earned, last] = [0, [] as number[]];
  for (const mark of marks) {
    const instance = instanceOf(mark, student.cohort);
    const [score, weight] = [instance[SCORE]!, instance[WEIGHT] || 0];
    (instance[IS_QUIZ] ? quizzes : assignments).add(score);
    weighted.add(score, weight);
    earned += (weight * score) / 100 || 0;
    last = instance;
  }
  const set = student.cohort.assessments.length - (student.bag.instances.length - marks.length);
  return [
    ...[assignments, quizzes].flatMap(({ count, mean, minimum }) => [count, mean, minimum]),
    weighted.mean,
    earned,
    set - marks.length,
    student.cohort.assessments.length - (marks.at(-1)?.assessment ?? Number.NaN),
    last[SCORE] ?? Number.NaN,
    last[DAYS_EARLY] ?? Number.NaN,
  ];
}

function matrixOf(rows: number[][], columns: number): Matrix {
  const values = new Float32Array(rows.length * columns);
  for (const [at, row] of rows.entries()) values.set(row, at * columns);
  return { rows: rows.length, columns, values };
}

export function bagsFrom(bags: number[][][], columns: number): Bags {
  const offsets = new Int32Array(bags.length + 1);
  for (const [at, bag] of bags.entries()) offsets[at + 1] = offsets[at]! + bag.length;
  return { offsets, instances: matrixOf(bags.flat(), columns) };
}

export function courseOf(name: string, students: Student[]): Course {
  const cohorts = [...new Set(students.map(({ cohort }) => cohort))];
  const bags = students.map((student) => handedIn(student).map((mark) => instanceOf(mark, student.cohort)));
  const progress = students.map(progressOf);
  return {
    name,
    names: { columns: INSTANCE_COLUMNS, classes: CLASSES },
    nominal: INSTANCE_COLUMNS.map((_, column) => column === IS_QUIZ),
    labels: Uint8Array.from(students, ({ bag }) => Number(!isAtRisk(bag.outcome!))),
    bags: bagsFrom(bags, INSTANCE_COLUMNS.length),
    coursework: {
      terms: cohorts.length,
      assessments: Math.max(0, ...cohorts.map(({ assessments }) => assessments.length)),
      places: Int32Array.from(students.flatMap((student) => handedIn(student).map((mark) => mark.assessment))),
      progress: matrixOf(progress, progress[0]?.length ?? 0),
    },
  };
}

/** The rows whose bags are not empty. */
export function submitters({ labels, bags: { offsets } }: Course): number[] {
  return [...labels.keys()].filter((row) => offsets[row + 1]! > offsets[row]!);
}
