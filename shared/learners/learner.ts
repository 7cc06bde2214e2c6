/** Row-major numbers, with NaN for a missing value. */
export type Matrix = { rows: number; columns: number; values: Float32Array };

export type Examples = {
  /** One row an example. */
  features: Matrix;
  /** For multiple-instance learners: example `i` owns instance rows `offsets[i]` up to `offsets[i + 1]`, in order. */
  bags?: { offsets: Int32Array; instances: Matrix };
};

export type TrainingSet = Examples & {
  /** 1 for the positive class, else 0. */
  labels: Uint8Array;
  /** 1 each when absent. */
  weights?: Float32Array;
  /** Examples that share a group stay on one side of any split that a learner makes for itself. */
  groups?: Int32Array;
};

/** Settings, training data and learned state stay apart. Settings and state are plain JSON. */
export type Learner<Settings, State> = {
  name: string;
  /** Raised whenever `State` changes meaning, so that a saved model is never misread. */
  version: number;
  defaults: Settings;
  /** The same data, settings and seed give the same state. */
  fit(data: TrainingSet, settings: Settings, seed: number): State | Promise<State>;
  /** The probability of the positive class for each example, whatever else is in the batch. */
  predict(state: State, examples: Examples): Float64Array;
};
