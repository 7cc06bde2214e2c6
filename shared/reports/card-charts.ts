import * as Plot from "@observablehq/plot";
import type { Accuracy } from "../audit/accuracy.ts";
import { groupName } from "../audit/card.ts";
import type { AttributeAudit } from "../audit/fairness.ts";
import { chart, GREY, PALETTE } from "./chart.ts";

const SHARE = { tickFormat: "%", grid: true };

export function aucByDayChart({ by_day }: Accuracy, recipe: string): Plot.PlotOptions {
  const points = by_day.flatMap(({ day, auc, baselines }) =>
    [{ recipe, auc }, ...baselines].map((each) => ({ day, recipe: each.recipe, ...each.auc })),
  );
  const own = points.filter((point) => point.recipe === recipe);
  const domain = [...new Set(points.map((point) => point.recipe))];
  return chart({
    x: { label: "Day of the course", ticks: by_day.map(({ day }) => day), tickFormat: "d", inset: 12 },
    y: { label: "AUC", grid: true, nice: true },
    color: { domain },
    symbol: { domain, legend: true },
    marks: [
      Plot.ruleY([0.5], { stroke: GREY, strokeDasharray: "4 3" }),
      Plot.areaY(own, { x: "day", y1: "low", y2: "high", fill: "recipe", fillOpacity: 0.15 }),
      Plot.lineY(points, { x: "day", y: "value", stroke: "recipe", strokeWidth: 2 }),
      Plot.dot(points, { x: "day", y: "value", fill: "recipe", symbol: "recipe", r: 4 }),
    ],
  });
}

export function reliabilityChart({ reliability }: Accuracy): Plot.PlotOptions {
  const place = { x: "predicted", y: "observed" };
  return chart({
    width: 460,
    height: 420,
    x: { ...SHARE, label: "Mean risk given", domain: [0, 1] },
    y: { ...SHARE, label: "Share who failed or withdrew", domain: [0, 1] },
    marks: [
      Plot.line([0, 1], { x: Plot.identity, y: Plot.identity, stroke: GREY, strokeDasharray: "4 3" }),
      Plot.line(reliability, { ...place, stroke: PALETTE[0], strokeWidth: 2 }),
      Plot.dot(reliability, { ...place, fill: PALETTE[0], r: 4 }),
    ],
  });
}

/** Each group's calibration with its interval. A flagged group differs in shape as well as colour. */
export function groupCalibrationChart({ groups }: AttributeAudit): Plot.PlotOptions {
  const points = groups.map((group) => ({
    name: groupName(group),
    flagged: group.flags.some(({ measure }) => measure === "calibration"),
    ...group.calibration,
  }));
  const colour = ({ flagged }: { flagged: boolean }) => PALETTE[flagged ? 1 : 0];
  const shape = ({ flagged }: { flagged: boolean }) => (flagged ? "diamond" : "circle");
  const reach = Math.max(0.1, ...points.flatMap(({ low, high }) => [-(low ?? 0), high ?? 0]));
  return chart({
    height: 56 + 22 * points.length,
    marginTop: 8,
    marginLeft: 190,
    x: {
      tickFormat: "%",
      grid: true,
      label: "Risk understated ← → overstated",
      labelAnchor: "center",
      labelArrow: "none",
      domain: [-reach, reach],
      nice: true,
    },
    y: { type: "point", label: null, domain: points.map(({ name }) => name) },
    color: { type: "identity" },
    marks: [
      Plot.axisY({ tickSize: 0, lineWidth: 14, textOverflow: "ellipsis" }),
      Plot.ruleX([0], { stroke: GREY }),
      Plot.ruleY(points, { y: "name", x1: "low", x2: "high", stroke: colour, strokeWidth: 2 }),
      Plot.dot(points, {
        y: "name",
        x: "value",
        fill: colour,
        symbol: shape,
        r: 4,
      }),
    ],
  });
}
