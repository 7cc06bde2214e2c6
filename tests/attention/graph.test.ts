import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { tensorFlow } from "../../shared/learners/attention/backend.ts";
import { batchOf } from "../../shared/learners/attention/batch.ts";
import { fitEncoding } from "../../shared/learners/attention/encoding.ts";
import { graphOf } from "../../shared/learners/attention/graph.ts";
import { attentionModel, inputsOf } from "../../shared/learners/attention/model.ts";
import { initialWeights, LAYER_NAMES, savedLayers, shapesOf } from "../../shared/learners/attention/weights.ts";
import { selectExamples } from "../../shared/learners/examples.ts";
import { createRandom, randomNormal } from "../../shared/stats/random.ts";
import { syntheticSet } from "../learners/conformance.ts";

const data = syntheticSet(60, 1, { bags: true, missing: 0.2 });
const encodings = { features: fitEncoding(data.features), instances: fitEncoding(data.bags.instances) };
const inputs = inputsOf(encodings, data);
const shapes = shapesOf(encodings, { embeddingUnits: 5, attentionUnits: 3, hiddenUnits: 4 });
const tf = await tensorFlow();
const graph = graphOf(tf, shapes);
const all = [...data.labels.keys()];
const empty = all.filter((row) => data.bags.offsets[row] === data.bags.offsets[row + 1]);

function randomWeights(seed) {
  const random = createRandom(seed);
  return initialWeights(shapes, random).map(() => 0.6 * randomNormal(random));
}

describe("the TensorFlow graph", () => {
  it("agrees with the plain forward pass, whatever padding the rest of a batch brings", async () => {
    expect(empty).not.toHaveLength(0);
    const batches = fc.shuffledSubarray(all, { minLength: 1 });
    const property = fc.asyncProperty(fc.nat(), batches, async (seed, rows) => {
      const weights = randomWeights(seed);
      const logits = await graph.logits(weights, batchOf(inputs, Int32Array.from(rows)));
      const state = { encodings, layers: savedLayers(weights, shapes) };
      const plain = attentionModel.predict(state, selectExamples(data, rows));
      expect([...plain]).toEqual([...logits].map((logit) => expect.closeTo(1 / (1 + Math.exp(-logit)), 5)));
    });
    await fc.assert(property, { seed: 1, numRuns: 30, examples: [[1, empty]] });
  });

  it("gives every weight the gradient that finite differences of the plain forward pass give", async () => {
    const weights = randomWeights(2);
    const targets = { labels: Float32Array.from(data.labels), shares: Float32Array.from(all, (row) => (row % 3) / 2) };
    const layers = savedLayers(weights, shapes);
    const loss = () =>
      attentionModel
        .predict({ encodings, layers }, data)
        .reduce((sum, p, row) => sum - targets.shares[row] * Math.log(data.labels[row] ? p : 1 - p), 0);
    const slopes = LAYER_NAMES.flatMap((name) => layers[name]).flatMap((row) =>
      row.map((weight, at) => {
        const before = loss();
        row[at] = weight + 1e-7;
        const after = loss();
        row[at] = weight;
        return (after - before) / 1e-7;
      }),
    );

    const { gradient } = await graph.gradient(weights, batchOf(inputs, Int32Array.from(all)), targets);

    expect([...gradient]).toEqual(slopes.map((slope) => expect.closeTo(slope, 3)));
  });

  it("leaves no tensor behind", async () => {
    const ones = Float32Array.of(1, 1);
    await graph.gradient(randomWeights(3), batchOf(inputs, Int32Array.of(0, 1)), { labels: ones, shares: ones });
    expect(tf.memory().numTensors).toBe(0);
  });
});
