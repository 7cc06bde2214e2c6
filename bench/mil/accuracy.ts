/**
 * Sets runs of `earlymark study mil` on OULAD beside the paper and Weka: node bench/mil/accuracy.ts mil.json...
 * weka-10fold.csv holds Weka 3.6.14's results on the same bags.
 */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import Papa from "papaparse";
import { mean } from "../../shared/stats/summary.ts";
import { PAPER_LEARNERS } from "../../shared/studies/mil/options.ts";
import { PAPER_REPRESENTATIONS, TABLE_12 } from "./paper.ts";

type Row = { representation: string; learner: string; course: string; accuracy: number };

export const TOLERANCE = 0.015;

export const WEKA = Papa.parse<Row>(readFileSync(join(import.meta.dirname, "weka-10fold.csv"), "utf8"), {
  header: true,
  dynamicTyping: true,
  skipEmptyLines: true,
}).data;

/** NaN when there is no such row. */
export function meanAccuracy(rows: Row[], representation: string, learner: string): number {
  const own = rows.filter((row) => row.representation === representation && row.learner === learner);
  return mean(own.map(({ accuracy }) => accuracy));
}

const shown = (value: number): string => (Number.isNaN(value) ? "" : value.toFixed(3).slice(1));

if (import.meta.main) {
  const results: Row[] = process.argv.slice(2).flatMap((path) => JSON.parse(readFileSync(path, "utf8")).results);
  const headings = PAPER_REPRESENTATIONS.map((name) => `\`${name}\` | Weka | Paper`);
  console.log(`| Learner | ${headings.join(" | ")} |\n|---|${"--:|".repeat(9)}`);
  const gaps: string[] = [];
  for (const learner of PAPER_LEARNERS) {
    const cells = PAPER_REPRESENTATIONS.flatMap((name, at) => {
      const [ours, weka] = [meanAccuracy(results, name, learner), meanAccuracy(WEKA, name, learner)];
      const paper = TABLE_12[learner][at]!;
      const gap = ours - (Number.isNaN(weka) && name === "simplemi" ? paper : weka);
      if (Math.abs(gap) > TOLERANCE) gaps.push(`${learner} on ${name} is ${gap.toFixed(3)} from its reference.`);
      return [ours, weka, paper].map(shown);
    });
    console.log(`| ${learner} | ${cells.join(" | ")} |`);
  }
  const own = new Set(results.filter(({ representation }) => representation === "bags").map(({ learner }) => learner));
  const lines = [...own].map((learner) => `${learner} on bags: ${meanAccuracy(results, "bags", learner).toFixed(4)}`);
  console.log(["", ...lines, ...gaps].join("\n"));
}
