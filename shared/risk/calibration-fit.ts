import { compareText } from "../domain/offering.ts";
import { selectRows } from "../learners/examples.ts";
import { type LogisticState, logisticPredictor } from "../learners/logistic/predict.ts";
import { logit, sigmoid } from "../stats/log-odds.ts";
import { type Calibration, type CourseShift, calibrator, NO_CALIBRATION, shiftShare } from "./calibration.ts";
import { type Entry, judge } from "./contest.ts";
import { rowsWhere, studentNumbers } from "./rows.ts";
import type { Trial } from "./trial.ts";

type Line = Omit<Calibration, "courses">;
type Sample = { logOdds: Float64Array; labels: Uint8Array };

/** One over the variance of the shifts to expect, which keeps a small course's shift near 0. */
const SHIFT_PRECISION = 16;
/** In log loss a row. A smaller gain is as likely to be particular to the held-out term as to last. */
const LEAST_GAIN = 0.002;
/** A model with no skill is flattened, but never reversed. */
const LEAST_SLOPE = 0.05;
const NEWTON_STEPS = 6;

/** Tries shifts for courses, then a line, and keeps each only if it helps on held-out students. */
export async function calibrate(
  plain: Entry,
  trial: Trial,
  isRefitted: boolean,
): Promise<{ calibration: Calibration; entry: Entry }> {
  const { heldOut } = trial;
  const applied = (calibration: Calibration, { risks }: Entry, rows: number[]): Float64Array => {
    const adjust = calibrator(calibration, heldOut.features);
    return new Float64Array(rows.map((row) => adjust(risks[row]!, row, heldOut.courses[row]!)));
  };
  const shiftedRisks = await trial.overSplits(async ({ fitOn, judgeOn }) =>
    applied({ ...NO_CALIBRATION, courses: await fitCourseShifts(trial, fitOn) }, plain, judgeOn),
  );
  const shifted = judge(plain.weights, shiftedRisks, heldOut);
  // A starter model that wins is put on the institution's scale by the line alone.
  const shiftsHelp = isRefitted && shifted.brier! < plain.brier! && shifted.auc! >= plain.auc!;
  const entry = shiftsHelp ? shifted : plain;
  const courses = shiftsHelp ? await fitCourseShifts(trial, trial.everything) : [];

  const halves = new Uint8Array(studentNumbers([heldOut])[0]!.map((student) => student % 2));
  const line = fitLine(entry.risks, heldOut.labels, halves, isRefitted);
  if (!line) return { calibration: { ...NO_CALIBRATION, courses }, entry };
  const straightened = applied({ ...line, courses: [] }, entry, [...heldOut.labels.keys()]);
  return { calibration: { ...line, courses }, entry: judge(plain.weights, straightened, heldOut) };
}

/** From what the logistic model, which cannot tell one course from another, leaves unexplained in these rows. */
async function fitCourseShifts(trial: Trial, rows: number[]): Promise<CourseShift[]> {
  const { training } = trial;
  const state = (await trial.fit("logistic", rows)) as LogisticState;
  const risks = logisticPredictor.predict(state, { features: selectRows(training.features, rows) });
  const totals = new Map<string, { surplus: number; curvature: number }>();
  for (const [index, row] of rows.entries()) {
    const course = training.courses[row]!;
    if (!totals.has(course)) totals.set(course, { surplus: 0, curvature: SHIFT_PRECISION * training.views });
    const total = totals.get(course)!;
    const [risk, share] = [risks[index]!, shiftShare(training.features, row)];
    total.surplus += share * (training.labels[row]! - risk);
    total.curvature += share * share * risk * (1 - risk);
  }
  return [...totals]
    .map(([course, { surplus, curvature }]) => ({ course, shift: surplus / curvature }))
    .sort((a, b) => compareText(a.course, b.course));
}

/**
 * A line through held-out log-odds, or null unless one fitted on half of the students helps the other half.
 * A model that will be refitted learns the held-out term's level for itself, so with `isRefitted` only the slope counts.
 */
function fitLine(risks: Float64Array, labels: Uint8Array, halves: Uint8Array, isRefitted: boolean): Line | null {
  const sample = { logOdds: risks.map(logit), labels };
  const plainLine = (rows: number[]): Line => (isRefitted ? lineOf(sample, rows, 1) : { intercept: 0, slope: 1 });
  const [first, second] = [0, 1].map((half) => rowsWhere(labels.length, (row) => halves[row] === half));
  const gain = (fitOn: number[], judgeOn: number[]): number =>
    lossOf(sample, judgeOn, plainLine(fitOn)) - lossOf(sample, judgeOn, lineOf(sample, fitOn));
  if (!(gain(first!, second!) + gain(second!, first!) > LEAST_GAIN * labels.length)) return null;
  const all = [...labels.keys()];
  const { intercept, slope } = lineOf(sample, all);
  return { intercept: intercept - slope * plainLine(all).intercept, slope };
}

/** Newton's method, from a flat line. The ridge keeps separable data finite. */
function lineOf(sample: Sample, rows: number[], fixedSlope?: number): Line {
  let [intercept, slope] = [0, fixedSlope ?? 0];
  for (let step = 0; step < NEWTON_STEPS; step++) {
    let [pull, turn, flat, mixed, steep] = [-intercept, 1 - slope, 1, 0, 1];
    for (const row of rows) {
      const x = sample.logOdds[row]!;
      const risk = sigmoid(intercept + slope * x);
      const error = sample.labels[row]! - risk;
      const weight = risk * (1 - risk);
      pull += error;
      turn += error * x;
      flat += weight;
      mixed += weight * x;
      steep += weight * x * x;
    }
    if (fixedSlope === undefined) {
      const determinant = flat * steep - mixed * mixed;
      intercept += (steep * pull - mixed * turn) / determinant;
      slope += (flat * turn - mixed * pull) / determinant;
    } else intercept += Math.max(-1, Math.min(1, pull / flat));
  }
  return slope >= LEAST_SLOPE ? { intercept, slope } : lineOf(sample, rows, LEAST_SLOPE);
}

function lossOf({ logOdds, labels }: Sample, rows: number[], { intercept, slope }: Line): number {
  let loss = 0;
  for (const row of rows) loss += Math.log1p(Math.exp((1 - 2 * labels[row]!) * (intercept + slope * logOdds[row]!)));
  return loss;
}
