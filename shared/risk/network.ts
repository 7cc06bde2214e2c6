/** The attention network as scoring needs it. Nothing here may lead to TensorFlow. */
import { encode } from "../learners/attention/encoding.ts";
import {
  type AttentionState,
  attentionModel,
  inputsOf,
  isAttentionState,
  rowsOf,
  stepsOf,
} from "../learners/attention/model.ts";
import type { Matrix } from "../learners/learner.ts";
import type { Checkpoint } from "./challenger.ts";
import { COLUMN, TOPICS, type Topic } from "./columns.ts";
import { encodeBags, FIELD, FIELDS, FLAT_COLUMNS, FLAT_TOPICS, INSTANCE_WIDTH } from "./network-inputs.ts";

export const savedNetwork = {
  ...attentionModel,
  encode: encodeBags,
  attribute: topicEffects,
  itemEffects,
  isState: (state: AttentionState): boolean => isAttentionState(state, FLAT_COLUMNS.length, INSTANCE_WIDTH),
};

/** How much each instance adds to its student's log-odds, found by removing it: a row a bag, a column an assessment. */
function itemEffects(state: AttentionState, features: Matrix, checkpoint: Checkpoint): Float64Array {
  const encoded = encodeBags([checkpoint], features);
  const inputs = inputsOf(state.encodings, encoded);
  const { embed, pool, logOdds } = stepsOf(state);
  const width = checkpoint.cohort.assessments.length;
  const effects = new Float64Array(features.rows * width);
  for (let row = 0; row < features.rows; row++) {
    const [flat, bag] = [rowsOf(inputs.features, row), embed(inputs, row)];
    const whole = logOdds(flat, pool(bag));
    for (const at of bag.keys()) {
      const item = encoded.items[inputs.offsets[row]! + at]!;
      effects[row * width + item] = whole - logOdds(flat, pool(bag.toSpliced(at, 1)));
    }
  }
  return effects;
}

/**
 * Takes a student's record away a topic at a time, and credits each with the change in log-odds. After the background,
 * the instances lose their days, then their marks, and are then removed, which leaves the effect of having done the
 * work or not. They go together, since one missed item among five changes an average little.
 */
function topicEffects(state: AttentionState, features: Matrix, checkpoints: Checkpoint[]): Float64Array {
  const { encodings } = state;
  const { embed, pool, logOdds } = stepsOf(state);
  const raw = encodeBags(checkpoints, features);
  const inputs = inputsOf(encodings, raw);
  const rows = [...Array(features.rows).keys()];
  const poolAll = () => rows.map((row) => pool(embed(inputs, row)));
  const predictAll = () => rows.map((row) => logOdds(rowsOf(inputs.features, row), pooled[row]!));
  const parts = new Float64Array(features.values.length);
  let pooled = poolAll();
  let before = predictAll();

  function credit(topic: Topic): void {
    const after = predictAll();
    for (const row of rows) parts[row * features.columns + COLUMN[TOPICS[topic][0]]] = before[row]! - after[row]!;
    before = after;
  }

  for (const topic of FLAT_TOPICS) {
    const columns = TOPICS[topic].map((name) => FLAT_COLUMNS.indexOf(COLUMN[name]));
    inputs.features = encode(encodings.features, makeUsual(raw.features, columns, encodings.features.means));
    credit(topic);
  }
  for (const topic of ["timing", "marks"] as const) {
    const columns = FIELDS[topic].map((name) => FIELD[name]);
    inputs.instances = encode(encodings.instances, makeUsual(raw.bags.instances, columns, encodings.instances.means));
    pooled = poolAll();
    credit(topic);
  }
  pooled.fill(pool([]));
  credit("missing");
  return parts;
}

/** Overwrites columns with their means in training. A gap stays one, so that what is unknown gets no credit. */
function makeUsual(matrix: Matrix, columns: number[], means: number[]): Matrix {
  const { values } = matrix;
  for (const column of columns) {
    for (let at = column; at < values.length; at += matrix.columns) {
      if (!Number.isNaN(values[at])) values[at] = means[column]!;
    }
  }
  return matrix;
}
