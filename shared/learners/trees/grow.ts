import { type Random, randomIndex } from "../../stats/random.ts";
import { BINS, type Binned } from "./bins.ts";
import type { Split } from "./predict.ts";

/**
 * A row's gradient and curvature share one double, as whole numbers of STEP: the gradient times SHIFT, plus the
 * curvature. That halves the work of a histogram and makes its subtraction exact.
 */
const STEP = 2 ** -9;
const SHIFT = 2 ** 26;
/** With more rows than this in a tree, at a mean weight of 1, the two halves could run into each other. */
export const MOST_TREE_ROWS = 100_000;

export function pack(gradient: number, curvature: number): number {
  return Math.floor(gradient / STEP + 0.5) * SHIFT + Math.ceil(curvature / STEP);
}

/** The rows that one tree sees, with their packed gradients. */
export type Sample = { size: number; rows: Int32Array; gradients: Float64Array };

export type GrowthSettings = {
  depth: number;
  /** Ridge on leaf values, in units of curvature. */
  penalty: number;
  /** Split points drawn at random for each column and level. Few make the ensemble smoother. */
  cutsTried: number;
};

type Cut = { slot: number; bin: number; missingGoesHigh: boolean; highIsSmaller: boolean };

/** Grows one tree after another over the same buffers. */
export class TreeGrower {
  /** The leaf that each row of the data reached in the latest tree. */
  readonly leafOf: Uint8Array;
  private readonly leafWords: Int32Array;
  /** By leaf, then chosen column, then bin. */
  private readonly histograms: Float64Array;
  private readonly side: Sample;
  private readonly data: Binned;
  private readonly settings: GrowthSettings;

  constructor(data: Binned, rows: number, settings: GrowthSettings) {
    this.data = data;
    this.settings = settings;
    this.leafWords = new Int32Array(Math.ceil(rows / 4));
    this.leafOf = new Uint8Array(this.leafWords.buffer);
    this.histograms = new Float64Array(2 ** settings.depth * data.columns * BINS);
    this.side = { size: 0, rows: new Int32Array(rows + 1), gradients: new Float64Array(rows + 1) };
  }

  /** `steps` are the Newton step of each leaf. */
  grow(sample: Sample, columns: Int32Array, random: Random): { splits: Split[]; steps: number[]; covers: number[] } {
    const splits: Split[] = [];
    this.leafWords.fill(0);
    this.histograms.fill(0, 0, columns.length * BINS);
    this.accumulate(sample, columns, 0);
    for (let level = 0; level < this.settings.depth; level++) {
      const cut = this.bestCut(columns, 1 << level, random);
      if (!cut) break;
      const column = columns[cut.slot]!;
      splits.push({ column, threshold: this.data.edges[column]![cut.bin]!, missingGoesHigh: cut.missingGoesHigh });
      this.route(column, cut, level);
      if (level + 1 < this.settings.depth) this.divide(sample, columns, level, cut.highIsSmaller);
    }
    return { splits, ...this.leaves(sample, 1 << splits.length) };
  }

  private accumulate({ size, rows, gradients }: Sample, columns: Int32Array, extraBit: number): void {
    const { histograms, leafOf } = this;
    const { byRow, columns: width } = this.data;
    const slots = columns.length;
    for (let index = 0; index < size; index++) {
      const row = rows[index]!;
      const gradient = gradients[index]!;
      const start = (row * width) | 0;
      let histogram = ((leafOf[row]! | extraBit) * slots * BINS) | 0;
      for (let slot = 0; slot < slots; slot++, histogram = (histogram + BINS) | 0) {
        histograms[(histogram + byRow[(start + columns[slot]!) | 0]!) | 0]! += gradient;
      }
    }
  }

  /** Sets this level's bit for four rows at once: adding to a bin carries into its byte's top bit if it is above the cut. */
  private route(column: number, cut: Cut, level: number): void {
    const { leafWords } = this;
    const words = this.data.byColumn[column]!;
    const ONES = 0x01010101;
    const aboveCut = Math.imul(127 - cut.bin, ONES);
    const missing = cut.missingGoesHigh ? -1 : 0;
    for (let index = 0; index < words.length; index++) {
      const word = words[index]!;
      leafWords[index]! |= ((((word + aboveCut) | (~(word + 127 * ONES) & missing)) >>> 7) & ONES) << level;
    }
  }

