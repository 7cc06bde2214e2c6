/** What one institution of 3.3 million enrolments a term would meet, by scaling the counted work in proportion. */
import { handlersOf, type Template } from "../../tests/deployed/template.ts";
import type { Usage } from "./meter.ts";

export const LARGE_ENROLMENTS = 3_300_000;

/** These take a whole export or institution in one invocation. Training reads a bounded sample, and the rest fan out. */
const WHOLE_STAGES = ["ingest", "plan", "tidy"];

/** The least time that each of AWS's rates allows one week's scoring to take. */
export function rateLimits(week: Usage, scale: number): string[][] {
  // A student's own partition does not grow with the institution.
  const shared = [...week.partitions].filter(([key]) => !key.includes("#student#"));
  const busiest = (kind: "writes" | "reads"): [string, number] => {
    const [key, units] = shared.toSorted(([, a], [, b]) => b[kind] - a[kind])[0]!;
    return [`DynamoDB ${kind} in the partition \`${key.replace(/^[^#]+/, "…")}\``, units[kind]];
  };
  const seconds = [...week.functions.values()].reduce((sum, each) => sum + each.seconds, 0);
  const rates: [what: string, used: number, aSecond: number][] = [
    ["DynamoDB writes in a new on-demand table", week.tableWrites, 4000],
    [...busiest("writes"), 1000],
    [...busiest("reads"), 3000],
    ["S3 writes under one prefix", week.s3Writes, 3500],
    ["S3 reads under one prefix", week.s3Reads, 5500],
    ["Lambda seconds, at the default concurrency", seconds, 1000],
  ];
  return rates
    .sort((a, b) => b[1] / b[2] - a[1] / a[2])
    .map(([what, used, aSecond]) => [
      what,
      rounded(used * scale),
      rounded(aSecond),
      `${rounded((used * scale) / aSecond)} s`,
    ]);
}

/** How many enrolments fit one invocation. */
export function sizeLimits(template: Template, usage: Usage, enrolments: number): string[][] {
  return WHOLE_STAGES.map((name) => {
    const { invocations, seconds, peakMb, startMb } = usage.functions.get(name)!;
    const { Timeout, MemorySize } = handlersOf(template).get(name)!.props;
    const byTime = (enrolments * Timeout) / (seconds / invocations);
    const byMemory = (enrolments * (MemorySize - startMb)) / (peakMb - startMb);
    const took = `${rounded(seconds / invocations)} s, ${rounded(peakMb)} MB`;
    return [name, took, rounded(byTime), rounded(byMemory)];
  });
}

export function rounded(value: number): string {
  return value.toLocaleString("en", { maximumSignificantDigits: 2 });
}
