/** Naive Bayes (John and Langley, 1995). A column is normal within each class, unless it holds only 0 and 1. */
import { sigmoid } from "../../stats/log-odds.ts";
import type { Examples, TrainingSet } from "../learner.ts";
import type { Immediate } from "./immediate.ts";
import { weightsOf } from "./preparation.ts";
import { distinctValues } from "./splitter.ts";

/** Either kind of column adds a quadratic in its distance from `centre` to the log-odds. A missing value adds nothing. */
type Term = { centre: number; constant: number; linear: number; square: number };
export type NaiveBayesState = { prior: number; terms: Term[] };

type Moments = { mass: number; total: number; squares: number };

const NO_EVIDENCE: Term = { centre: 0, constant: 0, linear: 0, square: 0 };

/** Laplace's rule keeps a value that one class never showed from deciding alone. */
function flagTerm([negative, positive]: Moments[]): Term {
  const [ifNegative, ifPositive] = [negative!, positive!].map(({ mass, total }) => (total + 1) / (mass + 2));
  const constant = Math.log((1 - ifPositive!) / (1 - ifNegative!));
  return { ...NO_EVIDENCE, constant, linear: Math.log(ifPositive! / ifNegative!) - constant };
}

/** No class is taken to vary by less than a sixth of `step`, the usual gap between the column's values. */
function normalTerm(moments: Moments[], centre: number, step: number): Term {
  const term = { ...NO_EVIDENCE, centre };
  moments.forEach(({ mass, total, squares }, label) => {
    const mean = total / mass;
    const variance = Math.max(squares / mass - mean * mean, (step / 6) ** 2);
    const sign = label ? 1 : -1;
    term.constant -= (sign * (Math.log(variance) + (mean * mean) / variance)) / 2;
    term.linear += (sign * mean) / variance;
    term.square -= sign / (2 * variance);
  });
  return term;
}

function termOf(cells: Float32Array, labels: Uint8Array, weights: Float64Array): Term {
  const distinct = distinctValues(cells).subarray(1);
  if (distinct.length < 2) return NO_EVIDENCE;
  const [least, most] = [distinct[0]!, distinct.at(-1)!];
  const moments = [0, 1].map(() => ({ mass: 0, total: 0, squares: 0 }));
  for (let row = 0; row < cells.length; row++) {
    const value = cells[row]! - least;
    if (Number.isNaN(value)) continue;
    const ofClass = moments[labels[row]!]!;
    ofClass.mass += weights[row]!;
    ofClass.total += weights[row]! * value;
    ofClass.squares += weights[row]! * value * value;
  }
  if (moments.some(({ mass }) => mass === 0)) return NO_EVIDENCE;
  const isFlag = distinct.length === 2 && least === 0 && most === 1;
  return isFlag ? flagTerm(moments) : normalTerm(moments, least, (most - least) / (distinct.length - 1));
}

function fit(data: TrainingSet): NaiveBayesState {
  const { rows, columns, values } = data.features;
  const weights = weightsOf(data);
  const masses = [1, 1];
  for (let row = 0; row < rows; row++) masses[data.labels[row]!]! += weights[row]!;
  const cells = new Float32Array(rows);
  const terms = Array.from({ length: columns }, (_, column) => {
    for (let row = 0; row < rows; row++) cells[row] = weights[row]! > 0 ? values[row * columns + column]! : Number.NaN;
    return termOf(cells, data.labels, weights);
  });
  return { prior: Math.log(masses[1]! / masses[0]!), terms };
}

function predict({ prior, terms }: NaiveBayesState, { features: { rows, columns, values } }: Examples): Float64Array {
  const logOdds = new Float64Array(rows).fill(prior);
  terms.forEach(({ centre, constant, linear, square }, column) => {
    for (let row = 0; row < rows; row++) {
      const value = values[row * columns + column]! - centre;
      if (!Number.isNaN(value)) logOdds[row]! += constant + value * (linear + value * square);
    }
  });
  return logOdds.map(sigmoid);
}

export const naiveBayes: Immediate<Record<string, never>, NaiveBayesState> = {
  name: "naive-bayes",
  version: 1,
  defaults: {},
  fit,
  predict,
};
