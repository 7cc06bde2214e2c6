import { selectColumns } from "../learners/examples.ts";
import type { Examples, Learner, Matrix } from "../learners/learner.ts";
import { attributeLogistic, type LogisticState, logisticPredictor } from "../learners/logistic/predict.ts";
import { treesPredictor } from "../learners/trees/predict.ts";
import { attributeTrees } from "../learners/trees/shapley.ts";
import type { Checkpoint, Encoder } from "./challenger.ts";
import { COLUMN } from "./columns.ts";
import { savedNetwork } from "./network.ts";

/** What it takes to serve a fitted learner. Nothing here may import training code. */
export type SavedLearner<State = unknown> = Pick<Learner<unknown, State>, "name" | "version" | "predict"> & {
  /** Absent for a learner that reads the features as they are. */
  encode?: Encoder;
  /**
   * Each feature's part in each row's log-odds, row-major. Reasons are ranked by the sum over a topic's columns, so a
   * learner that reads bags credits what it finds, by removing instances, to any column of the topic.
   */
  attribute?(state: State, features: Matrix, checkpoints: Checkpoint[]): Float64Array;
  /** Each assessment's part in each row's log-odds, row-major. With it, a reason names the item that mattered most. */
  itemEffects?(state: State, features: Matrix, checkpoint: Checkpoint): Float64Array;
  /** Whether parsed JSON is a whole state for features of this width. */
  isState?(state: State, columns: number): boolean;
};

function gradeColumn(features: Matrix): Matrix {
  return selectColumns(features, [COLUMN.grade]);
}

/** A logistic curve over the current grade alone. */
export const gradeRule = {
  name: "current-grade",
  version: logisticPredictor.version,
  predict: (state: LogisticState, { features }: Examples) =>
    logisticPredictor.predict(state, { features: gradeColumn(features) }),
  isState: (state: LogisticState) => logisticPredictor.isState(state, 1),
  attribute(state: LogisticState, features: Matrix): Float64Array {
    const parts = new Float64Array(features.values.length);
    for (const [row, part] of attributeLogistic(state, gradeColumn(features)).entries()) {
      parts[row * features.columns + COLUMN.grade] = part;
    }
    return parts;
  },
};

/** A logistic model whose figures ship with Earlymark (starter.ts). */
export const starterLearner = { ...logisticPredictor, name: "starter", attribute: attributeLogistic };

export const SAVED_LEARNERS: SavedLearner[] = [
  starterLearner,
  gradeRule,
  { ...logisticPredictor, attribute: attributeLogistic },
  { ...treesPredictor, attribute: attributeTrees },
  savedNetwork,
];
