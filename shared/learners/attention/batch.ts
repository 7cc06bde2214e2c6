import { type Inputs, rowsOf } from "./model.ts";

/**
 * The instances of a batch lie end to end, followed by one blank row of zeros, so the dense layers never compute on
 * padding. Only attention sees the bags as a grid, with a row for each example and `width` slots.
 */
export type Batch = {
  size: number;
  width: number;
  features: Float32Array;
  instances: Float32Array;
  /** The instance in each slot. A bag's first slot and its padding hold the blank. */
  slots: Int32Array;
  /** Added to each slot's score: 0, or so low for padding that it gets no attention. */
  mask: Float32Array;
  /** Each instance's slot, and its example. */
  slotOf: Int32Array;
  ownerOf: Int32Array;
};

const MASKED = -1e9;

export function batchOf(inputs: Inputs, examples: Int32Array): Batch {
  const { offsets } = inputs;
  const lengths = examples.map((example) => offsets[example + 1]! - offsets[example]!);
  const blank = lengths.reduce((sum, length) => sum + length, 0);
  const size = examples.length;
  const width = lengths.reduce((longest, length) => Math.max(longest, length), 0) + 1;
  const batch = {
    size,
    width,
    features: new Float32Array(size * inputs.features.columns),
    instances: new Float32Array((blank + 1) * inputs.instances.columns),
    slots: new Int32Array(size * width).fill(blank),
    mask: new Float32Array(size * width).fill(MASKED),
    slotOf: new Int32Array(blank + 1),
    ownerOf: new Int32Array(blank + 1),
  };
  let instance = 0;
  for (const [owner, example] of examples.entries()) {
    const bag = rowsOf(inputs.instances, offsets[example]!, offsets[example + 1]!);
    batch.features.set(rowsOf(inputs.features, example), owner * inputs.features.columns);
    batch.instances.set(bag, instance * inputs.instances.columns);
    const [first, last] = [owner * width, owner * width + lengths[owner]!];
    batch.mask.fill(0, first, last + 1);
    for (let slot = first + 1; slot <= last; slot++, instance++) {
      batch.slots[slot] = instance;
      batch.slotOf[instance] = slot;
      batch.ownerOf[instance] = owner;
    }
  }
  return batch;
}
