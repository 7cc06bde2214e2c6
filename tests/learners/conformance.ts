import { describe, expect, it } from "vitest";
import { selectExamples } from "../../shared/learners/examples.ts";
import { createRandom, randomIndex, randomNormal, shuffled } from "../../shared/stats/random.ts";

/** The label follows the first of three columns. With `bags`, it follows the instances instead, and some bags are empty. */
export function syntheticSet(rows, seed, { bags = false, missing = 0 } = {}) {
  const random = createRandom(seed);
  const cell = (centre) => (random() < missing ? Number.NaN : centre + randomNormal(random));
  const labels = Uint8Array.from({ length: rows }, () => (random() < 0.5 ? 1 : 0));
  const [features, instances, offsets] = [[], [], [0]];
  for (const label of labels) {
    const centre = label ? 1.5 : -1.5;
    features.push(cell(bags ? 0 : centre), cell(0), 7);
    for (let left = random() < 0.05 ? 0 : 1 + randomIndex(random, 4); left > 0; left--) {
      instances.push(cell(centre), cell(0));
    }
    offsets.push(instances.length / 2);
  }
  const matrix = (values, columns) => ({ rows: values.length / columns, columns, values: Float32Array.from(values) });
  const set = { features: matrix(features, 3), labels };
  return bags ? { ...set, bags: { offsets: Int32Array.from(offsets), instances: matrix(instances, 2) } } : set;
}

const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
const accuracy = (predicted, labels) => mean(predicted.map((p, row) => Number(Number(p > 0.5) === labels[row])));
const areProbabilities = (predicted) => predicted.every((p) => p >= 0 && p <= 1);

/** What every learner must do. `settings` override its defaults; `bags` is for a multiple-instance learner. */
export function describeLearner(learner, { settings = {}, bags = false } = {}) {
  const train = async (data, seed = 1) => learner.fit(data, { ...learner.defaults, ...settings }, seed);
  const training = syntheticSet(400, 1, { bags });
  const unseen = syntheticSet(200, 2, { bags });
  let fitting = null;
  const fitted = () => (fitting ??= train(training));

  describe(`${learner.name} as a learner`, () => {
    it("learns a plain signal", async () => {
      expect(accuracy(learner.predict(await fitted(), unseen), unseen.labels)).toBeGreaterThan(0.85);
    });

    it("repeats itself when refitted, and leaves its data as it was", async () => {
      expect(await train(training)).toEqual(await fitted());
      expect(training).toEqual(syntheticSet(400, 1, { bags }));
    });

    it("predicts the same after a trip through JSON", async () => {
      const state = await fitted();
      expect(learner.predict(JSON.parse(JSON.stringify(state)), unseen)).toEqual(learner.predict(state, unseen));
    });

    it("predicts the same whatever the order of rows and the size of the batch", async () => {
      const state = await fitted();
      const together = learner.predict(state, unseen);
      const order = shuffled(together.keys(), createRandom(3));
      for (const rows of [order, order.slice(0, 7), order.slice(0, 1), []]) {
        expect([...learner.predict(state, selectExamples(unseen, rows))]).toEqual(rows.map((row) => together[row]));
      }
    });

    it("learns from data with missing values", async () => {
      const state = await train(syntheticSet(400, 4, { bags, missing: 0.15 }));
      const gappy = syntheticSet(200, 5, { bags, missing: 0.15 });
      const predicted = learner.predict(JSON.parse(JSON.stringify(state)), gappy);
      expect(areProbabilities(predicted)).toBe(true);
      expect(accuracy(predicted, gappy.labels)).toBeGreaterThan(0.78);
    });

    it("gives probabilities for missing values that training never showed it", async () => {
      expect(areProbabilities(learner.predict(await fitted(), syntheticSet(20, 6, { bags, missing: 1 })))).toBe(true);
    });

    it.each([0, 1])("leans to class %i when it has seen no other", async (label) => {
      const state = await train({ ...training, labels: new Uint8Array(400).fill(label) });
      const predicted = learner.predict(JSON.parse(JSON.stringify(state)), unseen);
      expect(areProbabilities(predicted)).toBe(true);
      expect(Math.abs(mean(predicted) - label)).toBeLessThan(0.2);
    });

    it("follows the weights", async () => {
      const flipped = (row) => row % 3 > 0;
      const labels = training.labels.map((label, row) => (flipped(row) ? 1 - label : label));
      const weights = Float32Array.from(labels, (_, row) => (flipped(row) ? 0.01 : 3));
      const state = await train({ ...training, labels, weights });
      expect(accuracy(learner.predict(state, unseen), unseen.labels)).toBeGreaterThan(0.8);
    });
  });
}
