/** Two curves that inner loops evaluate billions of times. Tables give both to 1e-7, and faster than Math.exp. */
import { sigmoid } from "../../stats/log-odds.ts";

const STEPS = 128;
/** Beyond this, either curve is within 1e-7 of its limit. */
const REACH = 17;

/** From here on, `decay` is 0. */
export const FULL_DECAY = REACH;

const DECAYS = Float64Array.from({ length: REACH * STEPS + 1 }, (_, step) =>
  step < REACH * STEPS ? Math.exp(-step / STEPS) : 0,
);
const SIGMOIDS = Float64Array.from({ length: 2 * REACH * STEPS + 1 }, (_, step) => sigmoid(step / STEPS - REACH));

/** exp(-x), for x of 0 or more. Both curves bound x by sums of absolute values, as a branch would be guessed wrong. */
export function decay(x: number): number {
  const bounded = REACH - (REACH - x + Math.abs(REACH - x)) / 2;
  const step = (bounded * STEPS) | 0;
  const rest = bounded - step * (1 / STEPS);
  return DECAYS[step]! * (1 - rest * (1 - 0.5 * rest));
}

export function quickSigmoid(x: number): number {
  const position = (Math.abs(x + REACH) - Math.abs(x - REACH)) * (STEPS / 2) + REACH * STEPS;
  const step = position | 0;
  const rest = (position - step) * (1 / STEPS);
  const value = SIGMOIDS[step]!;
  return value + value * (1 - value) * rest * (1 + (0.5 - value) * rest);
}
