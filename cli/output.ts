/** Results go to standard output through these. */
import { printable } from "./printable.ts";
import { endProgress } from "./progress.ts";

export const FORMATS = ["csv", "json"] as const;
export type Format = (typeof FORMATS)[number];

export function print(...lines: string[]): void {
  endProgress();
  console.log(lines.map(printable).join("\n"));
}

/** To standard error, so that it stays out of piped results. */
export function warn(lines: string[]): void {
  endProgress();
  for (const line of lines) console.error(printable(line));
}

export function printJson(value: unknown): void {
  endProgress();
  console.log(JSON.stringify(value, null, 2));
}

export async function printRows(columns: string[], rows: Record<string, unknown>[], format: Format): Promise<void> {
  if (format === "json") return printJson(rows);
  const { toCsv } = await import("../shared/reports/csv.ts");
  endProgress();
  process.stdout.write(toCsv(columns, rows));
}

/** Indented lines whose columns line up. */
export function aligned(rows: (string | number)[][]): string[] {
  const widths = (rows[0] ?? []).map((_, at) => rows.reduce((most, row) => Math.max(most, `${row[at]}`.length), 0));
  return rows.map((row) => `  ${row.map((cell, at) => `${cell}`.padEnd(widths[at]!)).join("  ")}`.trimEnd());
}

export { counted } from "../shared/reports/counted.ts";

/** A metric to three places, or a dash where it is undefined. */
export function figure(value: number | null): string {
  return value === null ? "-" : value.toFixed(3);
}
