/**
 * The protocol on which settings are chosen: node bench/folds.ts [SEEDS]
 * Each OULAD term before the test term is held out in turn, and the other two are the history, even where they are later.
 * It needs EARLYMARK_DATASETS. With EARLYMARK_PYTHON, as for bench/accuracy.ts, it runs the LightGBM pipeline too.
 */
import { readOfferings } from "../shared/assembly/read.ts";
import { buildBags } from "../shared/bags/bags.ts";
import { rewind } from "../shared/risk/rewind.ts";
import { trainRiskModel } from "../shared/risk/train.ts";
import { onceEach } from "../shared/stats/bootstrap.ts";
import { mean } from "../shared/stats/summary.ts";
import { type Case, casesOf, meanOf, predict, runPeer } from "./accuracy-tables.ts";
import { dataset, printTable } from "./timing.ts";

const TERMS = ["2013B", "2013J", "2014B"];
const DAYS = [7, 14, 28, 42, 56, 84, 112, 140, 168];

const seeds = (process.argv[2] ?? "1").split(",").map(Number);
const cohorts = (await readOfferings([dataset("oulad")]))
  .filter(({ term }) => TERMS.includes(term.name))
  .map(buildBags);
const peer = process.env.EARLYMARK_PYTHON ? runPeer("lightgbm_folds.py", [TERMS.join(), DAYS.join()]) : null;

const results: { name: string; term: string; figures: number[] }[] = [];
for (const term of TERMS) {
  const history = cohorts.filter((cohort) => cohort.term.name !== term);
  const heldOut = cohorts.filter((cohort) => cohort.term.name === term);
  const onDays = DAYS.flatMap((day) => heldOut.map((cohort) => rewind(cohort, day)));
  const cases = casesOf(onDays);
  for (const seed of seeds) {
    const model = await trainRiskModel(history, { seed });
    const risks = predict(() => model, onDays);
    results.push({ name: "Earlymark", term, figures: figuresOf(cases, risks) });
  }
  if (peer) results.push({ name: "LightGBM", term, figures: figuresOf(cases, peer(cases, term)) });
}

printTable(
  ["", "Held out", ...DAYS.map((day) => `AUC, day ${day}`), "Mean AUC", "Within courses", "Calibration error"],
  [...Map.groupBy(results, ({ name }) => name)].flatMap(([name, own]) =>
    [...Map.groupBy(own, ({ term }) => term), ["Each in turn", own] as const].map(([term, runs]) => [
      name,
      term,
      ...runs[0]!.figures.map((_, at) => mean(runs.map(({ figures }) => figures[at]!)).toFixed(4)),
    ]),
  ),
);

function figuresOf(cases: Case[], risks: number[]): number[] {
  const weights = onceEach(cases.length);
  const daily = DAYS.map((day) => meanOf("AUC", cases, risks, [day], false)(weights)!);
  const withinCourses = meanOf("AUC", cases, risks, DAYS, true)(weights)!;
  return [...daily, mean(daily), withinCourses, meanOf("calibration error", cases, risks, DAYS, false)(weights)!];
}
