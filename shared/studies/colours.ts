const RAMP = ["#b2182b", "#e0603a", "#e69f00", "#b8b040", "#4daf8d", "#56b4e9", "#2a85c2", "#0b4f8a"];

/** For two to eight ordered groups: red for the lowest, blue for the highest. */
export function orderedColours(count: number): string[] {
  return Array.from({ length: count }, (_, at) => RAMP[Math.round((at * (RAMP.length - 1)) / (count - 1))]!);
}
