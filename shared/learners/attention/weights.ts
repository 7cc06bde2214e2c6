/** During training all the weights lie in one array, so that the optimiser and checkpoints need know nothing of layers. */
import { type Random, randomNormal } from "../../stats/random.ts";
import { encodedWidth } from "./encoding.ts";
import type { AttentionState, Layers } from "./model.ts";

export type Units = { embeddingUnits: number; attentionUnits: number; hiddenUnits: number };

export type Shapes = Layers<[inputs: number, outputs: number]>;

export const LAYER_NAMES = ["embed", "content", "gate", "score", "flat", "pooled", "output", "direct"] as const;

export function shapesOf(encodings: AttentionState["encodings"], units: Units): Shapes {
  const [features, instances] = [encodedWidth(encodings.features), encodedWidth(encodings.instances)];
  const { embeddingUnits, attentionUnits, hiddenUnits } = units;
  return {
    embed: [instances, embeddingUnits],
    content: [embeddingUnits, attentionUnits],
    gate: [embeddingUnits, attentionUnits],
    score: [attentionUnits, 1],
    flat: [features, hiddenUnits],
    pooled: [embeddingUnits, hiddenUnits],
    output: [hiddenUnits, 1],
    direct: [features, 1],
  };
}

export function mapLayers<From, To>(layers: Layers<From>, map: (layer: From, name: keyof Shapes) => To): Layers<To> {
  return Object.fromEntries(LAYER_NAMES.map((name) => [name, map(layers[name], name)])) as Layers<To>;
}

export function sliceLayers(weights: Float32Array, shapes: Shapes): Layers<Float32Array> {
  let end = 0;
  return mapLayers(shapes, ([inputs, outputs]) => {
    end += inputs * outputs;
    return weights.subarray(end - inputs * outputs, end);
  });
}

/** Layers with one output start at zero: attention is even, and every probability is a half. */
export function initialWeights(shapes: Shapes, random: Random): Float32Array {
  const values = LAYER_NAMES.map((name) => shapes[name]).flatMap(([inputs, outputs]) =>
    Array.from({ length: inputs * outputs }, () => (outputs === 1 ? 0 : randomNormal(random) / Math.sqrt(inputs))),
  );
  return Float32Array.from(values);
}

export function savedLayers(weights: Float32Array, shapes: Shapes): Layers<number[][]> {
  return mapLayers(sliceLayers(weights, shapes), (values, name) => {
    const [inputs, outputs] = shapes[name];
    return Array.from({ length: inputs }, (_, input) => [...values.subarray(input * outputs, (input + 1) * outputs)]);
  });
}
