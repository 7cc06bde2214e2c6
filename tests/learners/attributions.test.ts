import { expect, test } from "vitest";
import { logisticRegression } from "../../shared/learners/logistic/fit.ts";
import { attributeLogistic } from "../../shared/learners/logistic/predict.ts";
import { boostedTrees } from "../../shared/learners/trees/fit.ts";
import { attributeTrees } from "../../shared/learners/trees/shapley.ts";
import { logit, sigmoid } from "../../shared/stats/log-odds.ts";
import { createRandom, randomNormal } from "../../shared/stats/random.ts";
import { sum } from "../../shared/stats/summary.ts";
import { syntheticSet } from "./conformance.ts";

const data = syntheticSet(300, 1, { missing: 0.1 });
const rowSums = (parts) => Array.from(data.labels, (_, row) => sum(parts.subarray(3 * row, 3 * row + 3)));
const near = (values) => Array.from(values, (value) => expect.closeTo(value, 5));

test("the trees' attributions sum to the log-odds less their mean, and a constant column has none", () => {
  const state = boostedTrees.fit(data, { ...boostedTrees.defaults, rounds: 30 }, 1);
  const means = state.trees.map(({ leaves, covers }) => sum(leaves.map((leaf, at) => leaf * covers[at])) / sum(covers));
  const parts = attributeTrees(state, data.features);
  const expected = boostedTrees.predict(state, data).map((risk) => logit(risk) - state.base - sum(means));
  expect(rowSums(parts)).toEqual(near(expected));
  expect(parts.filter((_, cell) => cell % 3 === 2).some(Boolean)).toBe(false);
});

test("a tree's attributions are the Shapley values worked out by hand", () => {
  const splits = [0, 1].map((column) => ({ column, threshold: 0.5, missingGoesHigh: false }));
  const state = { base: 0, trees: [{ splits, leaves: [0, 4, 0, 12], covers: [5, 5, 5, 5] }] };
  // Knowing nothing gives 4, the first column 8, the second 6, and both 12.
  const parts = attributeTrees(state, { rows: 1, columns: 2, values: Float32Array.of(1, 1) });
  expect([...parts]).toEqual(near([(8 - 4 + 12 - 6) / 2, (6 - 4 + 12 - 8) / 2]));
});

test("a logistic model's attributions sum to the log-odds less the intercept", () => {
  const state = logisticRegression.fit(data, { ...logisticRegression.defaults, modifier: 1 });
  const expected = logisticRegression.predict(state, data).map((risk) => logit(risk) - state.intercept);
  expect(rowSums(attributeLogistic(state, data.features))).toEqual(near(expected));
});

test("a logistic model recovers a slope that drifts along its modifier", () => {
  const random = createRandom(1);
  const values = Float32Array.from({ length: 2 * 20_000 }, () => randomNormal(random));
  const riskOf = (row) => sigmoid((1 + 0.6 * values[2 * row]) * values[2 * row + 1]);
  const labels = Uint8Array.from({ length: 20_000 }, (_, row) => Number(random() < riskOf(row)));
  const features = { rows: labels.length, columns: 2, values };
  const { terms } = logisticRegression.fit({ features, labels }, { ...logisticRegression.defaults, modifier: 0 });
  expect(terms[1]).toMatchObject({ slope: expect.closeTo(1, 1), drift: expect.closeTo(0.6, 1) });
});
