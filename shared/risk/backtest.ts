import type { Cohort } from "../bags/bags.ts";
import { InputError } from "../domain/errors.ts";
import { compareTerms } from "../domain/offering.ts";
import { servedRisks } from "./blend.ts";
import { labelled } from "./checkpoints.ts";
import type { RiskModel } from "./model.ts";
import { isRewoundByColumn, rewind, withMarksDelayed } from "./rewind.ts";
import { type DayMetrics, measureByDay, rowsOf } from "./rows.ts";
import { SAVED_LEARNERS } from "./saved-learners.ts";
import { type TrainingOptions, trainAndValidate } from "./train.ts";

export type BacktestOptions = TrainingOptions & {
  term: string;
  days: number[];
  /** In the tested term, work counts as handed in but unmarked for this long. */
  markDelayDays?: number;
};

export type Backtest = {
  term: string;
  /** The recipe behind the `earlymark` rows. */
  recipe: string;
  trainedOn: RiskModel["trainedOn"];
  /** The tested gradebooks have no dates, so what each day showed is a guess from their columns. */
  rewoundByColumn: boolean;
  results: ({ model: string } & DayMetrics)[];
};

const BASELINES = ["current-grade", "logistic"];

/** Trains on the finished terms before `term`, as `run` would have, and measures on the students enrolled each day. */
export async function backtest(cohorts: Cohort[], options: BacktestOptions): Promise<Backtest> {
  const { term, challenger, markDelayDays = 0 } = options;
  const { history, tested } = splitAtTerm(cohorts, term);
  const { model, baselines } = await trainAndValidate(history, { ...options, baselines: BASELINES });
  const learners = challenger
    ? [{ ...challenger.learner, encode: challenger.encode }, ...SAVED_LEARNERS]
    : SAVED_LEARNERS;
  const byDay = [...new Set(options.days)].map((day) => {
    options.onProgress?.(`Scoring ${term} on day ${day}`);
    const checkpoints = tested.map((cohort) => labelled(withMarksDelayed(rewind(cohort, day), markDelayDays)));
    const rows = rowsOf(checkpoints);
    return [model, ...baselines].map(
      (each) => measureByDay(rows, [day], servedRisks(each, checkpoints, rows.features, learners))[0]!,
    );
  });
  const results = ["earlymark", ...BASELINES].flatMap((name, index) =>
    byDay.map((day) => ({ model: name, ...day[index]! })),
  );
  return {
    term,
    recipe: model.recipe,
    trainedOn: model.trainedOn,
    rewoundByColumn: tested.some(isRewoundByColumn),
    results,
  };
}

export function splitAtTerm(cohorts: Cohort[], term: string): { history: Cohort[]; tested: Cohort[] } {
  const finished = cohorts.filter((cohort) => cohort.state === "finished");
  const tested = finished.filter((cohort) => cohort.term.name === term);
  if (tested.length === 0) {
    const terms = [...new Set(cohorts.map((cohort) => cohort.term.name))];
    throw new InputError(
      terms.includes(term)
        ? `Term ${term} is not finished, so it has no outcomes to measure against.`
        : `There is no term ${term}. The terms are: ${terms.join(", ") || "none"}.`,
    );
  }
  const history = finished.filter((cohort) => tested.every((other) => compareTerms(cohort.term, other.term) < 0));
  if (history.length === 0) throw new InputError(`There is no finished term before ${term} to train on.`);
  return { history, tested };
}
