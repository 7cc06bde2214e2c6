/** Exact t-SNE into three dimensions. Time and memory grow with the square of the rows, so pass it a sample. */
import { type Random, randomNormal } from "../../stats/random.ts";
import { type Points, squaredDistance } from "../points.ts";

export type TsneSettings = { perplexity: number; learningRate: number; iterations: number };

const DIMENSIONS = 3;
/** The first iterations pull neighbours together harder, so that clusters can pass through each other. */
const EARLY = { iterations: 250, exaggeration: 12, momentum: 0.5 };
const LATE_MOMENTUM = 0.8;
/** In three dimensions the kernel is Student's t with two degrees of freedom, which these constants come from. */
const FREEDOM = DIMENSIONS - 1;
const GRADIENT_SCALE = (2 * (FREEDOM + 1)) / FREEDOM;

export function tsne(points: Points, { perplexity, learningRate, iterations }: TsneSettings, random: Random): Points {
  const affinities = jointAffinities(points, Math.min(perplexity, (points.rows - 1) / 3));
  const places = Float64Array.from({ length: points.rows * DIMENSIONS }, () => 1e-4 * randomNormal(random));
  const [pull, push, velocity, gains] = [0, 0, 0, 1].map((start) => new Float64Array(places.length).fill(start)) as [
    Float64Array,
    Float64Array,
    Float64Array,
    Float64Array,
  ];
  for (let iteration = 0; iteration < iterations; iteration++) {
    const { exaggeration, momentum } =
      iteration < EARLY.iterations ? EARLY : { exaggeration: 1, momentum: LATE_MOMENTUM };
    const total = sumForces(places, affinities, pull.fill(0), push.fill(0));
    for (let at = 0; at < places.length; at++) {
      const gradient = GRADIENT_SCALE * (exaggeration * pull[at]! - push[at]! / total);
      gains[at] = gradient * velocity[at]! < 0 ? gains[at]! + 0.2 : Math.max(0.01, gains[at]! * 0.8);
      velocity[at] = momentum * velocity[at]! - learningRate * gains[at]! * gradient;
      places[at]! += velocity[at]!;
    }
  }
  return { rows: points.rows, columns: DIMENSIONS, values: places };
}

/** Adds up each point's attraction and repulsion, and returns the sum that the repulsion is to be divided by. */
function sumForces(places: Float64Array, affinities: Float32Array, pull: Float64Array, push: Float64Array): number {
  let total = 0;
  for (let a = 0, pair = 0; a < places.length; a += DIMENSIONS) {
    const x = places[a]!;
    const y = places[a + 1]!;
    const z = places[a + 2]!;
    for (let b = 0; b < a; b += DIMENSIONS) {
      const dx = x - places[b]!;
      const dy = y - places[b + 1]!;
      const dz = z - places[b + 2]!;
      const closeness = FREEDOM / (FREEDOM + dx * dx + dy * dy + dz * dz);
      const kernel = closeness * Math.sqrt(closeness);
      total += 2 * kernel;
      addForce(push, a, b, kernel * closeness, dx, dy, dz);
      const affinity = affinities[pair++]!;
      if (affinity > 0) addForce(pull, a, b, affinity * closeness, dx, dy, dz);
    }
  }
  return total;
}

function addForce(forces: Float64Array, a: number, b: number, size: number, dx: number, dy: number, dz: number): void {
  forces[a]! += size * dx;
  forces[a + 1]! += size * dy;
  forces[a + 2]! += size * dz;
  forces[b]! -= size * dx;
  forces[b + 1]! -= size * dy;
  forces[b + 2]! -= size * dz;
}

/** One value for each pair, by row and then by earlier row. */
function jointAffinities({ rows, columns, values }: Points, perplexity: number): Float32Array {
  const joint = new Float32Array((rows * (rows - 1)) / 2);
  const distances = new Float64Array(rows);
  for (let row = 0; row < rows; row++) {
    for (let other = 0; other < rows; other++) distances[other] = squaredDistance(values, row, values, other, columns);
    distances[row] = Number.MAX_VALUE;
    neighbourChances(distances, perplexity).forEach((chance, other) => {
      const [low, high] = other < row ? [other, row] : [row, other];
      if (chance > 1e-9) joint[(high * (high - 1)) / 2 + low]! += chance / (2 * rows);
    });
  }
  return joint;
}

/** Searches for the Gaussian's width at which the neighbours' entropy is the log of the perplexity. */
function neighbourChances(distances: Float64Array, perplexity: number): Float64Array {
  const nearest = distances.reduce((least, distance) => Math.min(least, distance));
  const chances = new Float64Array(distances.length);
  let [low, high, precision, total] = [0, Number.POSITIVE_INFINITY, 1, 0];
  for (let round = 0; round < 50; round++) {
    let spread = 0;
    total = 0;
    for (let other = 0; other < distances.length; other++) {
      const beyond = distances[other]! - nearest;
      chances[other] = Math.exp(-precision * beyond);
      total += chances[other]!;
      spread += beyond * chances[other]!;
    }
    const excess = Math.log(total) + (precision * spread) / total - Math.log(perplexity);
    if (Math.abs(excess) < 1e-5) break;
    if (excess > 0) low = precision;
    else high = precision;
    precision = high === Number.POSITIVE_INFINITY ? precision * 2 : (low + high) / 2;
  }
  return chances.map((chance) => chance / total);
}
