import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { bootstrapper } from "../../shared/learners/classic/bootstrap.ts";
import { c45 } from "../../shared/learners/classic/c45.ts";
import { decay, quickSigmoid } from "../../shared/learners/classic/curves.ts";
import { adaBoost } from "../../shared/learners/classic/ensembles.ts";
import { randomTree } from "../../shared/learners/classic/forest.ts";
import { bestCut, entropy } from "../../shared/learners/classic/information.ts";
import { naiveBayes } from "../../shared/learners/classic/naive-bayes.ts";
import { nnge } from "../../shared/learners/classic/nnge.ts";
import { decisionStump, oneR, zeroR } from "../../shared/learners/classic/one-column.ts";
import { part } from "../../shared/learners/classic/part.ts";
import { perceptron, perceptronProbabilities } from "../../shared/learners/classic/perceptron.ts";
import { rbfNetwork, rbfProbabilities } from "../../shared/learners/classic/rbf-network.ts";
import { ridor } from "../../shared/learners/classic/ridor.ts";
import { Splitter } from "../../shared/learners/classic/splitter.ts";
import { sigmoid } from "../../shared/stats/log-odds.ts";
import { createRandom } from "../../shared/stats/random.ts";
import { sum } from "../../shared/stats/summary.ts";
import { ENTRIES } from "../../shared/studies/mil/learners.ts";
import { PAPER_LEARNERS } from "../../shared/studies/mil/options.ts";
import { noisyRows, setOf, trained } from "./sets.ts";

const cell = fc.oneof(
  { arbitrary: fc.integer({ min: -40, max: 40 }), weight: 6 },
  fc.constant(Number.NaN),
  fc.constant(0),
);
const examples = (maxLength) =>
  fc
    .array(fc.record({ row: fc.tuple(cell, cell), label: fc.nat(1), weight: fc.nat(3) }), {
      minLength: 1,
      maxLength,
      size: "max",
    })
    .filter((all) => all.some(({ weight }) => weight > 0));
const weighted = (all) =>
  setOf(
    all.map(({ row }) => row),
    all.map(({ label }) => label),
    all.map(({ weight }) => weight),
  );
const names = { columns: ["a", "b"], classes: ["no", "yes"] };
const holds = (property, numRuns = 40) => fc.assert(property, { seed: 1, numRuns });

describe("weights", () => {
  it.each([zeroR, decisionStump, oneR, c45, part, randomTree, naiveBayes])(
    "count as repeats of a row in $name",
    async (learner) => {
      await holds(
        fc.property(examples(80), (all) => {
          const data = weighted(all);
          const repeats = all.flatMap((one) => Array(one.weight).fill({ ...one, weight: 1 }));
          const expected = [...learner.predict(trained(learner, weighted(repeats)), data)];
          expect([...learner.predict(trained(learner, data), data)]).toEqual(expected.map((p) => expect.closeTo(p, 6)));
        }),
      );
    },
  );

  it("decide how often the bootstrap draws a row", () => {
    const counts = bootstrapper(Float64Array.of(0, 1, 0, 3, 0), 40_000, createRandom(1))();
    expect([counts[0], counts[2], counts[4], sum(counts)]).toEqual([0, 0, 0, 40_000]);
    expect(counts[3] / 40_000).toBeCloseTo(0.75, 2);
  });
});

it.each(PAPER_LEARNERS)("%s gives probabilities on any small table, however empty or repetitive", async (name) => {
  const { learner } = ENTRIES[name];
  await holds(
    fc.property(examples(12), (all) => {
      const data = weighted(all);
      const state = JSON.parse(JSON.stringify(trained(learner, data)));
      expect(learner.predict(state, data).every((p) => p >= 0 && p <= 1)).toBe(true);
      expect(learner.describe?.(state, names) ?? "").not.toMatch(/NaN|undefined/);
    }),
    25,
  );
});

