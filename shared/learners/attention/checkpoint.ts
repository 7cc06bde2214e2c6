import { createHash } from "node:crypto";
import { deserialize, serialize } from "node:v8";
import type { TrainingSet } from "../learner.ts";
import { attentionModel, bagsOf } from "./model.ts";
import type { Optimiser } from "./optimiser.ts";

export type Checkpoints = {
  load(name: string): Promise<Uint8Array | undefined>;
  save(name: string, bytes: Uint8Array): Promise<void>;
};

/** Mean log losses. There is no validation loss when nothing was held out. */
export type EpochLoss = { epoch: number; training: number; validation: number | null };

/** All that a fit needs to carry on. It holds no example. */
export type Progress = {
  optimiser: Optimiser;
  curve: EpochLoss[];
  /** How many examples of the current epoch are done, and the sum of their weighted losses. */
  position: number;
  lossSoFar: number;
  best: { epoch: number; loss: number; weights: Float32Array };
};

/** Only a fit with the same data, settings and seed can find the checkpoint. */
export function checkpointName(data: TrainingSet, settings: object, seed: number): string {
  const { offsets, instances } = bagsOf(data);
  const arrays = [data.features.values, offsets, instances.values, data.labels, data.weights, data.groups];
  const recipe = [attentionModel.version, Object.entries(settings).sort(), seed, arrays.map((array) => array?.length)];
  const hash = createHash("sha256").update(JSON.stringify(recipe));
  for (const array of arrays) if (array) hash.update(array);
  return `${attentionModel.name}-${hash.digest("hex").slice(0, 32)}`;
}

export function toCheckpoint(progress: Progress): Uint8Array {
  return serialize(progress);
}

/** A damaged checkpoint counts as none: starting again ends in the same weights, and failing would fail every retry. */
export function fromCheckpoint(bytes: Uint8Array | undefined): Progress | undefined {
  try {
    // Deserialised arrays are views of their source, and training writes to them.
    return bytes && deserialize(Buffer.from(bytes));
  } catch {
    return undefined;
  }
}
