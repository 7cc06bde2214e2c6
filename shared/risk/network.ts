/** The attention network as scoring needs it. Nothing here may lead to TensorFlow. */
import { type AttentionState, attentionModel, isAttentionState } from "../learners/attention/model.ts";
import type { Examples, Matrix } from "../learners/learner.ts";
import { logit } from "../stats/log-odds.ts";
import type { Checkpoint } from "./challenger.ts";
import { COLUMN, TOPICS, type Topic } from "./columns.ts";
import { encodeBags, FIELD, FIELDS, FLAT_COLUMNS, FLAT_TOPICS, INSTANCE_WIDTH } from "./network-inputs.ts";
import type { SavedLearner } from "./saved-learners.ts";

export const savedNetwork: SavedLearner<AttentionState> = {
  ...attentionModel,
  encode: encodeBags,
  attribute: attributeByRemoval,
  isState: (state) => isAttentionState(state, FLAT_COLUMNS.length, INSTANCE_WIDTH),
};

/**
 * Takes a student's record away a topic at a time, and credits each topic with the change in log-odds. The instances
 * lose their days, then their marks, and are then removed: what that last step changes is the effect of having done
 * the work or not. Removing one at a time would not do, since one missed item among five changes an average little.
 */
function attributeByRemoval(state: AttentionState, features: Matrix, checkpoints: Checkpoint[]): Float64Array {
  const { features: flat, bags } = encodeBags(checkpoints, features) as Required<Examples>;
  const logOdds = () => attentionModel.predict(state, { features: flat, bags }).map(logit);
  const parts = new Float64Array(features.values.length);
  let before = logOdds();

  function credit(topic: Topic): void {
    const after = logOdds();
    const column = COLUMN[TOPICS[topic][0]];
    for (let row = 0; row < features.rows; row++) parts[row * features.columns + column] = before[row]! - after[row]!;
    before = after;
  }

  for (const topic of ["timing", "marks"] as const) {
    for (const name of FIELDS[topic]) makeUsual(bags.instances, FIELD[name], state.encodings.instances.means);
    credit(topic);
  }
  bags.offsets.fill(0);
  bags.instances.rows = 0;
  credit("missing");
  for (const topic of FLAT_TOPICS) {
    for (const name of TOPICS[topic])
      makeUsual(flat, FLAT_COLUMNS.indexOf(COLUMN[name]), state.encodings.features.means);
    credit(topic);
  }
  return parts;
}

/** Gives a column its mean in training. A gap stays one, so that what is unknown gets no credit. */
function makeUsual({ columns, values }: Matrix, column: number, means: number[]): void {
  for (let at = column; at < values.length; at += columns) if (!Number.isNaN(values[at])) values[at] = means[column]!;
}
