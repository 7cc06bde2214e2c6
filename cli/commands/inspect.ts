import type { Command } from "commander";
import { readExport } from "../../shared/ingest/export.ts";
import { filesAt } from "../../shared/ingest/files.ts";
import { type Inspection, inspectionOf } from "../../shared/ingest/inspection.ts";
import { exportOptionsOf, withExportFlags } from "../export-flags.ts";
import { aligned, counted, print, printJson } from "../output.ts";
import { progress } from "../progress.ts";
import { reportLines } from "../report-lines.ts";

export function define(command: Command): void {
  withExportFlags(command)
    .argument("<path...>", "files, folders or archives")
    .option("--json", "print JSON")
    .option("--full", "with every student, assessment and mark; implies --json")
    .action(inspect);
}

async function inspect(paths: string[], flags: { json?: true; full?: true }): Promise<void> {
  const inspection = inspectionOf(await readExport(await filesAt(paths), exportOptionsOf(flags), progress), flags);
  if (flags.json || flags.full) printJson(inspection);
  else print(...linesOf(inspection));
  const { problems, waitingFor } = inspection.report;
  if (waitingFor.length > 0 || problems.some(({ severity }) => severity === "error")) process.exitCode = 2;
}

function linesOf({ report, offerings }: Inspection): string[] {
  return [
    "Files",
    ...aligned(report.files.map(({ name, format, rows }) => [name, format ?? "not recognised", counted(rows, "row")])),
    "Offerings",
    ...aligned(
      offerings.map(({ course, term, state, asOfDay, counts }) => [
        course,
        term,
        asOfDay === null ? state : `${state}, day ${asOfDay}`,
        counted(counts.enrolments, "student"),
        counted(counts.assessments, "assessment"),
        counted(counts.marks, "mark"),
      ]),
    ),
    ...reportLines(report, Infinity),
    ...(report.waitingFor.length > 0 ? [`The export still lacks ${report.waitingFor.join(", ")}.`] : []),
  ];
}
