import { logit, sigmoid } from "../stats/log-odds.ts";

/** How much riskier a course has been, in log-odds, than its students' records account for. */
export type CourseShift = { course: string; shift: number };

/** Served log-odds are `intercept + slope × (the members' log-odds + the course's shift)`. The slope is above 0. */
export type Calibration = { intercept: number; slope: number; courses: CourseShift[] };

export const NO_CALIBRATION: Calibration = { intercept: 0, slope: 1, courses: [] };

/** Returns a function that calibrates a risk in a course. A course with no history has no shift. */
export function calibrator({ intercept, slope, courses }: Calibration): (risk: number, course: string) => number {
  const shifts = new Map(courses.map(({ course, shift }) => [course, shift]));
  return (risk, course) => sigmoid(intercept + slope * (logit(risk) + (shifts.get(course) ?? 0)));
}

export function isCalibration(value: Calibration | null): boolean {
  const isShift = (each: CourseShift | null): boolean =>
    typeof each?.course === "string" && Number.isFinite(each.shift);
  if (!value || !Number.isFinite(value.intercept) || !Number.isFinite(value.slope) || value.slope <= 0) return false;
  return Array.isArray(value.courses) && value.courses.every(isShift);
}
