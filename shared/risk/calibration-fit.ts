import type { LogisticState } from "../learners/logistic/predict.ts";
import { logit, sigmoid } from "../stats/log-odds.ts";
import { type Calibration, type CourseShift, NO_CALIBRATION } from "./calibration.ts";
import { type Entry, judge } from "./contest.ts";
import { fitCourseShifts, shiftsOfRows } from "./course-shifts.ts";
import { type Rows, rowsWhere, studentNumbers } from "./rows.ts";
import type { Trial } from "./trial.ts";

type Line = Omit<Calibration, "courses">;
type Sample = { logOdds: Float64Array; labels: Uint8Array };

/** In log loss a row. A smaller gain or loss is as likely to be particular to the held-out term as to last. */
const LEAST_DIFFERENCE = 0.002;
/** A model with no skill is flattened, but never reversed. */
const LEAST_SLOPE = 0.05;
const NEWTON_STEPS = 6;

/**
 * Each learner's held-out risks. Those of `shifted` learners are moved by their courses' shifts, so that recipes are
 * compared as they would be served. `courses` are the shifts over the whole history.
 */
export async function risksWithShifts(
  trial: Trial,
  shifted: string[],
): Promise<{ risks: Map<string, Float64Array>; courses: CourseShift[] }> {
  const { heldOut } = trial;
  const shiftsIn = async (rows: number[]): Promise<CourseShift[]> =>
    fitCourseShifts(trial.training, rows, (await trial.fit("logistic", rows)) as LogisticState);
  const shifts = await trial.overSplits(async ({ fitOn, judgeOn }) =>
    shiftsOfRows(await shiftsIn(fitOn), heldOut, judgeOn),
  );
  const moved = (plain: Float64Array): Float64Array => plain.map((risk, row) => sigmoid(logit(risk) + shifts[row]!));
  const risks = new Map<string, Float64Array>();
  for (const learner of trial.learners) risks.set(learner, await trial.heldOutRisks(learner));

  const everyRow = [...heldOut.labels.keys()];
  const lossWith = (given: Float64Array): number =>
    lossOf({ logOdds: given.map(logit), labels: heldOut.labels }, everyRow, NO_CALIBRATION);
  const harm = lossWith(moved(risks.get("logistic")!)) - lossWith(risks.get("logistic")!);
  if (harm > LEAST_DIFFERENCE * everyRow.length) return { risks, courses: [] };
  for (const learner of shifted) risks.set(learner, moved(risks.get(learner)!));
  return { risks, courses: await shiftsIn(trial.everything) };
}

/** Puts a line through the winner's log-odds if that helps on held-out students. */
export function straighten(entry: Entry, heldOut: Rows, isRefitted: boolean): { line: Line; entry: Entry } {
  const halves = new Uint8Array(studentNumbers([heldOut])[0]!.map((student) => student % 2));
  const line = fitLine(entry.risks, heldOut.labels, halves, isRefitted);
  if (!line) return { line: NO_CALIBRATION, entry };
  const risks = entry.risks.map((risk) => sigmoid(line.intercept + line.slope * logit(risk)));
  return { line, entry: judge(entry.weights, risks, heldOut) };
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
  if (!(gain(first!, second!) + gain(second!, first!) > LEAST_DIFFERENCE * labels.length)) return null;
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
