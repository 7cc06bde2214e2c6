/** PART (Frank and Witten, 1998): a list of rules, each the widest leaf of a partial C4.5 tree on the rows left. */
import type { Examples, TrainingSet } from "../learner.ts";
import { type C45Settings, c45, chooseTest, expectedErrors, SIMPLICITY } from "./c45.ts";
import type { Immediate } from "./immediate.ts";
import { entropyOf } from "./information.ts";
import { mergeRepeats, weightsOf } from "./preparation.ts";
import { type Counts, massOf, Splitter, type Subset } from "./splitter.ts";
import { shareOf } from "./tree.ts";
import { type Condition, conditionsText, verdictText } from "./wording.ts";

/** A missing value meets a condition in part: by the `share` of the known values that met it. */
type Step = Condition & { rank: number; share: number };

/** The last rule has no conditions. */
export type PartState = (Counts & { conditions: Step[] })[];

/** The widest leaf found below a node. It has no conditions when the node itself is a leaf. */
type Widest = { conditions: Step[]; counts: Counts };

function widestLeaf(splitter: Splitter, subset: Subset, settings: C45Settings): Widest {
  const leaf = { conditions: [], counts: subset };
  const test = chooseTest(splitter, subset, settings);
  if (test === null) return leaf;
  const { top } = splitter;
  const { column, rank } = test;
  const { low, high, lowShare } = splitter.split(subset, column, rank);
  const highIsPurer = entropyOf(high) / massOf(high) < entropyOf(low) / massOf(low);
  let widest: Widest | null = null;
  let areAllLeaves = true;
  // The purer branch goes first, and the other is opened only if that one ends as a leaf.
  for (const isHigh of [highIsPurer, !highIsPurer]) {
    const { conditions, counts } = widestLeaf(splitter, isHigh ? high : low, settings);
    if (widest === null || massOf(counts) > massOf(widest.counts)) {
      const threshold = splitter.values[column]![rank]!;
      const step = { column, threshold, high: isHigh, rank, share: isHigh ? 1 - lowShare : lowShare };
      widest = { conditions: [step, ...conditions], counts };
    }
    areAllLeaves = conditions.length === 0;
    if (!areAllLeaves) break;
  }
  splitter.top = top;
  const isPruned = areAllLeaves && expectedErrors(subset) <= expectedErrors(low) + expectedErrors(high) + SIMPLICITY;
  return isPruned ? leaf : widest!;
}

function fit(data: TrainingSet, settings: C45Settings): PartState {
  const merged = mergeRepeats(data.features, data.labels, weightsOf(data));
  const splitter = new Splitter(merged);
  const rules: PartState = [];
  for (;;) {
    splitter.top = 0;
    let covered = splitter.subset(merged.weights);
    const { conditions, counts } = widestLeaf(splitter, covered, settings);
    rules.push({ conditions, positive: counts.positive, negative: counts.negative });
    if (conditions.length === 0) return rules;
    for (const { column, rank, high } of conditions) {
      covered = splitter.split(covered, column, rank)[high ? "high" : "low"];
    }
    splitter.remove(covered, merged.weights);
  }
}

function predict(rules: PartState, { features: { rows, columns, values } }: Examples): Float64Array {
  return new Float64Array(rows).map((_, row) => {
    let probability = 0;
    let undecided = 1;
    for (let at = 0; at < rules.length && undecided > 0; at++) {
      const { conditions, positive, negative } = rules[at]!;
      let met = undecided;
      for (let step = 0; step < conditions.length && met > 0; step++) {
        const { column, threshold, high, share } = conditions[step]!;
        const value = values[row * columns + column]!;
        met *= Number.isNaN(value) ? share : Number(value > threshold === high);
      }
      probability += met * shareOf(positive, negative);
      undecided -= met;
    }
    return Math.min(1, probability);
  });
}

export const part: Immediate<C45Settings, PartState> = {
  name: "part",
  version: 1,
  defaults: c45.defaults,
  fit,
  predict,
  describe: (rules, names) =>
    rules
      .map((rule, at) => {
        const test = rule.conditions.length > 0 ? `if ${conditionsText(rule.conditions, names)}` : "always";
        return `${at === 0 ? test : test === "always" ? "else" : `else ${test}`}: ${verdictText(rule, names)}`;
      })
      .join("\n"),
};
