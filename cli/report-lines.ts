/** A validation report, in words. */
import type { Problem } from "../shared/ingest/reading.ts";
import type { UploadStatus } from "../shared/pipeline/status.ts";
import { counted } from "./output.ts";

const PROBLEMS_SHOWN = 20;

export function problemLines(problems: Problem[], most = PROBLEMS_SHOWN): string[] {
  const lines = problems.slice(0, most).map(({ severity, rule, file, row, column, count, message }) => {
    const place = [file, row !== null && `row ${row}`, column !== null && `column ${column}`].filter(Boolean);
    const others = count > 1 && row !== null ? `, and ${counted(count - 1, "more row")}` : "";
    return `${severity === "error" ? "Error" : "Note"}: ${place.length > 0 ? `${place.join(", ")}${others}: ` : ""}${message} [${rule}]`;
  });
  const unshown = problems.length - lines.length;
  return unshown > 0 ? [...lines, `${counted(unshown, "more problem")}: "earlymark inspect" lists them all.`] : lines;
}

export function exitStatusOf({ state }: UploadStatus): number {
  return state === "done" ? 0 : state === "failed" || state === "processing" ? 1 : 2;
}
