import * as Plot from "@observablehq/plot";
import { chart, GREY, PALETTE } from "../../reports/chart.ts";
import type { Details } from "./study.ts";

const NETWORKS = { domain: ["BPNN", "RBFN"], legend: true };
const ITEMS_SHOWN = 15;

export function epochsChart({ epochs }: Details): Plot.PlotOptions {
  const points = epochs.flatMap(({ training, validation }, at) => [
    { epoch: at + 1, part: "Training", error: training },
    { epoch: at + 1, part: "Validation", error: validation },
  ]);
  const kept = points.filter(({ part }) => part === "Validation").reduce((a, b) => (b.error! < a.error! ? b : a));
  return chart({
    height: 280,
    marginLeft: 60,
    x: { label: "Epoch", tickFormat: "d" },
    y: { label: "Mean squared error", grid: true, nice: true },
    color: { range: [PALETTE[0], PALETTE[4]], legend: true },
    marks: [
      Plot.ruleX([kept.epoch], { stroke: GREY, strokeDasharray: "4 3" }),
      Plot.line(points, { x: "epoch", y: "error", z: "part", stroke: "part" }),
    ],
  });
}

export function sizesChart({ sizes }: Details): Plot.PlotOptions {
  return chart({
    height: 260,
    x: { label: "Training rows", zero: true, insetRight: 8 },
    y: { label: "AUC on the test rows", grid: true, nice: true },
    color: NETWORKS,
    marks: [
      Plot.ruleY([0.5], { stroke: GREY }),
      Plot.line(sizes, { x: "rows", y: "auc", z: "learner", stroke: "learner", marker: true }),
    ],
  });
}

export function importanceChart({ importance }: Details): Plot.PlotOptions {
  const shown = importance.slice(0, 2 * ITEMS_SHOWN);
  return chart({
    height: 60 + 12 * shown.length,
    marginTop: 10,
    marginLeft: 150,
    x: { label: "AUC lost when the item is shuffled", grid: true, nice: true },
    y: { domain: shown.map(({ item }) => item), grid: true },
    color: NETWORKS,
    marks: [
      Plot.axisY({ label: null, lineWidth: 11, textOverflow: "ellipsis" }),
      Plot.ruleX([0], { stroke: GREY }),
      Plot.dot(shown, { x: "aucLost", y: "item", fill: "learner", r: 5, fillOpacity: 0.85 }),
    ],
  });
}

export function whatIfChart({ whatIf, target, commonest }: Details, item: string): Plot.PlotOptions {
  const points = whatIf.filter((point) => point.item === item);
  return chart({
    height: 260,
    x: { label: item, ticks: [...new Set(points.map(({ answer }) => answer))], tickFormat: "~r", inset: 12 },
    y: {
      label: `Chance that ${target} is not “${commonest}” (%)`,
      percent: true,
      grid: true,
      zero: true,
      insetTop: 16,
    },
    color: NETWORKS,
    marks: [Plot.line(points, { x: "answer", y: "chance", z: "learner", stroke: "learner", marker: true })],
  });
}