  /** Counts the smaller side of the split, and gets the larger by subtraction. */
  private divide(sample: Sample, columns: Int32Array, level: number, highIsSmaller: boolean): void {
    const { side, leafOf, histograms } = this;
    const flip = highIsSmaller ? 0 : 1;
    let size = 0;
    for (let index = 0; index < sample.size; index++) {
      const row = sample.rows[index]!;
      side.rows[size] = row;
      side.gradients[size] = sample.gradients[index]!;
      size += (leafOf[row]! >> level) ^ flip;
    }
    side.size = size;
    const half = (columns.length * BINS) << level;
    histograms.fill(0, half, 2 * half);
    this.accumulate(side, columns, 1 << level);
    for (let cell = 0; cell < half; cell++) {
      const smaller = histograms[half + cell]!;
      const larger = histograms[cell]! - smaller;
      histograms[cell] = highIsSmaller ? larger : smaller;
      histograms[half + cell] = highIsSmaller ? smaller : larger;
    }
  }

  private bestCut(columns: Int32Array, leaves: number, random: Random): Cut | null {
    const { histograms, data } = this;
    const { penalty, cutsTried } = this.settings;
    const stride = columns.length * BINS;
    const totals = new Float64Array(leaves);
    let [toBeat, allCurvature] = [0, 0];
    for (let leaf = 0; leaf < leaves; leaf++) {
      for (let bin = 0; bin < BINS; bin++) totals[leaf]! += histograms[leaf * stride + bin]!;
      toBeat += merit(totals[leaf]!, penalty);
      allCurvature += curvatureOf(totals[leaf]!);
    }
    let best: Cut | null = null;
    for (let tried = 0; tried < columns.length * cutsTried; tried++) {
      const slot = tried % columns.length;
      const hasGaps = data.hasGaps[columns[slot]!]!;
      const lowestBin = hasGaps ? 0 : 1;
      const bin = lowestBin + randomIndex(random, data.edges[columns[slot]!]!.length - lowestBin);
      let [withMissing, withoutMissing, lowCurvature, missingCurvature] = [0, 0, 0, 0];
      for (let leaf = 0; leaf < leaves; leaf++) {
        const start = leaf * stride + slot * BINS;
        const missing = histograms[start]!;
        let low = 0;
        for (let cell = start + 1; cell <= start + bin; cell++) low += histograms[cell]!;
        withMissing += merit(low + missing, penalty) + merit(totals[leaf]! - low - missing, penalty);
        if (hasGaps) withoutMissing += merit(low, penalty) + merit(totals[leaf]! - low, penalty);
        lowCurvature += curvatureOf(low);
        missingCurvature += curvatureOf(missing);
      }
      if (Math.max(withMissing, withoutMissing) <= toBeat) continue;
      toBeat = Math.max(withMissing, withoutMissing);
      // A column that had no gaps in training sends them with the majority.
      const missingGoesHigh = hasGaps ? withoutMissing > withMissing : 2 * lowCurvature < allCurvature;
      const highIsSmaller = 2 * (lowCurvature + (missingGoesHigh ? 0 : missingCurvature)) > allCurvature;
      best = { slot, bin, missingGoesHigh, highIsSmaller };
    }
    return best;
  }

  private leaves({ size, rows, gradients }: Sample, count: number): { steps: number[]; covers: number[] } {
    const totals = new Float64Array(count);
    const covers = new Int32Array(count);
    for (let index = 0; index < size; index++) {
      const leaf = this.leafOf[rows[index]!]!;
      totals[leaf]! += gradients[index]!;
      covers[leaf]!++;
    }
    const steps = Array.from(totals, (total) => -gradientOf(total) / (curvatureOf(total) + this.settings.penalty));
    return { steps, covers: [...covers] };
  }
}

function gradientOf(packed: number): number {
  return Math.floor(packed / SHIFT) * STEP;
}

function curvatureOf(packed: number): number {
  return (packed - Math.floor(packed / SHIFT) * SHIFT) * STEP;
}

/** Twice the fall in loss that a leaf's Newton step promises. */
function merit(packed: number, penalty: number): number {
  const gradient = gradientOf(packed);
  return (gradient * gradient) / (curvatureOf(packed) + penalty);
}
