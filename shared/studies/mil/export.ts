/** Each course as the paper's two ARFF files. */
import { InputError } from "../../domain/errors.ts";
import type { Offering } from "../../domain/offering.ts";
import type { Matrix } from "../../learners/learner.ts";
import { alias, digest } from "../../storage/keys.ts";
import { type Arff, type ArffAttribute, type ArffValue, writeArff } from "../arff.ts";
import { listed } from "../selection.ts";
import { CLASSES, courseOf, type Student, studentsByCourse, submitters, unfinishedIn } from "./course.ts";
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
function tablesOf(name: string, students: Student[]): { mil: Arff; flat: Arff } {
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
  return { mil, flat };
}

export type ArffExport = { files: { name: string; text: string }[]; leftOut: string[] };

export function arffExportOf(offerings: Offering[], asOf?: number): ArffExport {
  const { files, leftOut }: ArffExport = { files: [], leftOut: unfinishedIn(offerings) };
  const taken = new Set<string>();
  for (const [course, students] of studentsByCourse(offerings, asOf)) {
    const tables = tablesOf(course, students);
    if (tables.mil.rows.length === 0) {
      leftOut.push(`${course} has no coursework${asOf === undefined ? "" : ` by day ${asOf}`}.`);
      continue;
    }
    // Some file systems would let "bio" overwrite "BIO".
    const stem = alias(course) + (taken.has(alias(course).toLowerCase()) ? `-${digest(course).slice(0, 8)}` : "");
    taken.add(stem.toLowerCase());
    for (const [kind, table] of Object.entries(tables))
      files.push({ name: `${stem}-${kind}.arff`, text: writeArff(table) });
  }
  if (files.length === 0) throw new InputError(`There is nothing to export. ${listed(leftOut, " ")}`);
  return { files, leftOut };
}
