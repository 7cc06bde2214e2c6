/** How hard a cohort's final results are to tell from its coursework. */
import { classify, fitDiscriminant } from "../../learners/discriminant/linear.ts";
import { type Points, selectPoints } from "../../learners/points.ts";
import { classMeasuresOf } from "../../stats/confusion.ts";
import { type Random, shuffled } from "../../stats/random.ts";
import { type Wilcoxon, wilcoxon } from "../../stats/significance.ts";
import { mean, sum } from "../../stats/summary.ts";
import { commonest } from "../classes.ts";

export const MEASURES = ["accuracy", "precision", "recall", "f1"] as const;

export type Prediction = Record<(typeof MEASURES)[number] | "baseline", number>;

/** One-tailed, in the direction that was seen: `higher` is the cohort whose figures rank above the other's. */
export type Difference = Wilcoxon & { higher: 0 | 1 };

const SPLITS = 10;
const TEST_SHARE = 0.2;

/** In base 10, as the paper's figures are. */
export function entropyOf(counts: number[]): number {
  const total = sum(counts);
  return sum(counts.filter(Boolean).map((count) => (count / total) * Math.log10(total / count)));
}

/** Linear discriminant analysis, averaged over random splits. The baseline guesses the training part's commonest class. */
export function predictability(marks: Points, labels: number[], random: Random): Prediction {
  const labelsOf = (rows: number[]) => rows.map((row) => labels[row]!);
  const splits = Array.from({ length: SPLITS }, () => {
    const training = shuffled(labels.keys(), random);
    const test = training.splice(0, Math.ceil(TEST_SHARE * labels.length));
    const model = fitDiscriminant(selectPoints(marks, training), labelsOf(training));
    const guess = commonest(labelsOf(training));
    return {
      ...classMeasuresOf(labelsOf(test), classify(model, selectPoints(marks, test))),
      baseline: mean(labelsOf(test).map((label) => Number(label === guess))),
    };
  });
  const averaged = [...MEASURES, "baseline" as const].map((name) => [name, mean(splits.map((split) => split[name]!))]);
  return Object.fromEntries(averaged) as Prediction;
}

export function differenceBetween(first: number[], second: number[], method: Wilcoxon["method"]): Difference {
  const { plus, minus } = wilcoxon(first, second);
  const higher = plus > minus ? 0 : 1;
  return { ...wilcoxon(first, second, { alternative: higher === 0 ? "greater" : "less", method }), higher };
}
