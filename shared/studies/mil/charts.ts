import * as Plot from "@observablehq/plot";
import { chart, GREY } from "../../reports/chart.ts";
import type { CourseFacts, Mean } from "./findings.ts";
import { REPRESENTATIONS } from "./options.ts";

const COLOURS = ["#d55e00", "#e69f00", "#0072b2", "#56b4e9", "#3b3b8f", "#009e73", "#8fae00", "#555555", "#cc79a7"];
const SHAPES = ["square", "square", "circle", "circle", "circle", "triangle", "triangle", "triangle", "diamond"];

/** A representation keeps its colour and shape whichever others are drawn. */
function byRepresentation(means: Mean[]): Pick<Plot.PlotOptions, "color" | "symbol"> {
  const domain = REPRESENTATIONS.filter((name) => means.some(({ representation }) => representation === name));
  const rangeOf = (all: string[]): string[] => domain.map((name) => all[REPRESENTATIONS.indexOf(name)]!);
  return { color: { domain, range: rangeOf(COLOURS) }, symbol: { domain, range: rangeOf(SHAPES), legend: true } };
}

const DOT = { fill: "representation", symbol: "representation", r: 5, fillOpacity: 0.85 };

export function accuracyChart(means: Mean[]): Plot.PlotOptions {
  const learners = [...new Set(means.toSorted((a, b) => b.accuracy - a.accuracy).map(({ learner }) => learner))];
  return chart({
    height: 80 + 24 * learners.length,
    marginLeft: 170,
    x: { label: "Accuracy", tickFormat: ".0%", nice: true, inset: 10 },
    y: { label: null, domain: learners, grid: true },
    ...byRepresentation(means),
    marks: [
      Plot.ruleX([...new Set(means.map(({ baseline }) => baseline))], { stroke: GREY, strokeDasharray: "4 3" }),
      Plot.dot(means, { ...DOT, x: "accuracy", y: "learner" }),
    ],
  });
}

export function balanceChart(means: Mean[]): Plot.PlotOptions {
  const share = { domain: [0, 1], tickFormat: ".0%", grid: true, inset: 8 };
  return chart({
    height: 420,
    x: { ...share, label: "Specificity" },
    y: { ...share, label: "Sensitivity" },
    ...byRepresentation(means),
    marks: [Plot.dot(means, { ...DOT, x: "specificity", y: "sensitivity" })],
  });
}

type Layer = [label: string, value: (course: CourseFacts) => number];

/** The paper's Figure 2: for each course a whole, and in front of it a part. */
function partChart(courses: CourseFacts[], unit: string, whole: Layer, part: Layer): Plot.PlotOptions {
  const barsOf = ([label, value]: Layer): Plot.Markish =>
    Plot.barX(courses, { y: "course", x: value, fill: () => label });
  const longest = Math.max(...courses.map(({ course }) => course.length));
  return chart({
    height: 80 + 26 * courses.length,
    marginLeft: Math.min(260, 24 + 8 * longest),
    marginRight: 50,
    x: { label: unit, grid: true },
    y: { label: null, type: "band", domain: courses.map(({ course }) => course) },
    color: { domain: [whole[0], part[0]], range: ["#c9d1db", "#0072b2"], legend: true },
    marks: [
      barsOf(whole),
      barsOf(part),
      Plot.text(courses, {
        y: "course",
        x: whole[1],
        text: (course) => `${Math.round((100 * part[1](course)) / whole[1](course))}%`,
        textAnchor: "start",
        dx: 6,
      }),
    ],
  });
}

export function passChart(courses: CourseFacts[]): Plot.PlotOptions {
  const enrolled = ({ enrolments, terms }: CourseFacts): number => enrolments / terms!;
  const passed = (course: CourseFacts): number => enrolled(course) * course.positiveShare;
  return partChart(courses, "Students a term", ["Enrolled", enrolled], ["Passed", passed]);
}

export function submissionChart(courses: CourseFacts[]): Plot.PlotOptions {
  return partChart(
    courses,
    "Assessments",
    ["Set, in the term with most", ({ assessments }) => assessments!],
    ["Handed in by the average student", ({ instances, enrolments }) => instances / enrolments],
  );
}
