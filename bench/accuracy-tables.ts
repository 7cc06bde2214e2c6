/** What the accuracy benchmarks share: predictions for a term's students, and Markdown tables of them. */
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import type { CohortOnDay } from "../shared/bags/bags.ts";
import { isAtRisk } from "../shared/domain/offering.ts";
import type { RiskModel } from "../shared/risk/model.ts";
import { rowsWhere } from "../shared/risk/rows.ts";
import { risksIn } from "../shared/risk/score.ts";
import { onceEach, pairedBootstrap, type Statistic } from "../shared/stats/bootstrap.ts";
import { meanOfDefined } from "../shared/stats/metrics.ts";
import { aucOf, eceOf, rank } from "../shared/stats/ranking.ts";
import { dataset, PYTHON, printTable } from "./timing.ts";

/** An enrolment on a day. */
export type Case = { course: string; student: string; day: number; label: number };

const METRICS = { AUC: aucOf, "calibration error": eceOf };
type Metric = keyof typeof METRICS;

export function casesOf(cohorts: CohortOnDay[]): Case[] {
  return cohorts.flatMap(({ course, asOfDay: day, bags }) =>
    bags.map(({ studentId: student, outcome }) => ({ course, student, day, label: Number(isAtRisk(outcome!)) })),
  );
}

export function predict(modelFor: (course: string) => RiskModel, cohorts: CohortOnDay[]): number[] {
  return cohorts.flatMap((cohort) => [...risksIn(modelFor(cohort.course), cohort)]);
}

/** Runs a script of bench/peers on OULAD. The function that it returns gives the risks in one of the script's trials. */
export function runPeer(script: string, args: string[]): (cases: Case[], trial: string) => number[] {
  const command = ["-B", join(import.meta.dirname, "peers", script), dataset("oulad"), ...args];
  const csv = execFileSync(PYTHON, command, { encoding: "utf8", maxBuffer: 2 ** 28 });
  const risks = new Map(csv.split("\n").map((line) => line.split(/,(?=[^,]*$)/) as [string, string]));
  return (cases, trial) =>
    cases.map(({ course, student, day }) => {
      const risk = risks.get([course, student, day, trial].join());
      if (risk === undefined) throw new Error(`The peer did not score every student of ${course} on day ${day}.`);
      return Number(risk);
    });
}

/** The mean of a metric over some days or, with `byCourse`, over each course on those days. */
export function meanOf(metric: Metric, cases: Case[], risks: number[], days: number[], byCourse: boolean): Statistic {
  const labels = cases.map(({ label }) => label);
  const wanted = rowsWhere(cases.length, (row) => days.includes(cases[row]!.day));
  const groups = Map.groupBy(wanted, (row) => `${cases[row]!.day} ${byCourse ? cases[row]!.course : ""}`);
  const rankings = [...groups.values()].map((rows) => rank(labels, risks, rows));
  return (weights) => meanOfDefined(rankings.map((ranking) => METRICS[metric](ranking, weights)));
}

/** Each entry's AUC by day and its means, then the first entry less the second with an interval over students. */
export function printComparison(
  title: string,
  cases: Case[],
  entries: Record<string, number[]>,
  byCourse = false,
): void {
  const days = [...new Set(cases.map(({ day }) => day))].sort((a, b) => a - b);
  const statistic = (metric: Metric, risks: number[], over = days): Statistic =>
    meanOf(metric, cases, risks, over, byCourse);
  const headings = ["", ...days.map((day) => `AUC, day ${day}`), "Mean AUC", "Calibration error"];
  const rows = Object.entries(entries).map(([name, risks]) => {
    const daily = days.map((day) => statistic("AUC", risks, [day]));
    const all = [...daily, statistic("AUC", risks), statistic("calibration error", risks)];
    return [name, ...all.map((each) => each(onceEach(cases.length))!.toFixed(3))];
  });
  console.log(`${title}\n`);
  printTable(headings, rows);
  const [first, second] = Object.entries(entries);
  const students = cases.map(({ student }) => student);
  for (const metric of Object.keys(METRICS) as Metric[]) {
    const gap = pairedBootstrap(students, statistic(metric, first![1]), statistic(metric, second![1]), { seed: 1 });
    const [value, low, high] = [gap.value, gap.low, gap.high].map((each) => each?.toFixed(4));
    console.log(`${first![0]} less ${second![0]}, mean ${metric}: ${value} (95% interval ${low} to ${high})\n`);
  }
}
