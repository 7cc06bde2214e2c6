/**
 * The network as tensor operations. Its gradient is written out because automatic differentiation does not serve here:
 * tfjs-core's Node build registers no gradients, and WASM lacks the kernel that the gradient of `gather` needs.
 */
import type { Tensor } from "@tensorflow/tfjs-core";
import type { TensorFlow } from "./backend.ts";
import type { Batch } from "./batch.ts";
import type { Layers } from "./model.ts";
import { LAYER_NAMES, mapLayers, type Shapes, sliceLayers } from "./weights.ts";

type Activations = Record<
  "features" | "instances" | "embedding" | "content" | "gate" | "gated" | "attention" | "pooled" | "hidden" | "logits",
  Tensor
>;

function forward(tf: TensorFlow, layers: Layers<Tensor>, batch: Batch): Activations {
  const { size, width } = batch;
  const features = tf.tensor(batch.features, [size, layers.flat.shape[0]!]);
  const instances = tf.tensor(batch.instances, [batch.ownerOf.length, layers.embed.shape[0]!]);
  const slots = tf.tensor1d(batch.slots, "int32");

  const embedding = tf.relu(tf.matMul(instances, layers.embed));
  // tanh(x) = 2 sigmoid(2x) - 1, and only the sigmoid is vectorised on WASM.
  const content = tf.sub(tf.mul(tf.sigmoid(tf.matMul(embedding, tf.mul(layers.content, 2))), 2), 1);
  const gate = tf.sigmoid(tf.matMul(embedding, layers.gate));
  const gated = tf.mul(content, gate);
  const scores = tf.reshape(tf.gather(tf.matMul(gated, layers.score), slots), [size, width]);
  const grid = tf.softmax(tf.add(scores, tf.tensor(batch.mask, [size, width])));
  const attention = tf.gather(tf.reshape(grid, [-1, 1]), tf.tensor1d(batch.slotOf, "int32"));
  const pooled = tf.sum(tf.reshape(tf.gather(tf.mul(embedding, attention), slots), [size, width, -1]), 1);

  const hidden = tf.relu(tf.add(tf.matMul(features, layers.flat), tf.matMul(pooled, layers.pooled)));
  const logits = tf.add(tf.matMul(hidden, layers.output), tf.matMul(features, layers.direct));
  return { features, instances, embedding, content, gate, gated, attention, pooled, hidden, logits };
}

/** `dName` is the gradient of the loss with respect to `name`. */
function backward(
  tf: TensorFlow,
  layers: Layers<Tensor>,
  batch: Batch,
  pass: Activations,
  dLogits: Tensor,
): Layers<Tensor> {
  const { features, instances, embedding, content, gate, gated, attention, pooled, hidden } = pass;
  // WASM's matMul leaves its fast path when it is asked to transpose an operand itself.
  const toInput = (dOutput: Tensor, layer: Tensor) => tf.matMul(dOutput, tf.transpose(layer));
  const toLayer = (input: Tensor, dOutput: Tensor) => tf.transpose(tf.matMul(tf.transpose(dOutput), input));
  const owners = tf.tensor1d(batch.ownerOf, "int32");

  const dHidden = tf.mul(toInput(dLogits, layers.output), tf.step(hidden));
  const dPooled = tf.mul(tf.gather(toInput(dHidden, layers.pooled), owners), attention);
  const dScores = tf.sum(tf.mul(dPooled, tf.sub(embedding, tf.gather(pooled, owners))), 1, true);
  const dGated = toInput(dScores, layers.score);
  const dContent = tf.mul(dGated, tf.sub(gate, tf.mul(gated, content)));
  const dGate = tf.mul(dGated, tf.sub(gated, tf.mul(gated, gate)));
  const viaAttention = tf.add(toInput(dContent, layers.content), toInput(dGate, layers.gate));
  const dEmbedding = tf.mul(tf.add(dPooled, viaAttention), tf.step(embedding));
  return {
    embed: toLayer(instances, dEmbedding),
    content: toLayer(embedding, dContent),
    gate: toLayer(embedding, dGate),
    score: toLayer(gated, dScores),
    flat: toLayer(features, dHidden),
    pooled: toLayer(pooled, dHidden),
    output: toLayer(hidden, dLogits),
    direct: toLayer(features, dLogits),
  };
}

export type Graph = {
  logits(weights: Float32Array, batch: Batch): Promise<Float32Array>;
  /** The gradient, laid out like the weights, of the sum of each example's log loss times its share. */
  gradient(
    weights: Float32Array,
    batch: Batch,
    targets: { labels: Float32Array; shares: Float32Array },
  ): Promise<{ gradient: Float32Array; logits: Float32Array }>;
};

export function graphOf(tf: TensorFlow, shapes: Shapes): Graph {
  /** One download a step, since each makes a GPU wait. */
  async function run(weights: Float32Array, compute: (layers: Layers<Tensor>) => Tensor[]): Promise<Float32Array> {
    const result = tf.tidy(() => {
      const layers = mapLayers(sliceLayers(weights, shapes), (values, name) => tf.tensor(values, shapes[name]));
      return tf.concat(compute(layers).map((tensor) => tf.reshape(tensor, [-1])));
    });
    try {
      return await result.data<"float32">();
    } finally {
      result.dispose();
    }
  }

  return {
    logits: (weights, batch) => run(weights, (layers) => [forward(tf, layers, batch).logits]),
    async gradient(weights, batch, { labels, shares }) {
      const values = await run(weights, (layers) => {
        const pass = forward(tf, layers, batch);
        const errors = tf.sub(tf.sigmoid(pass.logits), tf.tensor(labels, [batch.size, 1]));
        const gradients = backward(tf, layers, batch, pass, tf.mul(errors, tf.tensor(shares, [batch.size, 1])));
        return [...LAYER_NAMES.map((name) => gradients[name]), pass.logits];
      });
      return { gradient: values.subarray(0, weights.length), logits: values.subarray(weights.length) };
    },
  };
}
