import * as Plot from "@observablehq/plot";
import { chart, GREY } from "../../reports/chart.ts";
import { orderedColours } from "../colours.ts";
import type { Scheme } from "./cohorts.ts";
import type { CohortDetails } from "./study.ts";

/** The view of the three-dimensional map: turned about the vertical axis, then tipped towards the reader. */
const [TURN, TIP] = [0.6, 0.4];

/** Students with the same marks are fanned out round their point, or the last drawn would hide the rest. */
const SPREAD = 0.007;
const GOLDEN_ANGLE = 2.4;

const cohortLegend = (cohorts: CohortDetails[]) => ({ domain: cohorts.map(({ name }) => name), legend: true });

export function classesChart(
  cohorts: CohortDetails[],
  { name: label, classes }: Scheme,
  scheme: number,
): Plot.PlotOptions {
  const bars = cohorts.flatMap(({ name, counts }) => {
    const total = counts[scheme]!.reduce((sum, count) => sum + count);
    return counts[scheme]!.map((count, at) => ({ name, group: classes[at], count, share: count / total }));
  });
  const place = { fx: "group", x: "name", y: "share" };
  return chart({
    height: 260,
    x: { axis: null, domain: cohortLegend(cohorts).domain },
    fx: { domain: classes, label: `Final ${label}`, padding: 0.25 },
    y: { label: "Share of the cohort (%)", percent: true, grid: true, insetTop: 12 },
    color: cohortLegend(cohorts),
    marks: [
      Plot.barY(bars, { ...place, fill: "name" }),
      Plot.text(bars, { ...place, text: "count", dy: -8, fontSize: 11 }),
      Plot.ruleY([0]),
    ],
  });
}

export function correlationsChart(cohorts: CohortDetails[]): Plot.PlotOptions {
  const dots = cohorts.flatMap(({ name, correlations }) => correlations.map((each) => ({ name, ...each })));
  const assessments = [...new Set(dots.map(({ assessment }) => assessment))];
  return chart({
    height: 70 + 24 * assessments.length,
    marginTop: 10,
    marginLeft: 150,
    x: {
      label: "Pearson correlation with the final result",
      domain: [Math.min(0, ...dots.map(({ r }) => r ?? 0)), 1],
      grid: true,
    },
    y: { domain: assessments, grid: true },
    color: cohortLegend(cohorts),
    marks: [
      Plot.axisY({ label: null, lineWidth: 11, textOverflow: "ellipsis" }),
      Plot.dot(dots, { x: "r", y: "assessment", fill: "name", r: 5, fillOpacity: 0.85 }),
    ],
  });
}

/** Each cohort's map beside the other's. They are fitted apart, so each is scaled to its own panel and has no axes. */
export function mapsChart(
  cohorts: CohortDetails[],
  method: "autoencoder" | "tsne",
  { classes }: Scheme,
  scheme: number,
): Plot.PlotOptions {
  const dots = cohorts.flatMap((cohort) => {
    const places = cohort[method].map.map(projected);
    const [x, y] = [0, 1].map((axis) => fitted(places.map((place) => place[axis]!))) as [number[], number[]];
    const seen = new Map<string, number>();
    return places.map((place, at) => {
      const earlier = seen.get(String(place)) ?? 0;
      seen.set(String(place), earlier + 1);
      const [radius, angle] = [SPREAD * Math.sqrt(earlier), GOLDEN_ANGLE * earlier];
      const group = classes[cohort.tsne.labels[scheme]![at]!];
      return { name: cohort.name, x: x[at]! + radius * Math.cos(angle), y: y[at]! + radius * Math.sin(angle), group };
    });
  });
  return chart({
    height: 380,
    marginLeft: 2,
    marginRight: 2,
    marginBottom: 4,
    x: { axis: null, inset: 12 },
    y: { axis: null, inset: 12 },
    fx: { axis: "top", label: null, domain: cohortLegend(cohorts).domain, padding: 0.03 },
    color: { domain: classes, range: orderedColours(classes.length), legend: true },
    marks: [
      Plot.frame({ stroke: GREY, strokeOpacity: 0.4 }),
      Plot.dot(dots, { fx: "name", x: "x", y: "y", fill: "group", r: dots.length > 800 ? 2.4 : 3.4, fillOpacity: 0.8 }),
    ],
  });
}

function projected([x = 0, y = 0, z]: number[]): number[] {
  if (z === undefined) return [x, y];
  const depth = z * Math.cos(TURN) - x * Math.sin(TURN);
  return [x * Math.cos(TURN) + z * Math.sin(TURN), y * Math.cos(TIP) - depth * Math.sin(TIP)];
}

function fitted(values: number[]): number[] {
  const [least, most] = [Math.min(...values), Math.max(...values)];
  return values.map((value) => (most === least ? 0.5 : (value - least) / (most - least)));
}
