import { InputError } from "../domain/errors.ts";
import { type LogisticState, logisticPredictor } from "../learners/logistic/predict.ts";
import { type Calibration, isCalibration, NO_CALIBRATION } from "./calibration.ts";
import { COLUMN_NAMES } from "./columns.ts";
import type { DayMetrics } from "./rows.ts";
import { gradeRule, SAVED_LEARNERS } from "./saved-learners.ts";

/** Raised whenever a column or a field changes meaning. */
export const MODEL_FORMAT = 3;

/** A fitted learner. A model's log-odds are the weighted sum of its members'. */
export type Member = { learner: string; version: number; weight: number; state: unknown };

/** How a recipe did in validation. The three metrics are means over `byDay`, and null where undefined. */
export type Candidate = {
  recipe: string;
  auc: number | null;
  brier: number | null;
  ece: number | null;
  byDay: DayMetrics[];
  /** Why it won or lost, as a sentence. */
  verdict: string;
};

/** Plain JSON, with no student's id in it. */
export type RiskModel = {
  format: number;
  /** `starter`, `current-grade`, `logistic`, `trees`, a challenger's name, or a blend such as `trees+logistic`. */
  recipe: string;
  /** Whether it was fitted on this institution's outcomes. */
  calibrated: boolean;
  trainedOn: { terms: string[]; enrolments: number };
  validation: {
    method: "latest-term" | "folds";
    /** With folds, the latest of the terms that they mix. */
    term: string;
    /** The held-out gradebooks had no dates, so the candidates' days and metrics rest on a guess from their columns. */
    rewoundByColumn?: boolean;
  } | null;
  candidates: Candidate[];
  columns: string[];
  usesActivity: boolean;
  members: Member[];
  calibration: Calibration;
  /** The chance that a student at risk withdraws rather than fails. Null when history cannot support it. */
  withdrawal: LogisticState | null;
};

/** A convention rather than a fit: even odds at a grade of 45%, and 1 in 3 when there is no grade yet. */
const UNFITTED_RULE: LogisticState = {
  intercept: -0.7,
  terms: [{ centre: 0.59, scale: 1, slope: -5, drift: 0, ifMissing: 0 }],
  modifier: null,
};

/** It has seen no outcomes, so it can serve a replay of a term that the starter model may have seen. */
export const UNFITTED_MODEL: RiskModel = {
  format: MODEL_FORMAT,
  recipe: gradeRule.name,
  calibrated: false,
  trainedOn: { terms: [], enrolments: 0 },
  validation: null,
  candidates: [],
  columns: COLUMN_NAMES,
  usesActivity: false,
  members: [{ learner: gradeRule.name, version: gradeRule.version, weight: 1, state: UNFITTED_RULE }],
  calibration: NO_CALIBRATION,
  withdrawal: null,
};

const FIELDS = [
  "recipe",
  "calibrated",
  "trainedOn",
  "validation",
  "candidates",
  "columns",
  "usesActivity",
  "members",
  "calibration",
  "withdrawal",
] satisfies (keyof RiskModel)[];

/** Refuses a file that is damaged, or that another version of Earlymark wrote and this one would misread. */
export function parseRiskModel(text: string): RiskModel {
  const model = parseJson(text);
  if (typeof model?.format !== "number") throw corrupt("it has no format number");
  if (model.format > MODEL_FORMAT) {
    throw new InputError(
      `The model file has format ${model.format}, newer than the ${MODEL_FORMAT} that this Earlymark reads. Upgrade Earlymark.`,
    );
  }
  const absent = FIELDS.find((field) => !Object.hasOwn(model, field));
  if (absent && model.format === MODEL_FORMAT) throw corrupt(`it has no "${absent}"`);
  if (model.format < MODEL_FORMAT || String(model.columns) !== String(COLUMN_NAMES)) {
    throw new InputError("The model file was fitted on other features than this Earlymark computes. Train it again.");
  }
  if (!Array.isArray(model.members) || model.members.length === 0) throw corrupt('its "members" are empty');
  for (const member of model.members) checkMember(member);
  if (!isCalibration(model.calibration)) throw corrupt('its "calibration" is damaged');
  if (model.withdrawal !== null && !logisticPredictor.isState(model.withdrawal, COLUMN_NAMES.length)) {
    throw corrupt('its "withdrawal" part is damaged');
  }
  return model;
}

function parseJson(text: string): RiskModel | null {
  try {
    return JSON.parse(text);
  } catch {
    throw corrupt("it is not JSON");
  }
}

function checkMember(member: Member | null): void {
  if (typeof member?.learner !== "string" || !(Number.isFinite(member.weight) && member.weight > 0)) {
    throw corrupt("a member is damaged");
  }
  const learner = SAVED_LEARNERS.find(({ name, version }) => name === member.learner && version === member.version);
  if (!learner) {
    throw new InputError(
      `The model file needs version ${member.version} of the "${member.learner}" learner, which this Earlymark lacks. Upgrade Earlymark or train again.`,
    );
  }
  if (!member.state || learner.isState?.(member.state, COLUMN_NAMES.length) === false) {
    throw corrupt(`its "${member.learner}" part is damaged`);
  }
}

function corrupt(cause: string): InputError {
  return new InputError(`The model file is corrupt: ${cause}.`);
}
