/** Students with the same mark and result leave the same fold behind, so one fit answers for all of them. */
import { decisionValues, svm } from "../../learners/classic/svm.ts";
import { classify, fitDiscriminant } from "../../learners/discriminant/linear.ts";
import { type Patterns, parzenScore, widthTuner, withoutOne } from "../../learners/discriminant/parzen.ts";
import type { Matrix } from "../../learners/learner.ts";
import type { Confusion } from "../../stats/confusion.ts";
import { Tally } from "../../stats/summary.ts";
import type { FirstUnitOptions } from "./options.ts";
import type { Level } from "./samples.ts";

export const LEARNERS = ["SVM", "PNN", "DA"] as const;
export type LearnerName = (typeof LEARNERS)[number];

export type Settings = Omit<FirstUnitOptions, "marks">;

/** The model fitted to everyone predicts a fail at `cutOff` and below. Null if it has no such mark. */
export type Evaluation = Confusion & { cutOff: number | null };

/** Whether a standardised mark is predicted to fail. */
type Rule = (value: number) => boolean;

/** Fits to every student, or to all but one of those in a pattern. */
type Fitter = (without?: number) => Rule;

const column = (values: ArrayLike<number>): Matrix => ({
  rows: values.length,
  columns: 1,
  values: new Float32Array(values),
});

/** With whole marks the SVM's boundary often falls exactly on one. It then warns, whatever the rounding error. */
const TIE = 1e-3;

const FITTERS: Record<LearnerName, (patterns: Patterns, settings: Settings) => Fitter> = {
  SVM(patterns, { kernel, cost }) {
    const data = {
      features: column(patterns.values),
      labels: Uint8Array.from(patterns.signs, (sign) => Number(sign > 0)),
    };
    const train = (without?: number) => {
      const weights = new Float32Array(foldOf(patterns, without).counts);
      const state = svm.fit({ ...data, weights }, { ...svm.defaults, kernel, cost, tolerance: 1e-4 }, 0);
      return (value: number) => decisionValues(state, { features: column([value]) })[0]!;
    };
    const whole = train();
    return (without) => {
      // A student beyond the margin has no say in the fit, and one who is misjudged stays so when left out. Neither
      // holds for the sigmoid kernel, whose problem is not convex.
      const margin = without === undefined ? 0 : patterns.signs[without]! * whole(patterns.values[without]!);
      const isSettled = without === undefined || (kernel !== "sigmoid" && (margin > 1.01 || margin < -0.01));
      const decide = isSettled ? whole : train(without);
      return (value) => decide(value) > -TIE;
    };
  },
  PNN(patterns) {
    const tune = widthTuner(patterns);
    return (without) => {
      const [fold, width] = [foldOf(patterns, without), tune(without)];
      return (value) => parzenScore(fold, width, value) > 0;
    };
  },
  DA(patterns, { priors }) {
    const points = column(patterns.values);
    return (without) => {
      const model = fitDiscriminant(points, patterns.signs, { priors, weights: foldOf(patterns, without).counts });
      return (value) => classify(model, column([value]))[0] === 1;
    };
  },
};

function foldOf(patterns: Patterns, without?: number): Patterns {
  return without === undefined ? patterns : withoutOne(patterns, without);
}

export function leaveOneOut(levels: Level[], learner: LearnerName, settings: Settings): Evaluation {
  const marks = new Tally();
  for (const { mark, fail, pass } of levels) marks.add(mark, fail + pass);
  const standardised = (mark: number) => (mark - marks.mean) / marks.spread;
  const groups = levels
    .flatMap(({ mark, fail, pass }) => [
      { mark, sign: 1, count: fail },
      { mark, sign: -1, count: pass },
    ])
    .filter(({ count }) => count > 0);
  const ruleOf = FITTERS[learner](
    {
      values: Float64Array.from(groups, ({ mark }) => standardised(mark)),
      signs: Int8Array.from(groups, ({ sign }) => sign),
      counts: Float64Array.from(groups, ({ count }) => count),
    },
    settings,
  );

  const counts = { tp: 0, fn: 0, fp: 0, tn: 0 };
  for (const [pattern, { mark, sign, count }] of groups.entries()) {
    const saidToFail = ruleOf(pattern)(standardised(mark));
    if (sign > 0) counts[saidToFail ? "tp" : "fn"] += count;
    else counts[saidToFail ? "fp" : "tn"] += count;
  }
  const rule = ruleOf();
  return { ...counts, cutOff: cutOffOf(levels, (mark) => rule(standardised(mark))) };
}

/** A curved model may change its mind more than once. The cut-off is the change that best sums it up. */
function cutOffOf(levels: Level[], fails: (mark: number) => boolean): number | null {
  const said = levels.map(({ mark }) => fails(mark));
  let best: { at: number; agreement: number } | undefined;
  let agreement = 0;
  for (const [at, { fail, pass }] of levels.entries()) {
    agreement += (said[at] ? 1 : -1) * (fail + pass);
    if (said[at] && said[at + 1] === false && agreement > (best?.agreement ?? 0)) best = { at, agreement };
  }
  if (best === undefined) return null;
  let [low, high] = [levels[best.at]!.mark, levels[best.at + 1]!.mark];
  for (let halvings = 0; halvings < 20; halvings++) {
    const middle = (low + high) / 2;
    if (fails(middle)) low = middle;
    else high = middle;
  }
  // Rounded down, so that it takes in no mark that passes.
  return Math.floor(100 * high) / 100;
}
