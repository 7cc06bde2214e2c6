/** The model for an institution with no history. `node scripts/fit-starter.ts` writes its figures. */
import type { Term } from "../domain/offering.ts";
import type { LogisticState, LogisticTerm } from "../learners/logistic/predict.ts";
import { NO_CALIBRATION } from "./calibration.ts";
import { COLUMN_NAMES, type ColumnName } from "./columns.ts";
import { MODEL_FORMAT, type RiskModel } from "./model.ts";
import { starterLearner } from "./saved-learners.ts";
import fitted from "./starter.json" with { type: "json" };

export type StarterFit = {
  credit: string;
  trainedOn: RiskModel["trainedOn"];
  /** Of the latest term that it was fitted on. */
  lastStart: string;
  intercept: number;
  terms: Partial<Record<ColumnName, LogisticTerm>>;
};

const FIT: StarterFit = fitted;
const UNUSED: LogisticTerm = { centre: 0, scale: 0, slope: 0, drift: 0, ifMissing: 0 };

/** The data that the starter model was fitted on, as a sentence. */
export const STARTER_CREDIT = FIT.credit;

export function starterFrom({ trainedOn, intercept, terms }: StarterFit): RiskModel {
  const state: LogisticState = { intercept, terms: COLUMN_NAMES.map((name) => terms[name] ?? UNUSED), modifier: null };
  return {
    format: MODEL_FORMAT,
    recipe: starterLearner.name,
    calibrated: false,
    trainedOn,
    validation: null,
    candidates: [],
    columns: COLUMN_NAMES,
    usesActivity: false,
    members: [{ learner: starterLearner.name, version: starterLearner.version, weight: 1, state }],
    calibration: NO_CALIBRATION,
    withdrawal: null,
  };
}

export const STARTER_MODEL = starterFrom(FIT);

/** Any term no later than the last that it was fitted on may be one of them, and is then no fair test of it. */
export function starterMayHaveSeen({ start }: Term): boolean {
  return start !== null && start <= FIT.lastStart;
}
