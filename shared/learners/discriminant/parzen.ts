/** Specht's probabilistic neural network on one predictor: the class with the greater Gaussian-window density wins. */

/** Equal values are held once. `signs` is 1 for the positive class and −1 for the other. */
export type Patterns = { values: Float64Array; signs: Int8Array; counts: Float64Array };

/** In standard deviations of the predictor, widest first, so that a tie goes to the smoother model. */
export const WIDTHS = [1, 0.7, 0.5, 0.35, 0.25, 0.18, 0.12, 0.08, 0.05];

/** Above 0 for the positive class. */
export function parzenScore({ values, signs, counts }: Patterns, width: number, at: number): number {
  let score = 0;
  for (let pattern = 0; pattern < values.length; pattern++) {
    score += signs[pattern]! * counts[pattern]! * window(at - values[pattern]!, width);
  }
  return score;
}

function window(gap: number, width: number): number {
  return Math.exp(-0.5 * (gap / width) ** 2);
}

/**
 * Returns a function that gives the width with the best leave-one-out accuracy, once one example of the pattern
 * `without` is set aside. Scores are sums, so leaving an example out is a subtraction and not a new fit.
 */
export function widthTuner(patterns: Patterns): (without?: number) => number {
  const { values, signs, counts } = patterns;
  const scoresWithoutSelf = WIDTHS.map((width) =>
    values.map((value, pattern) => parzenScore(withoutOne(patterns, pattern), width, value)),
  );
  return (without) => {
    const correct = WIDTHS.map((width, which) => {
      let total = 0;
      for (let pattern = 0; pattern < values.length; pattern++) {
        const lost = without === undefined ? 0 : signs[without]! * window(values[pattern]! - values[without]!, width);
        const isPositive = scoresWithoutSelf[which]![pattern]! - lost > 0;
        if (isPositive === signs[pattern]! > 0) total += counts[pattern]! - (pattern === without ? 1 : 0);
      }
      return total;
    });
    return WIDTHS[correct.indexOf(Math.max(...correct))]!;
  };
}

export function withoutOne(patterns: Patterns, pattern: number): Patterns {
  return { ...patterns, counts: patterns.counts.with(pattern, patterns.counts[pattern]! - 1) };
}
