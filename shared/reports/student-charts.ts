import { dot, gridY, line, type PlotOptions } from "@observablehq/plot";
import type { Score } from "../domain/score.ts";
import { chart } from "./chart.ts";

/** One line for each offering, told apart by its symbol as well as its colour. */
export function riskOverTime(scores: Score[]): PlotOptions {
  const points = scores
    .map(({ course, term, data_as_of, risk }) => ({
      offering: `${course} (${term})`,
      time: new Date(data_as_of),
      risk,
    }))
    .sort((a, b) => Number(a.time) - Number(b.time));
  const position = { x: "time", y: "risk" };
  return chart({
    height: 240,
    marginTop: 12,
    marginBottom: 28,
    x: { label: null, type: "utc", ticks: 5, tickFormat: "%-d %b", inset: 16 },
    y: { label: null, domain: [0, 1], ticks: [0, 0.25, 0.5, 0.75, 1], tickFormat: ".0%" },
    symbol: { legend: true },
    marks: [
      gridY([0, 0.25, 0.5, 0.75, 1]),
      line(points, { ...position, stroke: "offering", strokeWidth: 2.5 }),
      dot(points, { ...position, fill: "offering", symbol: "offering", r: 5 }),
    ],
  });
}
