import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { crossValidatedAccuracy, readMusk } from "../../bench/network/musk.ts";
import { attentionLearner, fitAttention, splitByGroup } from "../../shared/learners/attention/fit.ts";
import { selectTraining } from "../../shared/learners/examples.ts";
import { createRandom } from "../../shared/stats/random.ts";
import { dataset, hasDatasets } from "../helpers/datasets.ts";
import { describeLearner, syntheticSet } from "../learners/conformance.ts";
import { memoryCheckpoints } from "./checkpoints.ts";

const small = { embeddingUnits: 8, attentionUnits: 4, hiddenUnits: 8, batchSize: 64, learningRate: 0.02, maxEpochs: 8 };
const settings = { ...attentionLearner.defaults, ...small };
const data = syntheticSet(400, 1, { bags: true, missing: 0.1 });

describeLearner(attentionLearner, { settings: small, bags: true });
describeLearner({ ...attentionLearner, name: "attention without bags" }, { settings: small });

describe("fitting", () => {
  it("finds the one instance that decides a bag among many that do not", async () => {
    const needles = (rows, seed) => {
      const random = createRandom(seed);
      const labels = Uint8Array.from({ length: rows }, (_, row) => row % 2);
      const values = Float32Array.from({ length: rows * 20 }, () => random() * 2 - 1);
      for (let row = 1; row < rows; row += 2) values[row * 20 + (row % 20)] = 1.5;
      const offsets = Int32Array.from({ length: rows + 1 }, (_, row) => row * 20);
      const instances = { rows: rows * 20, columns: 1, values };
      return { labels, features: { rows, columns: 0, values: new Float32Array() }, bags: { offsets, instances } };
    };
    const state = await fitAttention(needles(400, 1), { ...settings, maxEpochs: 20 }, 1);
    const unseen = needles(100, 2);
    expect([...attentionLearner.predict(state, unseen)].map(Math.round)).toEqual([...unseen.labels]);
  });

  it("stops when the validation loss stops falling, and keeps the best epoch's weights", async () => {
    const random = createRandom(2);
    const noise = { ...data, labels: data.labels.map(() => Number(random() < 0.5)) };
    const curve = [];
    const patient = { ...settings, maxEpochs: 100, patience: 3 };

    const state = await fitAttention(noise, patient, 1, { onProgress: (loss) => curve.push(loss.validation) });

    const best = Math.min(...curve);
    expect(curve.length).toBe(curve.indexOf(best) + 1 + 3);
    const held = selectTraining(noise, [...splitByGroup(noise, 0.1, createRandom(1)).validation]);
    const losses = attentionLearner.predict(state, held).map((p, row) => -Math.log(held.labels[row] ? p : 1 - p));
    expect(losses.reduce((sum, loss) => sum + loss) / losses.length).toBeCloseTo(best, 5);
  });

  it("keeps each group on one side of the validation split", async () => {
    const property = fc.property(fc.integer({ min: 200, max: 400 }), fc.nat(), (count, seed) => {
      const groups = Int32Array.from(data.labels, (_, row) => row % count);
      const { training, validation } = splitByGroup({ ...data, groups }, 0.1, createRandom(seed));
      const held = new Set(validation.map((row) => groups[row]));
      expect(held.size).toBe(Math.floor(count * 0.1));
      expect(training.filter((row) => held.has(groups[row]))).toHaveLength(0);
      expect(training.length + validation.length).toBe(400);
    });
    await fc.assert(property, { seed: 1, numRuns: 20 });
  });

  it("refuses to learn from nothing, and to predict from other columns", async () => {
    await expect(fitAttention(selectTraining(data, []), settings, 1)).rejects.toThrow("no examples");
    const state = await fitAttention(data, settings, 1);
    const features = { rows: 1, columns: 2, values: Float32Array.of(1, 2) };
    expect(() => attentionLearner.predict(state, { features })).toThrow("trained on 3 columns and was given 2");
  });

  it("fails, and returns no weights, when training diverges", async () => {
    await expect(fitAttention(data, { ...settings, learningRate: 1e30 }, 1)).rejects.toThrow("diverged");
  });
});

describe("checkpoints", () => {
  async function epochsRun(...[set, chosen, seed, checkpoints]) {
    let epochs = 0;
    const state = await fitAttention(set, chosen, seed, { checkpoints, onProgress: () => epochs++ });
    return { epochs, state };
  }

  it("end in the weights of an unbroken fit, however often it is stopped in mid-epoch", async () => {
    const unbroken = await epochsRun(data, settings, 1);
    const checkpoints = memoryCheckpoints();
    let [state, stops] = [undefined, 0];
    while (!state) {
      // Aborting from the event loop also shows that training lets the loop turn.
      const controller = new AbortController();
      const abortAfter = (turns) => (turns ? setImmediate(abortAfter, turns - 1) : controller.abort("stopped"));
      abortAfter(4);
      state = await fitAttention(data, settings, 1, { checkpoints, signal: controller.signal }).catch((reason) => {
        expect(reason).toBe("stopped");
        expect(++stops).toBeLessThan(100);
      });
    }
    expect(stops).toBeGreaterThan(unbroken.epochs);
    expect(state).toEqual(unbroken.state);
  });

  it("lose only the current epoch when the process dies without warning", async () => {
    const unbroken = await epochsRun(data, settings, 1);
    const checkpoints = memoryCheckpoints();
    const onProgress = ({ epoch }) => {
      if (epoch === 3) throw new Error("killed");
    };
    await expect(fitAttention(data, settings, 1, { checkpoints, onProgress })).rejects.toThrow("killed");
    expect(await epochsRun(data, settings, 1, checkpoints)).toEqual({ ...unbroken, epochs: unbroken.epochs - 3 });
  });

  it("do not repeat a finished fit, unless its checkpoint is damaged", async () => {
    const checkpoints = memoryCheckpoints();
    const first = await epochsRun(data, settings, 1, checkpoints);
    expect(await epochsRun(data, settings, 1, checkpoints)).toEqual({ ...first, epochs: 0 });
    for (const [name, bytes] of checkpoints.saved) checkpoints.saved.set(name, bytes.subarray(0, -9));
    expect(await epochsRun(data, settings, 1, checkpoints)).toEqual(first);
  });

  it("are not shared between different data, settings or seeds", async () => {
    const checkpoints = memoryCheckpoints();
    const brief = { ...settings, maxEpochs: 1 };
    const instances = { ...data.bags.instances, values: data.bags.instances.values.with(0, 9) };
    const fits = [
      [data, brief, 1],
      [data, brief, 2],
      [data, { ...brief, weightDecay: 0 }, 1],
      [{ ...data, labels: data.labels.with(0, 1 - data.labels[0]) }, brief, 1],
      [{ ...data, weights: new Float32Array(400).fill(2) }, brief, 1],
      [{ ...data, bags: { ...data.bags, instances } }, brief, 1],
    ];
    for (const fit of fits) await epochsRun(...fit, checkpoints);
    expect(checkpoints.saved.size).toBe(fits.length);
  });
});

describe.skipIf(!hasDatasets)("Musk1", () => {
  it("is classified with an accuracy of 0.85 under ten-fold cross-validation", async () => {
    const musk = readMusk(dataset("musk1.arff"));
    expect([musk.labels.length, musk.bags.instances.rows, musk.bags.instances.columns]).toEqual([92, 476, 166]);
    expect(await crossValidatedAccuracy(musk, 1)).toBeGreaterThanOrEqual(0.85);
  });
});
