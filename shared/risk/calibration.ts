import type { Matrix } from "../learners/learner.ts";
import { logit, sigmoid } from "../stats/log-odds.ts";
import { COLUMN } from "./columns.ts";

/** How much riskier a course has been, in log-odds, than its students' records account for. */
export type CourseShift = { course: string; shift: number };

/** Served log-odds are `intercept + slope × (the members' log-odds + the course's shift)`. The slope is above 0. */
export type Calibration = { intercept: number; slope: number; courses: CourseShift[] };

export const NO_CALIBRATION: Calibration = { intercept: 0, slope: 1, courses: [] };

/** By the end of a course this much of its shift has gone, since marks have come to say the same. */
const FADED_BY_END = 0.6;

/** The share of its course's shift that applies to a row. */
export function shiftShare({ columns, values }: Matrix, row: number): number {
  const progress = values[row * columns + COLUMN.progress]!;
  return 1 - FADED_BY_END * (Number.isNaN(progress) ? 0.5 : progress * progress);
}

/** Returns a function that calibrates the risk of one row of `features`. A course with no history has no shift. */
export function calibrator(
  { intercept, slope, courses }: Calibration,
  features: Matrix,
): (risk: number, row: number, course: string) => number {
  const shifts = new Map(courses.map(({ course, shift }) => [course, shift]));
  return (risk, row, course) =>
    sigmoid(intercept + slope * (logit(risk) + (shifts.get(course) ?? 0) * shiftShare(features, row)));
}

export function isCalibration(value: Calibration | null): boolean {
  const isShift = (each: CourseShift | null): boolean =>
    typeof each?.course === "string" && Number.isFinite(each.shift);
  if (!value || !Number.isFinite(value.intercept) || !Number.isFinite(value.slope) || value.slope <= 0) return false;
  return Array.isArray(value.courses) && value.courses.every(isShift);
}
