import { selectExamples, selectTraining } from "../learners/examples.ts";
import type { Examples, TrainingSet } from "../learners/learner.ts";
import { logisticRegression } from "../learners/logistic/fit.ts";
import type { LogisticState } from "../learners/logistic/predict.ts";
import { boostedTrees, type TreesSettings } from "../learners/trees/fit.ts";
import type { Challenger, Checkpoint } from "./challenger.ts";
import { FEWEST_OF_EACH_OUTCOME } from "./history.ts";
import { type Rows, rowsWhere, thinned } from "./rows.ts";
import { gradeColumn, gradeRule } from "./saved-learners.ts";

/** A learner with its data. Rows are given by their index among the training or the validation rows. */
export type Contender = {
  name: string;
  version: number;
  fit(trainingRows: number[]): unknown;
  predict(state: unknown, validationRows: number[]): Float64Array;
};

/** A linear model stops improving long before trees do. */
const LOGISTIC_ROWS = 16_000;
const WITHDRAWAL_ROWS = 6000;
const LOGISTIC = { penalty: 30, tolerance: 2e-4 };

export const TREES: TreesSettings = {
  rounds: 200,
  learningRate: 0.08,
  depth: 5,
  penalty: 30,
  cutsTried: 1,
  rowShare: 0.3,
  columnShare: 0.4,
};

/** Simplest first, which is how ties are settled. */
export function builtInContenders(training: Rows, validation: Rows, seed: number): Contender[] {
  const data = { features: training.features, labels: training.labels };
  const grades = { ...data, features: gradeColumn(data.features) };
  const fitLogistic = (set: TrainingSet, rows: number[]) =>
    logisticRegression.fit(selectTraining(set, thinned(rows, LOGISTIC_ROWS)), LOGISTIC);
  const examples = { features: validation.features };
  return [
    contender(gradeRule, examples, (rows) => fitLogistic(grades, rows)),
    contender(logisticRegression, examples, (rows) => fitLogistic(data, rows)),
    contender(boostedTrees, examples, (rows) => boostedTrees.fit(selectTraining(data, rows), TREES, seed)),
  ];
}

export function challengingContender(
  { learner, encode }: Challenger,
  [training, trainingCheckpoints]: [Rows, Checkpoint[]],
  [validation, validationCheckpoints]: [Rows, Checkpoint[]],
  seed: number,
): Contender {
  const students = training.bags.map((bag) => bag.studentId);
  const groupOf = new Map([...new Set(students)].map((student, group) => [student, group]));
  const groups = Int32Array.from(students, (student) => groupOf.get(student)!);
  const data = { ...encode(trainingCheckpoints, training.features), labels: training.labels, groups };
  const examples = encode(validationCheckpoints, validation.features);
  return contender(learner, examples, (rows) => learner.fit(selectTraining(data, rows), learner.defaults, seed));
}

/** Among students at risk, who withdraws. */
export function fitWithdrawal({ features, labels, bags }: Rows): LogisticState | null {
  const withdrew = bags.map((bag) => bag.outcome === "withdrawn");
  const atRisk = rowsWhere(labels.length, (row) => labels[row] === 1);
  const studentsWho = (left: boolean) =>
    new Set(atRisk.filter((row) => withdrew[row] === left).map((row) => bags[row]!.studentId));
  if (Math.min(studentsWho(true).size, studentsWho(false).size) < FEWEST_OF_EACH_OUTCOME) return null;
  const data = { features, labels: new Uint8Array(withdrew.map(Number)) };
  return logisticRegression.fit(selectTraining(data, thinned(atRisk, WITHDRAWAL_ROWS)), LOGISTIC);
}

function contender<State>(
  learner: { name: string; version: number; predict(state: State, examples: Examples): Float64Array },
  validation: Examples,
  fit: (rows: number[]) => State | Promise<State>,
): Contender {
  const predict = (state: unknown, rows: number[]) => learner.predict(state as State, selectExamples(validation, rows));
  return { name: learner.name, version: learner.version, fit, predict };
}
