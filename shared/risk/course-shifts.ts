import { compareText } from "../domain/offering.ts";
import { selectRows } from "../learners/examples.ts";
import { type LogisticState, logisticPredictor } from "../learners/logistic/predict.ts";
import type { CourseShift } from "./calibration.ts";
import type { Rows, Training } from "./rows.ts";

/** One over the variance of the shifts to expect, which keeps a small course's shift near 0. */
const SHIFT_PRECISION = 16;

/** From what a logistic model, which cannot tell one course from another, leaves unexplained in these rows. */
export function fitCourseShifts(training: Training, rows: number[], state: LogisticState): CourseShift[] {
  const risks = logisticPredictor.predict(state, { features: selectRows(training.features, rows) });
  const totals = new Map<string, { surplus: number; curvature: number }>();
  for (const [index, row] of rows.entries()) {
    const course = training.courses[row]!;
    if (!totals.has(course)) totals.set(course, { surplus: 0, curvature: SHIFT_PRECISION * training.views });
    const total = totals.get(course)!;
    const risk = risks[index]!;
    total.surplus += training.labels[row]! - risk;
    total.curvature += risk * (1 - risk);
  }
  return [...totals]
    .map(([course, { surplus, curvature }]) => ({ course, shift: surplus / curvature }))
    .sort((a, b) => compareText(a.course, b.course));
}

/** The shift of each of the given rows: 0 in a course that has none. */
export function shiftsOfRows(shifts: CourseShift[], { courses }: Rows, rows: number[]): Float64Array {
  const byCourse = new Map(shifts.map(({ course, shift }) => [course, shift]));
  return new Float64Array(rows.map((row) => byCourse.get(courses[row]!) ?? 0));
}
