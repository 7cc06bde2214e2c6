/** Compares learners, alone and blended, on their held-out risks. */
import { meanOfDefined } from "../stats/metrics.ts";
import { blend } from "./blend.ts";
import type { Candidate } from "./model.ts";
import { measureByDay, type Rows } from "./rows.ts";

/** Learners by name, with the weight of each. */
export type Recipe = Map<string, number>;

export type Entry = Omit<Candidate, "verdict"> & { weights: Recipe; risks: Float64Array };

const BLEND_WEIGHTS = [0.5, 0.3, 0.7];
const PAIRS = [
  ["logistic", "starter"],
  ["trees", "logistic"],
] as const;

/** An entry for each learner in `risks`, then the best weighting of each pair, then of the challenger with the best. */
export function enterAll(risks: Map<string, Float64Array>, heldOut: Rows, challenger: string | undefined): Entry[] {
  const enter = (weights: Recipe): Entry =>
    judge(weights, blend([...weights].map(([learner, weight]) => ({ weight, risks: risks.get(learner)! }))), heldOut);
  const joined = (recipe: Recipe, learner: string): Entry =>
    bestOf(BLEND_WEIGHTS.map((weight) => enter(withMember(recipe, learner, weight))));
  const entries = [
    ...[...risks.keys()].filter((name) => name !== challenger).map((name) => enter(alone(name))),
    ...PAIRS.filter((pair) => pair.every((name) => risks.has(name))).map(([a, b]) => joined(alone(a), b)),
  ];
  return challenger ? [...entries, enter(alone(challenger)), joined(bestOf(entries).weights, challenger)] : entries;
}

export function judge(weights: Recipe, risks: Float64Array, heldOut: Rows): Entry {
  const days = [...new Set(heldOut.days)].sort((a, b) => a - b);
  const byDay = measureByDay(heldOut, days, risks);
  const over = (metric: "auc" | "brier" | "ece"): number | null => meanOfDefined(byDay.map((day) => day[metric]));
  return { recipe: nameOf(weights), auc: over("auc"), brier: over("brier"), ece: over("ece"), byDay, weights, risks };
}

/** The highest mean AUC. A tie goes to the earlier entry, which is the simpler. */
export function bestOf(entries: Entry[]): Entry {
  return entries.reduce((best, entry) => ((entry.auc ?? 0) > (best.auc ?? 0) ? entry : best));
}

export function candidateOf(entry: Entry, winner: Entry): Candidate {
  const { recipe, auc, brier, ece, byDay } = entry;
  return { recipe, auc, brier, ece, byDay, verdict: verdictOf(entry, winner) };
}

function verdictOf(own: Entry, winner: Entry): string {
  if (own.auc === null || winner.auc === null) {
    return `${own === winner ? "Chosen as the simplest" : "Not chosen"}: the held-out students had only one outcome.`;
  }
  const [auc, best] = [own.auc.toFixed(4), winner.auc.toFixed(4)];
  if (own === winner) return `Won: its mean AUC on held-out students, ${auc}, was the highest.`;
  if (auc === best)
    return `Lost: its mean AUC on held-out students, ${auc}, was no higher than that of ${winner.recipe}.`;
  return `Lost: its mean AUC on held-out students was ${auc}, against ${best} for ${winner.recipe}.`;
}

export function alone(learner: string): Recipe {
  return new Map([[learner, 1]]);
}

export function nameOf(recipe: Recipe): string {
  return [...recipe.keys()].join("+");
}

function withMember(recipe: Recipe, learner: string, weight: number): Recipe {
  return new Map([...recipe].map(([name, own]) => [name, own * (1 - weight)])).set(learner, weight);
}