describe("trees and rules", () => {
  it("find the cut that trying every threshold finds", async () => {
    await holds(
      fc.property(examples(150), fc.integer({ min: 1, max: 20 }), (all, least) => {
        const data = { ...weighted(all), weights: Float64Array.from(all, ({ weight }) => weight) };
        const splitter = new Splitter(data);
        const cut = bestCut(splitter.profile(splitter.subset(data.weights), 0), least);
        const counts = (keep) =>
          [1, 0].map((label) =>
            sum(all.filter((one) => one.label === label && keep(one.row[0])).map(({ weight }) => weight)),
          );
        const gains = all
          .map(({ row: [at] }) => [counts((value) => value <= at), counts((value) => value > at)])
          .filter((sides) => sides.every((side) => sum(side) >= least))
          .map(([low, high]) => entropy(...counts(Number.isFinite)) - entropy(...low) - entropy(...high));
        expect(cut?.gain ?? -Infinity).toBeCloseTo(Math.max(...gains), 8);
      }),
    );
  });

  const line = Array.from({ length: 90 }, (_, at) => at);
  const banded = setOf(
    line.map((at) => [at, 1]),
    line.map((at) => Number(at >= 30 && at < 60)),
  );

  it("give a missing value its own branch in a stump", () => {
    const data = setOf(
      [
        [1, 0],
        [2, 0],
        [3, 0],
        [Number.NaN, 0],
      ],
      [0, 1, 1, 0],
    );
    expect(decisionStump.describe(trained(decisionStump, data), names)).toBe(
      "a <= 1.5: no (right for 100% of 1)\na > 1.5: yes (right for 100% of 2)\na is missing: no (right for 100% of 1)",
    );
  });

  it("cut one column into bands in OneR", () => {
    expect(oneR.describe(trained(oneR, banded), names).split("\n").slice(0, 3)).toEqual([
      "a <= 29.5: no (right for 100% of 30)",
      "a > 29.5 and <= 59.5: yes (right for 100% of 30)",
      "a > 59.5: no (right for 100% of 30)",
    ]);
  });

  it("state a default and its exceptions in Ridor", () => {
    const state = trained(ridor, banded);
    expect(ridor.describe(state, names)).toMatch(/^by default: \w+ \(.*\)\n {2}except if a [<>]/);
    expect(ridor.predict(state, banded).filter((p, row) => p !== banded.labels[row]).length).toBeLessThan(3);
  });

  it("keep every row that NNge has seen inside a box of its own class", async () => {
    await holds(
      fc.property(examples(100), (all) => {
        const complete = all.filter(({ row }) => row.every(Number.isFinite));
        const distinct = [...new Map(complete.map((one) => [`${one.row}`, { ...one, weight: 1 }])).values()];
        fc.pre(distinct.length > 0);
        const data = weighted(distinct);
        expect([...nnge.predict(trained(nnge, data), data)]).toEqual([...data.labels]);
      }),
    );
    expect(nnge.describe(trained(nnge, banded), names)).toContain("nearest to a in 30 to 59: yes (30)");
  });

  it("learn through AdaBoost a band that no one stump can", () => {
    const boosted = adaBoost(decisionStump);
    expect([...boosted.predict(trained(boosted, banded), banded).map(Math.round)]).toEqual([...banded.labels]);
  });
});

describe("networks", () => {
  const { rows } = noisyRows(300, 5);
  const threeClasses = setOf(
    rows,
    rows.map(([a, b]) => (a < 1.5 ? 0 : b < 2 ? 1 : 2)),
  );

  it.each([
    [perceptron, perceptronProbabilities, { epochs: 100 }],
    [rbfNetwork, rbfProbabilities, { units: 12, perClass: false, spread: 1 }],
  ])("tell three classes apart (%#)", (learner, probabilitiesOf, settings) => {
    const probabilities = probabilitiesOf(trained(learner, threeClasses, settings), threeClasses);
    expect(sum(probabilities)).toBeCloseTo(300);
    expect(threeClasses.labels.filter((label, row) => probabilities[3 * row + label] > 0.5).length).toBeGreaterThan(
      270,
    );
  });

  it("learn what no line can", () => {
    const corners = setOf(
      rows,
      rows.map(([a, b]) => Number(a > 2.1 !== b > 2.1)),
    );
    const predicted = perceptron.predict(trained(perceptron, corners, { hiddenUnits: 6 }), corners);
    expect(predicted.filter((p, row) => Math.round(p) === corners.labels[row]).length).toBeGreaterThan(280);
  });

  it("stop early, and keep the epoch with the least validation error", () => {
    const noisy = setOf(rows, noisyRows(300, 5).labels);
    const settings = { validationShare: 0.3, patience: 7, hiddenUnits: 8 };
    const { curve, weights } = trained(perceptron, noisy, settings);
    const errors = curve.map(({ validation }) => validation);
    const epochs = errors.indexOf(Math.min(...errors)) + 1;
    expect(curve).toHaveLength(epochs + 7);
    expect(trained(perceptron, noisy, { ...settings, epochs }).weights).toEqual(weights);
  });

  it("read their curves from tables to within 1e-7", () => {
    for (const x of [...Array.from({ length: 5000 }, (_, at) => at / 123), 1e9]) {
      const errors = [decay(x) - Math.exp(-x), quickSigmoid(x) - sigmoid(x), quickSigmoid(-x) - sigmoid(-x)];
      expect(Math.max(...errors.map(Math.abs))).toBeLessThan(1e-7);
    }
  });
});
