import type { Command } from "commander";
import { buildBags } from "../../shared/bags/bags.ts";
import { InputError } from "../../shared/domain/errors.ts";
import { readExport } from "../../shared/ingest/export.ts";
import { filesAt } from "../../shared/ingest/files.ts";
import { LIMITS } from "../../shared/ingest/limits.ts";
import { type Backtest, backtest, splitAtTerm } from "../../shared/risk/backtest.ts";
import { validationDays } from "../../shared/risk/checkpoints.ts";
import { meanOfDefined } from "../../shared/stats/metrics.ts";
import { wholeNumber } from "../options.ts";
import { aligned, counted, figure, print, printJson, warn } from "../output.ts";
import { progress } from "../progress.ts";
import { problemLines } from "../report-lines.ts";

type Flags = { term: string; days?: number[]; seed: number; markDelay: number; json?: true };

export function define(command: Command): void {
  const day = wholeNumber(-LIMITS.days, LIMITS.days);
  command
    .argument("<path...>", "an export with at least two finished terms")
    .requiredOption("--term <term>", "the term to measure on")
    .option("--days <list>", "days of the course, such as 14,28,56", (list) => list.split(",").map(day))
    .option("--mark-delay <days>", "treat work as unmarked for this long", wholeNumber(0, LIMITS.days), 0)
    .option("--seed <n>", "the seed for training", wholeNumber(0, 0xffff_ffff), 1)
    .option("--json", "print JSON")
    .action(measure);
}

async function measure(paths: string[], { term, days, seed, markDelay, json }: Flags): Promise<void> {
  const { offerings, report } = await readExport(await filesAt(paths), {}, progress);
  warn(problemLines(report.problems));
  if (report.waitingFor.length > 0) throw new InputError(`The export lacks ${report.waitingFor.join(", ")}.`);
  if (report.problems.some(({ severity }) => severity === "error")) {
    throw new InputError("Figures from part of an export would mislead. Correct the errors first.");
  }
  const cohorts = offerings.map(buildBags);
  const measured = await backtest(cohorts, {
    term,
    days: days ?? validationDays(splitAtTerm(cohorts, term).tested),
    seed,
    markDelayDays: markDelay,
    onProgress: progress,
  });
  if (json) printJson(measured);
  else print(...linesOf(measured));
}

function linesOf({ term, recipe, trainedOn, rewoundByColumn, results }: Backtest): string[] {
  const models = [...Map.groupBy(results, ({ model }) => model)];
  const days = models[0]![1];
  const rowsOf = (metric: "auc" | "brier" | "ece", title: string): string[][] =>
    models.map(([model, rows]) => {
      const values = rows.map((row) => row[metric]);
      return [`${title}: ${model}`, ...values.map(figure), figure(meanOfDefined(values))];
    });
  return [
    `Trained on ${counted(trainedOn.enrolments, "enrolment")} from ${trainedOn.terms.join(", ")}, where ${recipe} won. Measured on ${term}.`,
    ...(rewoundByColumn ? ["Its gradebooks have no dates, so each day is a guess from their columns."] : []),
    ...aligned([
      ["Day", ...days.map(({ day }) => day), "mean"],
      ["Students", ...days.map(({ n }) => n), ""],
      ...rowsOf("auc", "AUC"),
      ...rowsOf("brier", "Brier score"),
      ...rowsOf("ece", "Calibration error"),
    ]),
  ];
}
