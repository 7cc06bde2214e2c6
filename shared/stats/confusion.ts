import { meanOfDefined } from "./metrics.ts";
import { sum } from "./summary.ts";

export type Confusion = { tp: number; fn: number; fp: number; tn: number };

/** A measure whose denominator is zero is null. Sensitivity is also called recall. */
export type Measures = Record<"accuracy" | "sensitivity" | "specificity" | "precision" | "f1", number | null>;

export type ClassMeasures = Record<"accuracy" | "balancedAccuracy" | "precision" | "recall" | "f1", number | null>;

/** Every class other than `positive` counts as negative. */
export function confusionOf<Label>(actual: ArrayLike<Label>, predicted: ArrayLike<Label>, positive: Label): Confusion {
  const counts = { tp: 0, fn: 0, fp: 0, tn: 0 };
  for (let row = 0; row < actual.length; row++) {
    if (actual[row] === positive) counts[predicted[row] === positive ? "tp" : "fn"]++;
    else counts[predicted[row] === positive ? "fp" : "tn"]++;
  }
  return counts;
}

export function measuresOf({ tp, fn, fp, tn }: Confusion): Measures {
  return {
    accuracy: ratio(tp + tn, tp + fn + fp + tn),
    sensitivity: ratio(tp, tp + fn),
    specificity: ratio(tn, tn + fp),
    precision: ratio(tp, tp + fp),
    f1: ratio(2 * tp, 2 * tp + fp + fn),
  };
}

/** For any number of classes. Precision, recall and F1 are weighted by class size; a class never predicted adds 0. */
export function classMeasuresOf<Label>(actual: ArrayLike<Label>, predicted: ArrayLike<Label>): ClassMeasures {
  const classes = [...new Set(Array.from(actual))].map((label) => {
    const counts = confusionOf(actual, predicted, label);
    return { size: counts.tp + counts.fn, ...measuresOf(counts) };
  });
  const weighted = (name: keyof Measures) =>
    ratio(sum(classes.map((measures) => measures.size * (measures[name] ?? 0))), actual.length);
  return {
    accuracy: weighted("sensitivity"),
    balancedAccuracy: meanOfDefined(classes.map(({ sensitivity }) => sensitivity)),
    precision: weighted("precision"),
    recall: weighted("sensitivity"),
    f1: weighted("f1"),
  };
}

export function ratio(part: number, whole: number): number | null {
  return whole === 0 ? null : part / whole;
}
