import * as Plot from "@observablehq/plot";
import { chart, GREY, PALETTE } from "../../reports/chart.ts";
import type { Sample } from "./samples.ts";
import type { Row } from "./study.ts";

const LEARNER_STYLE = { domain: ["SVM", "PNN", "DA"], legend: true };
const BARS = 20;

/** Each learner's accuracy, with a line back to the baseline. */
export function accuracyChart(rows: Row[]): Plot.PlotOptions {
  const courses = new Set(rows.map(({ course }) => course));
  const place = { fy: "course", y: "learner", fx: "population" };
  return chart({
    height: 80 + 54 * courses.size,
    marginLeft: 30 + 7 * Math.min(24, Math.max(...[...courses].map((course) => course!.length))),
    x: { label: "Accuracy (%)", percent: true, grid: true, nice: true, inset: 14 },
    y: { axis: null, domain: LEARNER_STYLE.domain, inset: 4 },
    fy: { label: null, axis: null },
    fx: { label: null, tickFormat: (population) => (population === "all" ? "All students" : "Without dropouts") },
    color: LEARNER_STYLE,
    marks: [
      Plot.axisFy({ anchor: "left", lineWidth: 13, textOverflow: "ellipsis" }),
      Plot.frame({ stroke: GREY, strokeOpacity: 0.3 }),
      Plot.ruleY(rows, { ...place, x1: "baseline", x2: "accuracy", stroke: GREY }),
      Plot.tickX(rows, { fy: "course", fx: "population", x: "baseline", stroke: GREY, strokeWidth: 2 }),
      Plot.dot(rows, { ...place, x: "accuracy", fill: "learner", r: 4.5 }),
    ],
  });
}

/** Students by first-unit mark and result, with each learner's cut-off. */
export function marksChart({ levels, outOf }: Sample, rows: Row[]): Plot.PlotOptions {
  const width = outOf / BARS;
  const isWhole = outOf <= BARS && levels.every(({ mark }) => Number.isInteger(mark));
  const barOf = (mark: number) =>
    isWhole
      ? [mark - 0.5, mark + 0.5]
      : [0, 1].map((side) => width * (side + Math.floor(Math.min(mark, outOf - 1e-9) / width)));
  const bars = [...Map.groupBy(levels, ({ mark }) => barOf(mark)[0]).values()].flatMap((alike) => {
    const [from, to] = barOf(alike[0]!.mark);
    const count = (result: "fail" | "pass") => alike.reduce((total, level) => total + level[result], 0);
    return [
      { from, to, result: "Failed or withdrew", students: count("fail") },
      { from, to, result: "Passed", students: count("pass") },
    ];
  });
  const cutOffs = rows.filter((row) => row.cut_off !== null);
  return chart({
    height: 260,
    x: { label: `First-unit mark, out of ${outOf}` },
    y: { label: "Students", grid: true, insetTop: 46 },
    color: { domain: ["Failed or withdrew", "Passed"], range: [PALETTE[1], PALETTE[5]], legend: true },
    marks: [
      Plot.rectY(bars, { x1: "from", x2: "to", y: "students", fill: "result", insetLeft: 1 }),
      Plot.ruleX(cutOffs, { x: "cut_off", strokeDasharray: "4 3" }),
      cutOffs.map((row, at) =>
        Plot.text([row], {
          x: "cut_off",
          text: () => `${row.learner} ${row.cut_off}`,
          frameAnchor: "top",
          textAnchor: "start",
          dx: 5,
          dy: 15 * at,
          fill: "currentColor",
          stroke: "white",
        }),
      ),
      Plot.ruleY([0]),
    ],
  });
}
