/** A course as the paper's two ARFF files. */
import type { Matrix } from "../../learners/learner.ts";
import { type Arff, type ArffAttribute, type ArffValue, writeArff } from "../arff.ts";
import { CLASSES, courseOf, type Student, submitters } from "./course.ts";
import { flatten } from "./representations.ts";

const TYPES = ["TMA", "CMA"];

/** The paper's names for the columns of an instance. */
const INSTANCE: ArffAttribute[] = [
  { name: "assignment_type", type: "nominal", values: TYPES },
  ...["weight", "advance", "score", "banked"].map((name) => ({ name: `assignment_${name}`, type: "numeric" as const })),
];
const RESULT: ArffAttribute = { name: "final_result", type: "nominal", values: CLASSES.toReversed() };

/** A row that holds one instance, or several side by side. Seven digits are all that single precision has. */
function cellsOf({ columns, values }: Matrix, row: number): ArffValue[] {
  return Array.from(values.subarray(row * columns, (row + 1) * columns), (value, column) => {
    if (Number.isNaN(value)) return null;
    return column % INSTANCE.length === 0 ? TYPES[value]! : Number(value.toPrecision(7));
  });
}

/** Weka's multiple-instance learners cannot take an empty bag, so only the flat file has every student. */
export function arffFilesOf(name: string, students: Student[]): { mil: string; flat: string } {
  const course = courseOf(name, students);
  const { offsets, instances } = course.bags;
  const resultOf = (row: number): string => CLASSES[course.labels[row]!]!;
  const idOf = (row: number): string => `${students[row]!.bag.studentId} in ${students[row]!.cohort.term.name}`;
  const bagOf = (row: number): ArffValue[][] =>
    Array.from({ length: offsets[row + 1]! - offsets[row]! }, (_, at) => cellsOf(instances, offsets[row]! + at));
  const rows = submitters(course);
  const mil: Arff = {
    relation: `assignments-${name}`,
    attributes: [
      { name: "enrolment", type: "nominal", values: rows.map(idOf) },
      { name: "bag", type: "relational", attributes: INSTANCE },
      RESULT,
    ],
    rows: rows.map((row) => [idOf(row), bagOf(row), resultOf(row)]),
  };
  const table = flatten(course);
  const places = Array.from({ length: course.coursework!.assessments }, (_, place) =>
    INSTANCE.map((attribute) => ({ ...attribute, name: `${place + 1}-${attribute.name}` })),
  );
  const flat: Arff = {
    relation: mil.relation,
    attributes: [...places.flat(), RESULT],
    rows: students.map((_, row) => [...cellsOf(table, row), resultOf(row)]),
  };
  return { mil: writeArff(mil), flat: writeArff(flat) };
}
