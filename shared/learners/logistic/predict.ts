import { sigmoid } from "../../stats/log-odds.ts";
import type { Examples, Matrix } from "../learner.ts";

/** A column's part in the log-odds: `slope` times its standard score, or `ifMissing`. */
export type LogisticTerm = { centre: number; scale: number; slope: number; ifMissing: number };
export type LogisticState = { intercept: number; terms: LogisticTerm[] };

/** Beyond this many standard deviations a value counts for no more, so one wild cell cannot decide a prediction. */
const FURTHEST = 5;

export function standardScore(value: number, centre: number, scale: number): number {
  const score = (value - centre) * scale;
  return Math.abs(score) > FURTHEST ? Math.sign(score) * FURTHEST : score;
}

function partOf(term: LogisticTerm, value: number): number {
  return Number.isNaN(value) ? term.ifMissing : term.slope * standardScore(value, term.centre, term.scale);
}

function predict({ intercept, terms }: LogisticState, { features }: Examples): Float64Array {
  const { rows, columns, values } = features;
  const probabilities = new Float64Array(rows);
  for (let row = 0; row < rows; row++) {
    let logOdds = intercept;
    for (let column = 0; column < columns; column++) logOdds += partOf(terms[column]!, values[row * columns + column]!);
    probabilities[row] = sigmoid(logOdds);
  }
  return probabilities;
}

/** Each cell's part in its row's log-odds, row-major. With the intercept, a row's parts sum to its log-odds. */
export function attributeLogistic({ terms }: LogisticState, { columns, values }: Matrix): Float64Array {
  const parts = new Float64Array(values.length);
  for (let cell = 0; cell < values.length; cell++) parts[cell] = partOf(terms[cell % columns]!, values[cell]!);
  return parts;
}

function isState({ intercept, terms }: LogisticState, columns: number): boolean {
  const isTerm = (term: LogisticTerm | null) =>
    [term?.centre, term?.scale, term?.slope, term?.ifMissing].every(Number.isFinite);
  return Number.isFinite(intercept) && Array.isArray(terms) && terms.length === columns && terms.every(isTerm);
}

export const logisticPredictor = { name: "logistic", version: 1, predict, isState };
