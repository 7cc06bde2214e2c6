/** The learners that look at one column at most: ZeroR, the decision stump and OneR (Holte, 1993). */
import type { Examples, TrainingSet } from "../learner.ts";
import { errorsOf } from "./c45.ts";
import type { Immediate, Names } from "./immediate.ts";
import { bestCut, entropyOf, midpoint } from "./information.ts";
import { weightsOf } from "./preparation.ts";
import { type Counts, massOf, type Profile, Splitter } from "./splitter.ts";
import { shareOf } from "./tree.ts";
import { brief, verdictText } from "./wording.ts";

/** The thresholds cut the column into one more band than there are of them. A missing value is a band of its own. */
export type Bands = { column: number; thresholds: number[]; bands: Counts[]; missing: Counts };

type NoSettings = Record<string, never>;

function totalsOf({ labels, weights }: TrainingSet): Counts {
  const totals = { positive: 0, negative: 0 };
  for (let row = 0; row < labels.length; row++) totals[labels[row] ? "positive" : "negative"] += weights?.[row] ?? 1;
  return totals;
}

/** `cutsOf` gives the places in a column's profile to cut after. The column whose bands have the least `loss` wins. */
function bestBands(data: TrainingSet, cutsOf: (profile: Profile) => number[], loss: (band: Counts) => number): Bands {
  const weights = weightsOf(data);
  const splitter = new Splitter({ ...data, weights });
  const all = splitter.subset(weights);
  const totals = totalsOf(data);
  let best: Bands = { column: 0, thresholds: [], bands: [totals], missing: totals };
  let least = Number.POSITIVE_INFINITY;
  splitter.values.forEach((values, column) => {
    const profile = splitter.profile(all, column);
    if (profile.size === 0) return;
    const cuts = cutsOf(profile);
    let at = 0;
    const bands = [...cuts, profile.size - 1].map((last) => {
      const band = { positive: 0, negative: 0 };
      for (; at <= last; at++) add(band, profile, at);
      return band;
    });
    const total = bands.reduce((sum, band) => sum + loss(band), loss(profile.missing));
    if (total >= least) return;
    least = total;
    const missing = massOf(profile.missing) > 0 ? { ...profile.missing } : totals;
    best = { column, thresholds: cuts.map((after) => midpoint(values, profile, after)), bands, missing };
  });
  return best;
}

function add(band: Counts, { positive, negative }: Profile, at: number): void {
  band.positive += positive[at]!;
  band.negative += negative[at]!;
}

const leansPositive = ({ positive, negative }: Counts): boolean => positive > negative;

/** A band ends once one class has `least` weight in it and the next value leans the other way. */
function bucketCuts(profile: Profile, least: number): number[] {
  const cuts: number[] = [];
  let band = { positive: 0, negative: 0 };
  let lastLeaning: boolean | null = null;
  for (let at = 0; at < profile.size; at++) {
    add(band, profile, at);
    const leaning = leansPositive(band);
    const isFull = Math.max(band.positive, band.negative) >= least;
    const nextAgrees = profile.positive[at + 1]! > profile.negative[at + 1]! === leaning;
    if (at < profile.size - 1 && (!isFull || nextAgrees)) continue;
    // Neighbours that give the same answer are one band.
    if (leaning === lastLeaning) cuts.pop();
    cuts.push(at);
    lastLeaning = leaning;
    band = { positive: 0, negative: 0 };
  }
  return cuts.slice(0, -1);
}

function answers(state: Bands, { features }: Examples, answer: (band: Counts) => number): Float64Array {
  const { column, thresholds, bands, missing } = state;
  return new Float64Array(features.rows).map((_, row) => {
    const value = features.values[row * features.columns + column]!;
    if (Number.isNaN(value)) return answer(missing);
    return answer(bands.at(thresholds.findIndex((threshold) => value <= threshold))!);
  });
}

function describe({ column, thresholds, bands, missing }: Bands, names: Names): string {
  const name = names.columns[column];
  const lines = bands.map((band, at) => {
    const [above, upTo] = [thresholds[at - 1], thresholds[at]];
    const bounds = [above === undefined ? [] : `> ${brief(above)}`, upTo === undefined ? [] : `<= ${brief(upTo)}`];
    return `${name} ${bounds.flat().join(" and ") || "is known"}: ${verdictText(band, names)}`;
  });
  return [...lines, `${name} is missing: ${verdictText(missing, names)}`].join("\n");
}

const positiveShareOf = ({ positive, negative }: Counts): number => shareOf(positive, negative);

export const zeroR: Immediate<NoSettings, Counts> = {
  name: "zero-r",
  version: 1,
  defaults: {},
  fit: totalsOf,
  predict: (totals, { features }) => new Float64Array(features.rows).fill(positiveShareOf(totals)),
  describe: (totals, names) => `always ${verdictText(totals, names)}`,
};

export const decisionStump: Immediate<NoSettings, Bands> = {
  name: "decision-stump",
  version: 1,
  defaults: {},
  fit: (data) => bestBands(data, (profile) => [bestCut(profile, 0)?.after ?? []].flat(), entropyOf),
  predict: (state, examples) => answers(state, examples, positiveShareOf),
  describe,
};

/** It answers 0 or 1. `leastInBand` is a weight. */
export const oneR: Immediate<{ leastInBand: number }, Bands> = {
  name: "one-r",
  version: 1,
  defaults: { leastInBand: 6 },
  fit: (data, { leastInBand }) => bestBands(data, (profile) => bucketCuts(profile, leastInBand), errorsOf),
  predict: (state, examples) => answers(state, examples, (band) => Number(leansPositive(band))),
  describe,
};
