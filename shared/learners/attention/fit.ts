import { setImmediate } from "node:timers/promises";
import { createRandom, type Random, shuffled } from "../../stats/random.ts";
import type { Learner, TrainingSet } from "../learner.ts";
import { tensorFlow } from "./backend.ts";
import { batchOf } from "./batch.ts";
import {
  type Checkpoints,
  checkpointName,
  type EpochLoss,
  fromCheckpoint,
  type Progress,
  toCheckpoint,
} from "./checkpoint.ts";
import { fitEncoding } from "./encoding.ts";
import { type Graph, graphOf } from "./graph.ts";
import { type AttentionState, attentionModel, bagsOf, type Inputs, inputsOf } from "./model.ts";
import { type StepSettings, startOptimiser, takeStep } from "./optimiser.ts";
import { initialWeights, savedLayers, shapesOf, type Units } from "./weights.ts";

export type AttentionSettings = Units &
  StepSettings & {
    batchSize: number;
    maxEpochs: number;
    /** The share of groups held out to decide when to stop. With none, every epoch runs. */
    validationShare: number;
    /** Training stops after this many epochs without a lower validation loss. */
    patience: number;
  };

export type FitControls = {
  /** Saved to after every epoch and on abort, and resumed from. */
  checkpoints?: Checkpoints;
  signal?: AbortSignal;
  onProgress?: (loss: EpochLoss) => void;
};

type Fit = { data: TrainingSet; inputs: Inputs; graph: Graph; settings: AttentionSettings };

/** With fewer groups than this, the validation loss is too noisy to stop on. */
const MIN_VALIDATION_GROUPS = 20;

export function splitByGroup(
  { labels, groups }: TrainingSet,
  share: number,
  random: Random,
): { training: Int32Array; validation: Int32Array } {
  const rows = Int32Array.from(labels.keys());
  const groupOf = groups ?? rows;
  const distinct = shuffled(new Set(groupOf), random);
  const count = Math.floor(share * distinct.length);
  const held = new Set(distinct.slice(0, count < MIN_VALIDATION_GROUPS ? 0 : count));
  return {
    training: rows.filter((row) => !held.has(groupOf[row]!)),
    validation: rows.filter((row) => held.has(groupOf[row]!)),
  };
}

function totalWeight({ weights }: TrainingSet, rows: Int32Array): number {
  return weights ? rows.reduce((sum, row) => sum + weights[row]!, 0) : rows.length;
}

function totalLoss({ labels, weights }: TrainingSet, rows: Int32Array, logits: Float32Array): number {
  const loss = logits.reduce((sum, logit, at) => {
    const row = rows[at]!;
    const softplus = Math.max(logit, 0) + Math.log1p(Math.exp(-Math.abs(logit)));
    return sum + (weights?.[row] ?? 1) * (softplus - labels[row]! * logit);
  }, 0);
  if (!Number.isFinite(loss)) throw new Error("The network's training diverged: its loss is no longer a number.");
  return loss;
}

async function trainOnBatch(fit: Fit, progress: Progress, rows: Int32Array, meanWeight: number): Promise<void> {
  const { data, inputs, graph, settings } = fit;
  const { gradient, logits } = await graph.gradient(progress.optimiser.weights, batchOf(inputs, rows), {
    labels: Float32Array.from(rows, (row) => data.labels[row]!),
    shares: Float32Array.from(rows, (row) => (data.weights?.[row] ?? 1) / (meanWeight * settings.batchSize)),
  });
  takeStep(progress.optimiser, gradient, settings);
  progress.lossSoFar += totalLoss(data, rows, logits);
  progress.position += rows.length;
}

async function meanLoss(fit: Fit, weights: Float32Array, rows: Int32Array): Promise<number | null> {
  const { data, inputs, graph, settings } = fit;
  const weight = totalWeight(data, rows);
  if (weight === 0) return null;
  let loss = 0;
  for (let start = 0; start < rows.length; start += settings.batchSize) {
    const part = rows.subarray(start, start + settings.batchSize);
    loss += totalLoss(data, part, await graph.logits(weights, batchOf(inputs, part)));
    await setImmediate();
  }
  return loss / weight;
}

function endEpoch(progress: Progress, loss: EpochLoss): void {
  if (loss.validation === null || loss.validation < progress.best.loss) {
    const weights = progress.optimiser.averaged.slice();
    progress.best = { epoch: loss.epoch, loss: loss.validation ?? Infinity, weights };
  }
  progress.curve.push(loss);
  progress.position = 0;
  progress.lossSoFar = 0;
}

/** Trains on the selected backend. On abort it saves a checkpoint and throws the signal's reason. */
export async function fitAttention(
  data: TrainingSet,
  settings: AttentionSettings,
  seed: number,
  { checkpoints, signal, onProgress }: FitControls = {},
): Promise<AttentionState> {
  const random = createRandom(seed);
  const { training, validation } = splitByGroup(data, settings.validationShare, random);
  const weight = totalWeight(data, training);
  if (!(weight > 0)) throw new Error("The network has no examples to learn from.");

  const encodings = { features: fitEncoding(data.features), instances: fitEncoding(bagsOf(data).instances) };
  await setImmediate();
  const inputs = inputsOf(encodings, data);
  const shapes = shapesOf(encodings, settings);
  const fit = { data, inputs, settings, graph: graphOf(await tensorFlow(), shapes) };

  const name = checkpoints ? checkpointName(data, settings, seed) : "";
  const weights = initialWeights(shapes, random);
  const progress = fromCheckpoint(await checkpoints?.load(name)) ?? {
    optimiser: startOptimiser(weights),
    curve: [],
    position: 0,
    lossSoFar: 0,
    best: { epoch: 0, loss: Infinity, weights },
  };
  const save = () => checkpoints?.save(name, toCheckpoint(progress));

  while (progress.curve.length < Math.min(settings.maxEpochs, progress.best.epoch + settings.patience)) {
    const epoch = progress.curve.length + 1;
    // Each epoch has its own stream, so that a checkpoint need not hold a generator's state.
    const order = Int32Array.from(shuffled(training, createRandom(seed * settings.maxEpochs + epoch)));
    while (progress.position < order.length) {
      // WASM and native steps are synchronous, and would keep signal handlers and timers waiting.
      await setImmediate();
      if (signal?.aborted) {
        await save();
        signal.throwIfAborted();
      }
      const rows = order.subarray(progress.position, progress.position + settings.batchSize);
      await trainOnBatch(fit, progress, rows, weight / training.length);
    }
    const heldOut = await meanLoss(fit, progress.optimiser.averaged, validation);
    const loss = { epoch, training: progress.lossSoFar / weight, validation: heldOut };
    endEpoch(progress, loss);
    await save();
    onProgress?.(loss);
  }
  return { encodings, layers: savedLayers(progress.best.weights, shapes) };
}

/** Gated attention over the bag (Ilse, Tomczak and Welling, 2018), joined with the example's flat features. */
export const attentionLearner: Learner<AttentionSettings, AttentionState> = {
  ...attentionModel,
  defaults: {
    embeddingUnits: 64,
    attentionUnits: 32,
    hiddenUnits: 32,
    learningRate: 0.003,
    weightDecay: 0.1,
    batchSize: 16,
    maxEpochs: 40,
    validationShare: 0.1,
    patience: 5,
  },
  fit: fitAttention,
};
