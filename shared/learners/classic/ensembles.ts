import { sigmoid } from "../../stats/log-odds.ts";
import { createRandom, randomIndex } from "../../stats/random.ts";
import { sum } from "../../stats/summary.ts";
import type { Examples } from "../learner.ts";
import { bootstrapper } from "./bootstrap.ts";
import type { Immediate } from "./immediate.ts";
import { weightsOf } from "./preparation.ts";

export type EnsembleSettings<Settings> = { rounds: number; base: Settings };
export type Member<State> = { state: State; say: number };
export type Ensemble<Settings, State> = Immediate<EnsembleSettings<Settings>, Member<State>[]>;

const SEEDS = 2 ** 31;

function addUp<State>(members: Member<State>[], rows: number, answer: (state: State) => Float64Array): Float64Array {
  const totals = new Float64Array(rows);
  for (const { state, say } of members) {
    const answers = answer(state);
    for (let row = 0; row < rows; row++) totals[row]! += say * answers[row]!;
  }
  return totals;
}

/** AdaBoost.M1 (Freund and Schapire, 1996), by reweighting. */
export function adaBoost<Settings, State>(learner: Immediate<Settings, State>): Ensemble<Settings, State> {
  const votes = (state: State, examples: Examples): Float64Array =>
    learner.predict(state, examples).map((probability) => (probability > 0.5 ? 1 : -1));
  return {
    name: `adaboost-${learner.name}`,
    version: 1,
    defaults: { rounds: 10, base: learner.defaults },
    fit(data, { rounds, base }, seed) {
      const random = createRandom(seed);
      const weights = weightsOf(data);
      const members: Member<State>[] = [];
      while (members.length < rounds) {
        const state = learner.fit({ ...data, weights: new Float32Array(weights) }, base, randomIndex(random, SEEDS));
        const predicted = learner.predict(state, data);
        const isWrong = (row: number): boolean => Number(predicted[row]! > 0.5) !== data.labels[row];
        const error = sum(weights.map((weight, row) => (isWrong(row) ? weight : 0))) / sum(weights);
        // Reweighting cannot go on from a perfect round or a useless one, and leaves some rounds a hair short of useless.
        if (error === 0 || error >= 0.5 - 1e-9) return members.length > 0 ? members : [{ state, say: 1 }];
        members.push({ state, say: Math.log((1 - error) / error) });
        for (let row = 0; row < weights.length; row++) weights[row]! /= 2 * (isWrong(row) ? error : 1 - error);
      }
      return members;
    },
    predict: (members, examples) =>
      members.length === 1
        ? learner.predict(members[0]!.state, examples)
        : addUp(members, examples.features.rows, (state) => votes(state, examples)).map(sigmoid),
  };
}

/** Bagging (Breiman, 1996), with the members' probabilities averaged. */
export function bagging<Settings, State>(learner: Immediate<Settings, State>): Ensemble<Settings, State> {
  return {
    name: `bagging-${learner.name}`,
    version: 1,
    defaults: { rounds: 10, base: learner.defaults },
    fit(data, { rounds, base }, seed) {
      const random = createRandom(seed);
      const resample = bootstrapper(weightsOf(data), data.labels.length, random);
      return Array.from({ length: rounds }, () => {
        const weights = new Float32Array(resample());
        return { state: learner.fit({ ...data, weights }, base, randomIndex(random, SEEDS)), say: 1 };
      });
    },
    predict: (members, examples) =>
      addUp(members, examples.features.rows, (state) => learner.predict(state, examples)).map(
        (total) => total / members.length,
      ),
  };
}
