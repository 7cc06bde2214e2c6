/** The trained network and its forward pass. Scoring imports this file, so nothing here may lead to TensorFlow. */
import { sigmoid } from "../../stats/log-odds.ts";
import type { Examples, Matrix } from "../learner.ts";
import { areNumbers, type Encoding, encode, isEncoding } from "./encoding.ts";
import { LAYER_NAMES, shapesOf } from "./weights.ts";

/** Each is a matrix with a row for every input and a column for every output. */
export type Layers<T> = {
  /** An instance to its embedding. */
  embed: T;
  /** An embedding to the two halves of gated attention, and their product to a score. */
  content: T;
  gate: T;
  score: T;
  /** The flat features and the pooled embedding, both to the hidden layer. */
  flat: T;
  pooled: T;
  /** The hidden layer to the log-odds, and a direct path from the flat features that carries the bias. */
  output: T;
  direct: T;
};

export type AttentionState = {
  encodings: { features: Encoding; instances: Encoding };
  layers: Layers<number[][]>;
};

/** Examples as the network takes them. */
export type Inputs = { features: Matrix; instances: Matrix; offsets: Int32Array };

/** Examples without bags count as having empty ones. */
export function bagsOf({ features, bags }: Examples): NonNullable<Examples["bags"]> {
  const instances = { rows: 0, columns: 0, values: new Float32Array() };
  return bags ?? { offsets: new Int32Array(features.rows + 1), instances };
}

export function inputsOf(encodings: AttentionState["encodings"], examples: Examples): Inputs {
  const { offsets, instances } = bagsOf(examples);
  return {
    features: encode(encodings.features, examples.features),
    instances: encode(encodings.instances, instances),
    offsets,
  };
}

export function rowsOf({ columns, values }: Matrix, from: number, to = from + 1): Float32Array {
  return values.subarray(from * columns, to * columns);
}

function addProduct(sums: Float64Array, input: Float32Array | Float64Array, layer: number[][]): Float64Array {
  for (let from = 0; from < input.length; from++) {
    const value = input[from]!;
    if (value === 0) continue;
    const weights = layer[from]!;
    for (let to = 0; to < sums.length; to++) sums[to]! += value * weights[to]!;
  }
  return sums;
}

function rectify(values: Float64Array): Float64Array {
  for (let at = 0; at < values.length; at++) if (values[at]! < 0) values[at] = 0;
  return values;
}

/** An instance's embedding, and its score: the logarithm of its claim on attention. */
export type Embedded = { embedding: Float64Array; score: number };

/** The forward pass in its three steps, so that a caller can change a bag between them. */
export type Steps = {
  embed(inputs: Inputs, example: number): Embedded[];
  pool(bag: Embedded[]): Float64Array;
  logOdds(flat: Float32Array, pooled: Float64Array): number;
};

export function stepsOf({ layers }: AttentionState): Steps {
  const [content, gate] = [new Float64Array(layers.score.length), new Float64Array(layers.score.length)];
  const hidden = new Float64Array(layers.output.length);
  const logit = new Float64Array(1);
  const units = layers.pooled.length;

  function embed({ instances, offsets }: Inputs, example: number): Embedded[] {
    const bag: Embedded[] = [];
    for (let row = offsets[example]!; row < offsets[example + 1]!; row++) {
      const embedding = rectify(addProduct(new Float64Array(units), rowsOf(instances, row), layers.embed));
      addProduct(content.fill(0), embedding, layers.content);
      addProduct(gate.fill(0), embedding, layers.gate);
      let score = 0;
      for (let unit = 0; unit < gate.length; unit++) {
        score += Math.tanh(content[unit]!) * sigmoid(gate[unit]!) * layers.score[unit]![0]!;
      }
      bag.push({ embedding, score });
    }
    return bag;
  }

  /** Every bag also holds a blank, with a score of 0 and no content, which takes all of an empty bag's attention. */
  function pool(bag: Embedded[]): Float64Array {
    const highest = bag.reduce((most, { score }) => Math.max(most, score), 0);
    const pooled = new Float64Array(units);
    let total = Math.exp(-highest);
    for (const { embedding, score } of bag) {
      const claim = Math.exp(score - highest);
      total += claim;
      for (let unit = 0; unit < units; unit++) pooled[unit]! += claim * embedding[unit]!;
    }
    for (let unit = 0; unit < units; unit++) pooled[unit]! /= total;
    return pooled;
  }

  function logOdds(flat: Float32Array, pooled: Float64Array): number {
    rectify(addProduct(addProduct(hidden.fill(0), flat, layers.flat), pooled, layers.pooled));
    return addProduct(addProduct(logit.fill(0), flat, layers.direct), hidden, layers.output)[0]!;
  }

  return { embed, pool, logOdds };
}

function predict(state: AttentionState, examples: Examples): Float64Array {
  const inputs = inputsOf(state.encodings, examples);
  const { embed, pool, logOdds } = stepsOf(state);
  return Float64Array.from({ length: inputs.features.rows }, (_, example) =>
    sigmoid(logOdds(rowsOf(inputs.features, example), pool(embed(inputs, example)))),
  );
}

/** Whether parsed JSON is a whole network for features and instances of these widths. */
export function isAttentionState({ encodings, layers }: AttentionState, features: number, instances: number): boolean {
  if (!isEncoding(encodings?.features, features) || !isEncoding(encodings.instances, instances)) return false;
  const shapes = shapesOf(encodings, {
    embeddingUnits: layers?.pooled?.length,
    attentionUnits: layers?.score?.length,
    hiddenUnits: layers?.output?.length,
  });
  return LAYER_NAMES.every((name) => {
    const [layer, [inputs, outputs]] = [layers?.[name], shapes[name]];
    return Array.isArray(layer) && layer.length === inputs && layer.every((row) => areNumbers(row, outputs));
  });
}

/** The half of the learner that a saved model needs. */
export const attentionModel = { name: "attention", version: 1, predict };
