/** These import nothing of Node's, so the console draws the same charts as the report. */
import * as Plot from "@observablehq/plot";
import { chart, GREY, PALETTE } from "../../reports/chart.ts";
import { orderedColours } from "../colours.ts";
import type { Consistency } from "./consistency.ts";
import type { Migration, Step, StudentRow } from "./shapes.ts";

/** Of a cluster in the flow diagram, as a share of the diagram. */
const HALF_WIDTH = 0.024;
/** Between clusters in the flow diagram, as a share of the class. */
const GAP = 0.03;
/** Students are drawn on a grid of this many cells across, so that a chart's size does not grow with the class. */
const CELLS = 50;
const MOST_PROGRAMMES = 12;

export function clusterColour(cluster: number | null, k: number): string {
  return cluster === null ? GREY : orderedColours(k)[cluster - 1]!;
}

export function stepName({ assessment }: Step): string {
  return assessment ?? "End of term";
}

function clusterLegend(k: number): Plot.ScaleOptions & { legend: true } {
  const domain = Array.from({ length: k }, (_, at) => at + 1);
  const tickFormat = (cluster: number) =>
    `Cluster ${cluster}${cluster === 1 ? " (lowest)" : cluster === k ? " (highest)" : ""}`;
  return { type: "ordinal", domain, range: orderedColours(k), tickFormat, legend: true };
}

type Node = {
  step: number;
  cluster: number | null;
  k: number;
  students: number;
  bottom: number;
  arrived: number;
  departed: number;
};

function nodesOf({ clusters, flows, k }: Step, step: number, gap: number): Node[] {
  const left = flows.reduce((total, { to, students }) => total + (to === null ? students : 0), 0);
  const node = (cluster: number | null, students: number, bottom: number) => ({
    step,
    cluster,
    k,
    students,
    bottom,
    arrived: 0,
    departed: 0,
  });
  let top = 0;
  const nodes: Node[] = clusters.map(({ cluster, students }) => {
    top += students + gap;
    return node(cluster, students, top - students - gap);
  });
  return left > 0 ? [node(null, left, -left - 2 * gap), ...nodes] : nodes;
}

/** A column of clusters for each step, joined by bands as wide as the number of students who went that way. */
export function flowChart({ steps }: Migration): Plot.PlotOptions {
  const size = Math.max(...steps.map(({ clusters }) => clusters.reduce((total, { students }) => total + students, 0)));
  const half = Math.min(0.35, HALF_WIDTH * Math.max(1, steps.length - 1));
  const nodes = steps.map((step, at) => nodesOf(step, at, GAP * size));
  const nodeAt = (step: number, cluster: number | null) => nodes[step]!.find((node) => node.cluster === cluster)!;
  const bands = steps.flatMap(({ flows }, step) =>
    flows.flatMap(({ from, to, students }) => {
      if (from === null) return [];
      const [source, target] = [nodeAt(step - 1, from), nodeAt(step, to)];
      const shared = { band: `${step} ${from} ${to}`, students, colour: clusterColour(to && from, source.k) };
      const ends = [
        { ...shared, x: step - 1 + half, y: source.bottom + source.departed },
        { ...shared, x: step - half, y: target.bottom + target.arrived },
      ];
      source.departed += students;
      target.arrived += students;
      return ends;
    }),
  );
  const labelled = nodes.flat().filter(({ students }) => steps.length <= 16 && students >= 0.04 * size);
  const isCrowded = steps.length > 7;
  return chart({
    height: 400,
    marginTop: 10,
    marginLeft: 44,
    marginRight: 40,
    marginBottom: isCrowded ? 80 : 44,
    y: { axis: null },
    color: clusterLegend(steps[0]!.k),
    marks: [
      Plot.axisX(
        [...steps.keys()].filter((at) => (steps.length - 1 - at) % Math.ceil(steps.length / 25) === 0),
        {
          text: (at) => stepName(steps[at]!),
          tickRotate: isCrowded ? -40 : 0,
          lineWidth: 8,
          textOverflow: "ellipsis",
          label: null,
        },
      ),
      Plot.areaY(bands, {
        x: "x",
        y1: "y",
        y2: ({ y, students }) => y + students,
        z: "band",
        curve: "bump-x",
        fill: { value: "colour", scale: null },
        fillOpacity: 0.4,
      }),
      Plot.rect(nodes.flat(), {
        x1: ({ step }) => step - half,
        x2: ({ step }) => step + half,
        y1: "bottom",
        y2: ({ bottom, students }) => bottom + students,
        fill: { value: ({ cluster, k }) => clusterColour(cluster, k), scale: null },
      }),
      Plot.text(labelled, {
        x: "step",
        y: ({ bottom, students }) => bottom + students / 2,
        text: "students",
        fontSize: 11,
        fill: { value: ({ cluster, k }) => (cluster === 1 || cluster === k ? "white" : "black"), scale: null },
      }),
    ],
  });
}

