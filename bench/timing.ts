/** Times whole processes with GNU time, which also knows their CPU time and peak memory. */
import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { ascending, quantile } from "../shared/stats/summary.ts";

export type Timing = { seconds: number; cpuSeconds: number; megabytes: number };

/** The built command, as users run it. */
export const EARLYMARK = [process.execPath, join(import.meta.dirname, "../dist/cli/earlymark.js")];
export const PYTHON = process.env.EARLYMARK_PYTHON ?? "python3";

const root = mkdtempSync(join(tmpdir(), "earlymark-bench-"));
process.on("exit", () => rmSync(root, { recursive: true, force: true }));

export function scratch(): string {
  return mkdtempSync(join(root, "case-"));
}

export function dataset(name: string): string {
  if (!process.env.EARLYMARK_DATASETS) throw new Error("Set EARLYMARK_DATASETS to the folder of public data sets.");
  return join(process.env.EARLYMARK_DATASETS, name);
}

export function timed(command: (string | number)[]): Timing & { output: string } {
  const record = join(root, "time");
  const started = performance.now();
  const ran = spawnSync("/usr/bin/time", ["-f", "%U %S %M", "-o", record, ...command.map(String)], {
    encoding: "utf8",
    maxBuffer: 2 ** 29,
  });
  const seconds = (performance.now() - started) / 1000;
  if (ran.status !== 0) throw new Error(`${command.join(" ")} failed: ${ran.error ?? ran.stderr.slice(-1000)}`);
  const [user, system, kilobytes] = readFileSync(record, "utf8").trim().split(" ").map(Number) as [
    number,
    number,
    number,
  ];
  return { seconds, cpuSeconds: user + system, megabytes: kilobytes / 1024, output: ran.stdout };
}

export function median(timings: Timing[]): Timing {
  const of = (field: keyof Timing): number => quantile(ascending(timings.map((timing) => timing[field])), 0.5);
  return { seconds: of("seconds"), cpuSeconds: of("cpuSeconds"), megabytes: of("megabytes") };
}

/** The contestants take turns, so that a change in the machine's speed falls on all alike. */
export function race(rounds: number, contestants: (() => Timing)[]): Timing[] {
  const results = Array.from({ length: rounds }, () => contestants.map((run) => run()));
  return contestants.map((_, at) => median(results.map((round) => round[at]!)));
}

export function cells({ seconds, cpuSeconds, megabytes }: Timing): string[] {
  return [seconds.toFixed(2), cpuSeconds.toFixed(1), megabytes.toFixed(0)];
}

export const TIMING_HEADS = ["Wall, s", "CPU, s", "Memory, MB"];

/** As Markdown, for docs/benchmarks.md. */
export function printTable(heads: string[], rows: (string | number)[][]): void {
  const lines = [heads, heads.map(() => "---"), ...rows].map((row) => `| ${row.join(" | ")} |`);
  console.log(`${lines.join("\n")}\n`);
}
