export function sigmoid(logOdds: number): number {
  return 1 / (1 + Math.exp(-logOdds));
}

/** Finite even for 0 and 1. */
export function logit(probability: number): number {
  const bounded = Math.min(Math.max(probability, 1e-12), 1 - 1e-12);
  return Math.log(bounded / (1 - bounded));
}