/** Students by running mean and deviation, in a panel for each of the given steps. */
export function clustersChart(
  { steps, out_of: outOf }: Migration,
  students: StudentRow[],
  shown: number[],
): Plot.PlotOptions {
  const across = Math.min(3, shown.length);
  const cell = outOf / CELLS;
  const panels = shown.map((at, panel) => ({
    at,
    step: steps[at]!,
    fx: panel % across,
    fy: Math.floor(panel / across),
  }));
  const dots = panels.flatMap(({ at, step, fx, fy }) => {
    const placed = students.flatMap(({ means, sds, clusters, final_cluster }) => {
      const [cluster, index] = step.assessment === null ? [final_cluster, at - 1] : [clusters[at], at];
      return cluster ? { cluster, mean: means[index]!, sd: sds[index]! } : [];
    });
    const cells = Map.groupBy(
      placed,
      ({ cluster, mean, sd }) => `${cluster} ${Math.round(mean / cell)} ${Math.round(sd / cell)}`,
    );
    return [...cells.values()].map((all) => ({ ...all[0]!, fx, fy, count: all.length }));
  });
  const centres = panels.flatMap(({ step, fx, fy }) => step.clusters.map((cluster) => ({ ...cluster, fx, fy })));
  const facets = { fx: "fx", fy: "fy" };
  return chart({
    height: 74 + Math.ceil(shown.length / across) * (across === 1 ? 240 : 180),
    x: { label: `Running mean, out of ${outOf}`, inset: 10, ticks: 5 },
    y: {
      label: "Standard deviation",
      domain: [0, dots.reduce((most, { sd }) => Math.max(most, sd), outOf / 10)],
      inset: 8,
      insetTop: 24,
      ticks: 4,
    },
    fx: { axis: null, padding: 0.04 },
    fy: { axis: null, padding: 0.04 },
    r: { range: [1.2, 7] },
    color: clusterLegend(panels[0]!.step.k),
    marks: [
      panels.map(({ fx, fy }) => Plot.frame({ fx, fy, stroke: GREY, strokeOpacity: 0.4 } as Plot.FrameOptions)),
      // One mark for each colour lets the page state it once, and not on every dot.
      [...Map.groupBy(dots, ({ cluster }) => cluster)].map(([cluster, alike]) =>
        Plot.dot(alike, {
          ...facets,
          x: "mean",
          y: "sd",
          r: "count",
          fill: clusterColour(cluster, panels[0]!.step.k),
          fillOpacity: 0.7,
        }),
      ),
      Plot.dot(centres, { ...facets, x: "mean", y: "sd", symbol: "times", r: 4, stroke: "black" }),
      Plot.text(panels, {
        ...facets,
        text: ({ step }) => stepName(step),
        frameAnchor: "top-left",
        dx: 6,
        dy: 5,
        lineWidth: 16,
        textOverflow: "ellipsis",
      }),
    ],
  });
}

/** The latest clusters by programme, as counts or as shares of each programme. Null without two programmes. */
export function programmesChart(
  { steps }: Migration,
  students: StudentRow[],
  as: "counts" | "shares",
): Plot.PlotOptions | null {
  const placed = students.flatMap(({ programme, final_cluster, clusters }) => {
    const cluster = final_cluster ?? clusters.at(-1);
    return cluster ? { programme: programme ?? "Not given", cluster } : [];
  });
  const largest = [...Map.groupBy(placed, ({ programme }) => programme)]
    .sort(([, a], [, b]) => b.length - a.length)
    .slice(0, MOST_PROGRAMMES);
  if (largest.length < 2) return null;
  return chart({
    height: 60 + 26 * largest.length,
    marginTop: 10,
    marginLeft: 150,
    x: as === "shares" ? { label: "Share of the row (%)", percent: true } : { label: "Students" },
    y: { domain: largest.map(([programme]) => programme) },
    color: clusterLegend(steps.at(-1)!.k),
    marks: [
      Plot.axisY({ label: null, lineWidth: 11, textOverflow: "ellipsis" }),
      Plot.barX(
        largest.flatMap(([, members]) => members),
        Plot.groupY(
          { x: "count" },
          { y: "programme", fill: "cluster", order: "fill", offset: as === "shares" ? "normalize" : null },
        ),
      ),
    ],
  });
}

export function consistencyChart({ points, test }: Consistency): Plot.PlotOptions {
  return chart({
    height: 260,
    x: { label: "Coefficient of variation of coursework marks", inset: 8 },
    y: { label: test, grid: true, inset: 8 },
    r: { range: [1.5, 6] },
    marks: [Plot.dot(points, { x: "0", y: "1", r: "2", fill: PALETTE[0], fillOpacity: 0.5 })],
  });
}
