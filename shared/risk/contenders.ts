import { selectColumns, selectExamples, selectTraining } from "../learners/examples.ts";
import type { Examples, TrainingSet } from "../learners/learner.ts";
import { logisticRegression } from "../learners/logistic/fit.ts";
import type { LogisticState } from "../learners/logistic/predict.ts";
import { boostedTrees, type TreesSettings } from "../learners/trees/fit.ts";
import type { Challenger, Checkpoint } from "./challenger.ts";
import { COLUMN } from "./columns.ts";
import { fitCourseShifts, shiftsOfRows } from "./course-shifts.ts";
import { type Rows, rowsWhere, studentNumbers, type Training, thinned } from "./rows.ts";
import { gradeRule, starterLearner } from "./saved-learners.ts";
import { STARTER_MODEL } from "./starter.ts";
import type { TreesFitter } from "./trees-beside.ts";

/** A learner with its data. Rows are given by their index among the training or the validation rows. */
export type Contender = {
  name: string;
  version: number;
  fit(trainingRows: number[]): unknown;
  predict(state: unknown, validationRows: number[]): Float64Array;
};

/** Penalties are for one row an enrolment. */
const LOGISTIC = { penalty: 30, tolerance: 5e-5, modifier: COLUMN.progress };
const GRADE_RULE = { penalty: 1, tolerance: 1e-6 };
const WITHDRAWAL = { penalty: 30, tolerance: 2e-4 };
const TREE_PENALTY = 5;
/** Models with one or few slopes stop improving after this many rows. */
const FEW_ROWS = 10_000;

/** A small history supports fewer and shallower trees. */
function treeSettings(enrolments: number, views: number): TreesSettings {
  return {
    rounds: Math.round(Math.min(150, 40 + 1.2 * Math.sqrt(enrolments))),
    learningRate: 0.12,
    depth: enrolments < 1000 ? 3 : 4,
    penalty: TREE_PENALTY * views,
    cutsTried: 1,
    rowShare: enrolments < 10_000 ? 0.3 : 0.2,
    columnShare: 0.4,
  };
}

export function starterContender({ features }: Rows): Contender {
  return contender(starterLearner, { features }, () => STARTER_MODEL.members[0]!.state as LogisticState);
}

export function gradeContender({ features, labels }: Training, validation: Rows): Contender {
  const grades = { features: selectColumns(features, [COLUMN.grade]), labels };
  return contender(gradeRule, { features: validation.features }, (rows) =>
    logisticRegression.fit(selectTraining(grades, thinned(rows, FEW_ROWS)), GRADE_RULE),
  );
}

/**
 * A rough fit finds how hard each course is, and the real one is made with that taken out. Otherwise whatever tells
 * one course from another, such as having quizzes, would be credited with the difference.
 */
export function logisticContender(training: Training, validation: Rows): Contender {
  const { features, labels, views } = training;
  return contender(logisticRegression, { features: validation.features }, (rows) => {
    const settings = { ...LOGISTIC, penalty: LOGISTIC.penalty * views };
    const few = thinned(rows, FEW_ROWS);
    const rough = logisticRegression.fit(selectTraining({ features, labels }, few), {
      ...settings,
      penalty: (settings.penalty * few.length) / rows.length,
    });
    const offsets = shiftsOfRows(fitCourseShifts(training, rows, rough), training, rows);
    return logisticRegression.fit({ ...selectTraining({ features, labels }, rows), offsets }, settings);
  });
}

export function treesContender(training: Training, validation: Rows, fitter: TreesFitter, seed: number): Contender {
  const { features, labels, views } = training;
  return contender(boostedTrees, { features: validation.features }, (rows) =>
    fitter.fit({ data: { features, labels }, rows, settings: treeSettings(rows.length / views, views), seed }),
  );
}

export function challengingContender(
  { learner, encode }: Challenger,
  [training, trainingCheckpoints]: [Rows, Checkpoint[]],
  [validation, validationCheckpoints]: [Rows, Checkpoint[]],
  seed: number,
): Contender {
  const [groups] = studentNumbers([training]);
  const data: TrainingSet = { ...encode(trainingCheckpoints, training.features), labels: training.labels, groups };
  const examples = encode(validationCheckpoints, validation.features);
  return contender(learner, examples, (rows) => learner.fit(selectTraining(data, rows), learner.defaults, seed));
}

/** Among students at risk, who withdraws. */
export function fitWithdrawal({ features, labels, bags, views }: Training): LogisticState {
  const atRisk = rowsWhere(labels.length, (row) => labels[row] === 1);
  const rows = thinned(atRisk, FEW_ROWS);
  const withdrew = new Uint8Array(bags.map((bag) => Number(bag.outcome === "withdrawn")));
  const penalty = WITHDRAWAL.penalty * Math.max(1, (views * rows.length) / atRisk.length);
  return logisticRegression.fit(selectTraining({ features, labels: withdrew }, rows), { ...WITHDRAWAL, penalty });
}

function contender<State>(
  learner: { name: string; version: number; predict(state: State, examples: Examples): Float64Array },
  validation: Examples,
  fit: (rows: number[]) => State | Promise<State>,
): Contender {
  const predict = (state: unknown, rows: number[]): Float64Array =>
    learner.predict(state as State, selectExamples(validation, rows));
  return { name: learner.name, version: learner.version, fit, predict };
}
