import { type AttentionSettings, attentionLearner, type FitControls, fitAttention } from "../learners/attention/fit.ts";
import type { AttentionState } from "../learners/attention/model.ts";
import type { Challenger } from "./challenger.ts";
import { encodeBags } from "./network-inputs.ts";

/** Chosen on OULAD's 2014B, with 2013 as history. */
export const NETWORK: AttentionSettings = {
  embeddingUnits: 32,
  attentionUnits: 16,
  hiddenUnits: 32,
  learningRate: 0.005,
  weightDecay: 0.1,
  batchSize: 256,
  maxEpochs: 12,
  validationShare: 0.1,
  patience: 3,
};

export function networkChallenger(controls: FitControls = {}): Challenger<AttentionSettings, AttentionState> {
  return {
    learner: {
      ...attentionLearner,
      defaults: NETWORK,
      fit: (data, settings, seed) => fitAttention(data, settings, seed, controls),
    },
    encode: encodeBags,
  };
}
