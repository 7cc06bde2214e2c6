/**
 * Adam with decoupled weight decay. It runs outside TensorFlow.js, whose own Adam has no decay and recomputes its bias
 * correction with different rounding when it is restored, so that a resumed fit would drift from an unbroken one.
 */
export type Optimiser = {
  steps: number;
  weights: Float32Array;
  /** A moving average of the weights, which is steadier than any one step's. It is what gets validated and kept. */
  averaged: Float32Array;
  momentum: Float32Array;
  variance: Float32Array;
};

export type StepSettings = { learningRate: number; weightDecay: number };

const MOMENTUM_DECAY = 0.9;
const VARIANCE_DECAY = 0.999;
const EPSILON = 1e-8;

/** The average reaches back over about this share of the steps so far. */
const AVERAGED_SHARE = 0.2;

export function startOptimiser(weights: Float32Array): Optimiser {
  const zeros = () => new Float32Array(weights.length);
  return { steps: 0, weights, averaged: weights.slice(), momentum: zeros(), variance: zeros() };
}

export function takeStep(optimiser: Optimiser, gradient: Float32Array, settings: StepSettings): void {
  const { weights, averaged, momentum, variance } = optimiser;
  const steps = ++optimiser.steps;
  const rate = (settings.learningRate * Math.sqrt(1 - VARIANCE_DECAY ** steps)) / (1 - MOMENTUM_DECAY ** steps);
  const kept = 1 - settings.learningRate * settings.weightDecay;
  const pull = 1 / (1 + AVERAGED_SHARE * steps);
  for (let at = 0; at < weights.length; at++) {
    const slope = gradient[at]!;
    momentum[at] = MOMENTUM_DECAY * momentum[at]! + (1 - MOMENTUM_DECAY) * slope;
    variance[at] = VARIANCE_DECAY * variance[at]! + (1 - VARIANCE_DECAY) * slope * slope;
    weights[at] = kept * weights[at]! - (rate * momentum[at]!) / (Math.sqrt(variance[at]!) + EPSILON);
    averaged[at]! += pull * (weights[at]! - averaged[at]!);
  }
}
