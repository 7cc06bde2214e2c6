import { describe, expect, test } from "vitest";
import { classMeasuresOf, confusionOf, measuresOf } from "../../shared/stats/confusion.ts";
import { measure } from "../../shared/stats/metrics.ts";
import { aucOf, eceOf, rank } from "../../shared/stats/ranking.ts";
import { friedman, pairedT, pearson, wilcoxon } from "../../shared/stats/significance.ts";
import cases from "../fixtures/stats/cases.json" with { type: "json" };

function near(expected) {
  if (typeof expected === "number") return expect.closeTo(expected, 9);
  if (expected === null) return null;
  if (Array.isArray(expected)) return expected.map(near);
  return Object.fromEntries(Object.entries(expected).map(([name, value]) => [name, near(value)]));
}

describe.each(cases.paired)("SciPy on $name", ({ first, second, ...expected }) => {
  test("Wilcoxon", () => {
    for (const { options, p } of expected.wilcoxon) {
      expect(wilcoxon(first, second, options).p, JSON.stringify(options)).toEqual(near(p));
    }
  });

  test("paired t", () => {
    for (const [alternative, result] of Object.entries(expected.pairedT)) {
      expect(pairedT(first, second, alternative)).toEqual(near(result));
    }
  });

  test("Pearson", () => {
    const { r, p } = expected.pearson;

    // Where r is 1, SciPy's is one rounding step short, which moves its p from 0 to 1e-8.
    expect(pearson(first, second)).toEqual({ r: near(r), p: p === null ? null : expect.closeTo(p, 7) });
  });
});

test.each(cases.friedman)("Friedman agrees with SciPy on $name", ({ blocks, expected }) => {
  expect(friedman(blocks)).toEqual(near(expected));
});

test.each(cases.scored)("metrics agree with scikit-learn on $name", ({ labels, scores, ...expected }) => {
  const [ranking, weights] = [rank(labels, scores), Int32Array.from(expected.weights)];
  const predicted = scores.map((score) => Number(score >= 0.5));

  expect(measure(labels, scores)).toEqual(near(expected.metrics));
  expect({ auc: aucOf(ranking, weights), ece: eceOf(ranking, weights) }).toEqual(near(expected.weighted));
  expect(measuresOf(confusionOf(labels, predicted, 1))).toEqual(near(expected.measures));
});

test.each(cases.classified)("weighted measures agree with scikit-learn on $name", ({ actual, predicted, expected }) => {
  expect(classMeasuresOf(actual, predicted)).toEqual(near(expected));
});

test("no rows leave every metric undefined", () => {
  const results = [measuresOf(confusionOf([], [], 1)), classMeasuresOf([], [])].flatMap(Object.values);

  expect(new Set(results)).toEqual(new Set([null]));
  expect(measure([], [])).toEqual({ n: 0, auc: null, brier: null, ece: null });
  expect(friedman([])).toEqual({ meanRanks: [], statistic: null, p: null });
});
