/** Whether the three learners differ, with each course as one block. */
import { friedman, pairedT, wilcoxon } from "../../stats/significance.ts";
import { LEARNERS } from "./leave-one-out.ts";

export const MEASURES = ["accuracy", "precision", "sensitivity", "specificity", "f1"] as const;
export type Measure = (typeof MEASURES)[number];

/** All are two-sided p-values, and null where every course is a tie. */
export type Comparison = {
  friedman: number | null;
  pairs: { pair: string; t: number | null; wilcoxon: number | null }[];
};

const PAIRS = [
  [0, 2],
  [1, 2],
  [0, 1],
] as const;

/** Each course has one value for each of `LEARNERS`. */
export function compareLearners(courses: number[][]): Comparison {
  const valuesOf = (learner: number) => courses.map((values) => values[learner]!);
  return {
    friedman: friedman(courses).p,
    pairs: PAIRS.map(([a, b]) => ({
      pair: `${LEARNERS[a]}–${LEARNERS[b]}`,
      t: pairedT(valuesOf(a), valuesOf(b)).p,
      wilcoxon: wilcoxon(valuesOf(a), valuesOf(b)).p,
    })),
  };
}
