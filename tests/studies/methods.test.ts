import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { kMeans } from "../../shared/learners/clusters/k-means.ts";
import { neighbourAgreement } from "../../shared/learners/clusters/neighbours.ts";
import { silhouette } from "../../shared/learners/clusters/silhouette.ts";
import { classify, fitDiscriminant } from "../../shared/learners/discriminant/linear.ts";
import { parzenScore, WIDTHS, widthTuner, withoutOne } from "../../shared/learners/discriminant/parzen.ts";
import { autoencode, layerWidths } from "../../shared/learners/embedding/autoencoder.ts";
import { tsne } from "../../shared/learners/embedding/t-sne.ts";
import { distinctOf, pointsOf, rowsOf } from "../../shared/learners/points.ts";
import { createRandom, randomNormal } from "../../shared/stats/random.ts";
import { mean } from "../../shared/stats/summary.ts";
import oracle from "../fixtures/studies/scikit-learn.json" with { type: "json" };

const distance = (a, b) => Math.hypot(...a.map((value, column) => value - b[column]));
const smallPoints = fc.array(fc.array(fc.integer({ min: 0, max: 6 }), { minLength: 2, maxLength: 2 }), {
  minLength: 2,
  maxLength: 40,
});

describe.each(oracle.clusters)("k-means with k = $k", ({ points, k, labels, inertia, silhouette: expected }) => {
  const distinct = distinctOf(pointsOf(points));

  it("fits as tightly as scikit-learn, with or without repeated points collapsed", () => {
    const plain = kMeans(pointsOf(points), { k }, createRandom(1));
    const weighted = kMeans(distinct.points, { k, weights: distinct.counts }, createRandom(1));
    expect(plain.inertia / inertia).toBeCloseTo(1, 1.5);
    expect(weighted.inertia / inertia).toBeCloseTo(1, 1.5);
  });

  it("gives scikit-learn's silhouette for its clusters", () => {
    const labelled = new Int32Array(distinct.points.rows);
    for (const [row, place] of distinct.places.entries()) labelled[place] = labels[row];
    expect(silhouette(distinct.points, labelled, distinct.counts)).toBeCloseTo(expected, 7);
  });
});

it("k-means puts every point with its nearest centre, and makes no more clusters than there are distinct points", async () => {
  await fc.assert(
    fc.property(smallPoints, fc.integer({ min: 1, max: 6 }), (rows, k) => {
      const fit = kMeans(pointsOf(rows), { k, starts: 2 }, createRandom(3));
      const centres = rowsOf(fit.centres);
      expect(centres).toHaveLength(Math.min(k, new Set(rows.map(String)).size));
      for (const [row, point] of rows.entries()) {
        const distances = centres.map((centre) => distance(centre, point));
        expect(distances[fit.labels[row]]).toBeCloseTo(Math.min(...distances), 9);
      }
    }),
    { seed: 1 },
  );
});

describe("linear discriminant analysis", () => {
  it.each(oracle.discriminants)("predicts as scikit-learn does, with $priors priors", (example) => {
    const model = fitDiscriminant(pointsOf(example.points), example.labels, { priors: example.priors });
    expect(classify(model, pointsOf(example.unseen))).toEqual(example.predicted);
  });

  it("separates classes that have no spread of their own", () => {
    const model = fitDiscriminant(pointsOf([[0], [0], [0], [10]]), [0, 0, 0, 1]);
    expect(classify(model, pointsOf([[1], [9]]))).toEqual([0, 1]);
  });
});

it("the probabilistic network tunes the width that refitting inside the training fold would", () => {
  const random = createRandom(5);
  const signs = Int8Array.from({ length: 30 }, () => (random() < 0.5 ? 1 : -1));
  const values = Float64Array.from(signs, (sign) => sign / 2 + randomNormal(random) / 2);
  const patterns = { values, signs, counts: values.map(() => Math.ceil(3 * random())) };
  const slowly = (fold) => {
    const isRight = (width, at) => parzenScore(withoutOne(fold, at), width, values[at]) > 0 === signs[at] > 0;
    const right = WIDTHS.map((width) => fold.counts.reduce((n, count, at) => n + (isRight(width, at) ? count : 0), 0));
    return WIDTHS[right.indexOf(Math.max(...right))];
  };
  const tune = widthTuner(patterns);
  const widths = [...values.keys()].map((at) => tune(at));
  expect(widths).toEqual([...values.keys()].map((at) => slowly(withoutOne(patterns, at))));
  expect(new Set(widths).size).toBeGreaterThan(1);
});

describe("nearest neighbours", () => {
  it("agree as often as scikit-learn's", () => {
    const { points, labels, agreement } = oracle.embedding;
    expect(neighbourAgreement(pointsOf(points), [labels])[0]).toBeCloseTo(agreement, 12);
  });

  it("share the vote when equally near", async () => {
    await fc.assert(
      fc.property(smallPoints, (rows) => {
        const labels = rows.map((_, row) => row % 3);
        const shares = rows.map((point, row) => {
          const distances = rows.map((other, at) => (at === row ? Infinity : distance(point, other)));
          const nearest = labels.filter((_, at) => distances[at] < Math.min(...distances) + 1e-9);
          return nearest.filter((label) => label === labels[row]).length / nearest.length;
        });
        expect(neighbourAgreement(pointsOf(rows), [labels])[0]).toBeCloseTo(mean(shares), 9);
      }),
      { seed: 1 },
    );
  });
});

it("t-SNE keeps neighbours together as well as scikit-learn's", () => {
  const { points, map, trustworthiness } = oracle.embedding;
  const byDistance = (rows, row) =>
    [...rows.keys()]
      .filter((at) => at !== row)
      .sort((a, b) => distance(rows[row], rows[a]) - distance(rows[row], rows[b]));
  const trust = (mapped, k = 10, n = points.length) => {
    let penalty = 0;
    for (const row of points.keys()) {
      const original = byDistance(points, row);
      for (const near of byDistance(mapped, row).slice(0, k)) penalty += Math.max(0, original.indexOf(near) + 1 - k);
    }
    return 1 - (2 * penalty) / (n * k * (2 * n - 3 * k - 1));
  };
  const ours = tsne(pointsOf(points), { perplexity: 20, learningRate: 3, iterations: 1000 }, createRandom(1));
  expect(trust(map)).toBeCloseTo(trustworthiness[0], 4);
  expect(trust(rowsOf(ours))).toBeGreaterThan(Math.min(...trustworthiness) - 0.003);
});

describe("the autoencoder", () => {
  it("has the paper's layers and parameter counts", () => {
    const parameters = (features) =>
      layerWidths(features).map((units, at, all) => units * ((all[at - 1] ?? features) + 1));
    expect(parameters(10)).toEqual([110, 88, 54, 28, 10, 12, 30, 56, 90]);
    expect(layerWidths(8)).toEqual([8, 6, 4, 2, 4, 6, 8]);
  });

  it("rebuilds marks that have two degrees of freedom", () => {
    const random = createRandom(2);
    const rows = Array.from({ length: 160 }, () => {
      const [early, late] = [10 * random(), 10 * random()];
      return Array.from({ length: 8 }, (_, week) => early + ((late - early) * week) / 7);
    });
    const settings = { epochs: 5000, batchSize: 16, mostSteps: 10_000 };
    const { loss, steps, codes } = autoencode(pointsOf(rows), settings, random);
    // One number a student could not bring the error below 1.7.
    expect(loss).toBeLessThan(0.1);
    expect({ steps, rows: codes.rows, columns: codes.columns }).toEqual({ steps: 10_000, rows: 160, columns: 2 });
  });
});
