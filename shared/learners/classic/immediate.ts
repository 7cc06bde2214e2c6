import type { Learner, TrainingSet } from "../learner.ts";

/** A learner that fits without waiting. `describe` prints a state that people can read, as trees and rules are. */
export type Immediate<Settings, State> = Omit<Learner<Settings, State>, "fit"> & {
  fit(data: TrainingSet, settings: Settings, seed: number): State;
  describe?(state: State, names: Names): string;
};

/** The classes are the negative and then the positive. */
export type Names = { columns: string[]; classes: [string, string] };
