/**
 * Ripple-down rules (Gaines and Compton, 1995): a default, exceptions to it, exceptions to those and so on. Each level's
 * exceptions come from incremental reduced-error pruning (Fürnkranz and Widmer, 1994).
 */
import { createRandom, type Random, shuffled } from "../../stats/random.ts";
import type { Examples, Matrix, TrainingSet } from "../learner.ts";
import type { Immediate, Names } from "./immediate.ts";
import { midpoint } from "./information.ts";
import { type Weighted, weightsOf } from "./preparation.ts";
import { type Counts, Splitter } from "./splitter.ts";
import { type Condition, conditionsText, verdictText } from "./wording.ts";

/** One of the `folds` prunes a rule that the others grow. A rule covers at least `leastCovered` weight. */
export type RidorSettings = { folds: number; leastCovered: number };

/** The first exception that a row meets takes it over. `counts` is of the rows that meet none. */
export type RidorRule = { conditions: Condition[]; label: number; counts: Counts; exceptions: RidorRule[] };

type Search = Weighted & RidorSettings & { splitter: Splitter; random: Random };

/** A missing value meets no condition. */
function meets({ columns, values }: Matrix, row: number, { column, threshold, high }: Condition): boolean {
  const value = values[row * columns + column]!;
  return high ? value > threshold : value <= threshold;
}

function weightOf({ labels, weights }: Search, rows: number[], label: number): number {
  let total = 0;
  for (const row of rows) total += +(labels[row] === label) * weights[row]!;
  return total;
}

/** The condition with the best FOIL gain for `label`, if any gains. */
function bestCondition(search: Search, rows: number[], label: number): Condition | null {
  const { splitter, leastCovered } = search;
  splitter.top = 0;
  const subset = splitter.subset(search.weights, rows);
  const precision = (label ? subset.positive : subset.negative) / (subset.positive + subset.negative);
  let best: Condition | null = null;
  let bestGain = 1e-9;
  for (const [column, values] of splitter.values.entries()) {
    const profile = splitter.profile(subset, column);
    const { size, positive, negative, known } = profile;
    const wanted = label ? positive : negative;
    let lowRight = 0;
    let lowMass = 0;
    for (let at = 0; at < size - 1; at++) {
      lowRight += wanted[at]!;
      lowMass += positive[at]! + negative[at]!;
      const high = lowRight < lowMass * precision;
      const right = high ? (label ? known.positive : known.negative) - lowRight : lowRight;
      const mass = high ? known.positive + known.negative - lowMass : lowMass;
      // log x is at most x - 1, which rules most cuts out without a logarithm.
      const lift = right / (mass * precision);
      if (mass < leastCovered || !(right * (lift - 1) > bestGain)) continue;
      const gain = right * Math.log(lift);
      if (gain <= bestGain) continue;
      bestGain = gain;
      best = { column, threshold: midpoint(values, profile, at), high };
    }
  }
  return best;
}

/** Grows a rule until it is pure, then keeps the beginning that does best on the pruning rows. Empty if none helps. */
function findRule(search: Search, rows: number[], label: number): Condition[] {
  const { features, labels, folds } = search;
  let growing: number[] = [];
  let pruning: number[] = [];
  const dealt = [0, 0];
  for (const row of shuffled(rows, search.random)) (++dealt[labels[row]!]! % folds === 0 ? pruning : growing).push(row);
  const conditions: Condition[] = [];
  let best = { length: 0, worth: 0 };
  while (weightOf(search, pruning, label) > best.worth) {
    const condition = bestCondition(search, growing, label);
    if (condition === null) break;
    conditions.push(condition);
    growing = growing.filter((row) => meets(features, row, condition));
    pruning = pruning.filter((row) => meets(features, row, condition));
    const worth = weightOf(search, pruning, label) - weightOf(search, pruning, 1 - label);
    if (worth > best.worth) best = { length: conditions.length, worth };
  }
  return conditions.slice(0, best.length);
}

function ripple(search: Search, rows: number[], label: number, conditions: Condition[]): RidorRule {
  const exceptions: RidorRule[] = [];
  let left = rows;
  for (let rule = findRule(search, left, 1 - label); rule.length > 0; rule = findRule(search, left, 1 - label)) {
    const [covered, rest]: [number[], number[]] = [[], []];
    for (const row of left) (meetsAll(search.features, row, rule) ? covered : rest).push(row);
    exceptions.push(ripple(search, covered, 1 - label, rule));
    left = rest;
  }
  const counts = { positive: weightOf(search, left, 1), negative: weightOf(search, left, 0) };
  return { conditions, label, counts, exceptions };
}

function meetsAll(features: Matrix, row: number, conditions: Condition[]): boolean {
  return conditions.every((condition) => meets(features, row, condition));
}

function errorsUnder({ label, counts, exceptions }: RidorRule): number {
  return exceptions.reduce((total, rule) => total + errorsUnder(rule), label ? counts.negative : counts.positive);
}

/** Either class may be the default: the one whose rules then make fewer errors is. */
function fit(data: TrainingSet, settings: RidorSettings, seed: number): RidorRule {
  const weighted = { ...data, weights: weightsOf(data) };
  const search = { ...weighted, ...settings, splitter: new Splitter(weighted), random: createRandom(seed) };
  const rows = [...data.labels.keys()];
  const [negative, positive] = [ripple(search, rows, 0, []), ripple(search, rows, 1, [])];
  return errorsUnder(positive) < errorsUnder(negative) ? positive : negative;
}

function predict(root: RidorRule, { features }: Examples): Float64Array {
  const labelUnder = ({ exceptions, label }: RidorRule, row: number): number => {
    const exception = exceptions.find(({ conditions }) => meetsAll(features, row, conditions));
    return exception ? labelUnder(exception, row) : label;
  };
  return new Float64Array(features.rows).map((_, row) => labelUnder(root, row));
}

function describe({ conditions, label, counts, exceptions }: RidorRule, names: Names, indent = ""): string {
  const test = conditions.length > 0 ? `except if ${conditionsText(conditions, names)}` : "by default";
  const line = `${indent}${test}: ${verdictText(counts, names, label === 1)}`;
  return [line, ...exceptions.map((exception) => describe(exception, names, `${indent}  `))].join("\n");
}

/** It answers 0 or 1. */
export const ridor: Immediate<RidorSettings, RidorRule> = {
  name: "ridor",
  version: 1,
  defaults: { folds: 3, leastCovered: 2 },
  fit,
  predict,
  describe,
};
