/** Finds the courses to study, in offerings or ARFF files, and says why it leaves any out. */
import { readFile } from "node:fs/promises";
import { basename } from "node:path";
import { InputError } from "../../domain/errors.ts";
import type { Offering } from "../../domain/offering.ts";
import type { ExportFile } from "../../ingest/reading.ts";
import { readArff } from "../arff.ts";
import { listed, selectNamed } from "../selection.ts";
import type { Source } from "../study.ts";
import { courseFromArff, hasBags } from "./arff-course.ts";
import { type Course, courseOf, studentsByCourse, submitters, unfinishedIn } from "./course.ts";
import { FOLDS } from "./cross-validation.ts";
import type { MilOptions } from "./options.ts";

export type Courses = { courses: Course[]; leftOut: string[] };

/** With fewer in a class, some training fold would have none of it. */
const LEAST_IN_CLASS = 2;

const isArff = ({ name }: ExportFile): boolean => /\.arff$/i.test(name);

export async function findCourses(source: Source, options: MilOptions): Promise<Courses> {
  const found = source.files.some(isArff)
    ? await fromArff(source, options)
    : fromOfferings(await source.offerings(), options);
  const { courses, leftOut }: Courses = { courses: [], leftOut: found.leftOut };
  for (const course of found.courses) {
    const fault = faultOf(course, options.asOf);
    if (fault === null) courses.push(course);
    else leftOut.push(`${course.name} ${fault}.`);
  }
  if (courses.length === 0) throw new InputError(`Nothing here suits the study. ${listed(leftOut, " ")}`);
  return { courses, leftOut };
}

function fromOfferings(offerings: Offering[], { asOf, positive }: MilOptions): Courses {
  if (positive !== undefined) throw new InputError("--positive is for ARFF files. In a course, passing is positive.");
  const courses = studentsByCourse(offerings, asOf).map((course) => courseOf(...course));
  return { courses, leftOut: unfinishedIn(offerings) };
}

async function fromArff({ files, selection = {} }: Source, { asOf, positive }: MilOptions): Promise<Courses> {
  if (asOf !== undefined) throw new InputError("An ARFF file has no days, so --as-of cannot apply to it.");
  if (selection.terms) throw new InputError("An ARFF file has no terms, so --terms cannot apply to it.");
  const found: Courses = { courses: [], leftOut: [] };
  for (const file of files) {
    try {
      const arff = isArff(file) && readArff(await readFile(file.path, "utf8"));
      if (arff && hasBags(arff)) {
        const stem = basename(file.name).replace(/(-mil)?\.arff$/i, "");
        const name = found.courses.some((course) => course.name === stem) ? file.name : stem;
        found.courses.push(courseFromArff(name, arff, positive));
      } else {
        found.leftOut.push(`${file.name} ${arff ? "has no relational attribute, so no bags" : "is not an ARFF file"}.`);
      }
    } catch (error) {
      throw error instanceof InputError ? new InputError(`${file.name}: ${error.message}`) : error;
    }
  }
  if (!selection.courses) return found;
  return { ...found, courses: selectNamed(found.courses, selection.courses, "course", ({ name }) => name) };
}

function faultOf(course: Course, asOf: number | undefined): string | null {
  const rows = submitters(course);
  const counted = course.coursework
    ? `students with an outcome and some work${asOf === undefined ? "" : ` by day ${asOf}`}`
    : "bags with a class and an instance";
  if (rows.length < FOLDS) return `has ${rows.length} ${counted}, and ten folds need at least ${FOLDS}`;
  const positives = rows.filter((row) => course.labels[row] === 1).length;
  const rarer = Number(positives < rows.length - positives);
  const count = Math.min(positives, rows.length - positives);
  if (count >= LEAST_IN_CLASS) return null;
  return `has ${count} ${course.names.classes[rarer]} among its ${rows.length} ${counted}, and each class needs at least ${LEAST_IN_CLASS}`;
}
