import type { Bag, CohortOnDay } from "../bags/bags.ts";
import type { Examples, Learner, Matrix } from "../learners/learner.ts";

/** Bags to turn into rows, and the class to compare them with. What-if bags are not among the cohort's own. */
export type Checkpoint = { cohort: CohortOnDay; bags: Bag[] };

/**
 * Builds a learner's input: one example for each bag of each checkpoint, in order. It must not read outcomes or
 * protected attributes. `features` holds the trees' columns for the same rows, unscaled and with NaN, to use or not.
 */
export type Encoder = (checkpoints: Checkpoint[], features: Matrix) => Examples;

/**
 * A learner from outside that competes alone and blended with the trees. It is fitted on the calling thread with its
 * `defaults`. To serve, its name must be in `SAVED_LEARNERS` (saved-learners.ts).
 */
export type Challenger<Settings = unknown, State = unknown> = {
  learner: Learner<Settings, State>;
  encode: Encoder;
};
