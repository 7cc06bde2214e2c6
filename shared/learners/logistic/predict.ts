import { sigmoid } from "../../stats/log-odds.ts";
import type { Examples, Matrix } from "../learner.ts";

/** A column's part in the log-odds is its standard score times `slope + drift × modifier`, or `ifMissing`. */
export type LogisticTerm = { centre: number; scale: number; slope: number; drift: number; ifMissing: number };
/** `modifier` is the column along whose standard score every slope drifts, if there is one. */
export type LogisticState = { intercept: number; terms: LogisticTerm[]; modifier: number | null };

/** Beyond this many standard deviations a value counts for no more, so one wild cell cannot decide a prediction. */
const FURTHEST = 5;

export function standardScore(value: number, centre: number, scale: number): number {
  const score = (value - centre) * scale;
  return Math.abs(score) > FURTHEST ? Math.sign(score) * FURTHEST : score;
}

/** 0, the middle, where there is no modifier or its value is missing. */
export function modifierOf(scaling: Pick<LogisticTerm, "centre" | "scale"> | undefined, value: number): number {
  return scaling === undefined || Number.isNaN(value) ? 0 : standardScore(value, scaling.centre, scaling.scale);
}

/** Writes the parts of one row, starting at `parts[at]`, and returns its log-odds. */
function weigh(state: LogisticState, values: Float32Array, start: number, parts: Float64Array, at: number): number {
  const { terms, modifier } = state;
  const along = modifier === null ? 0 : modifierOf(terms[modifier], values[start + modifier]!);
  let logOdds = state.intercept;
  for (let column = 0; column < terms.length; column++) {
    const { centre, scale, slope, drift, ifMissing } = terms[column]!;
    const value = values[start + column]!;
    const part = Number.isNaN(value) ? ifMissing : (slope + drift * along) * standardScore(value, centre, scale);
    parts[at + column] = part;
    logOdds += part;
  }
  return logOdds;
}

function predict(state: LogisticState, { features: { rows, columns, values } }: Examples): Float64Array {
  const probabilities = new Float64Array(rows);
  const unused = new Float64Array(columns);
  for (let row = 0; row < rows; row++) probabilities[row] = sigmoid(weigh(state, values, row * columns, unused, 0));
  return probabilities;
}

/** Each cell's part in its row's log-odds, row-major. With the intercept, a row's parts sum to its log-odds. */
export function attributeLogistic(state: LogisticState, { columns, values }: Matrix): Float64Array {
  const parts = new Float64Array(values.length);
  for (let start = 0; start < values.length; start += columns) weigh(state, values, start, parts, start);
  return parts;
}

function isState({ intercept, terms, modifier }: LogisticState, columns: number): boolean {
  const isTerm = (term: LogisticTerm | null): boolean =>
    [term?.centre, term?.scale, term?.slope, term?.drift, term?.ifMissing].every(Number.isFinite);
  if (!Number.isFinite(intercept) || !Array.isArray(terms) || terms.length !== columns) return false;
  return terms.every(isTerm) && (modifier === null || (Number.isInteger(modifier) && modifier in terms));
}

export const logisticPredictor = { name: "logistic", version: 2, predict, isState };
