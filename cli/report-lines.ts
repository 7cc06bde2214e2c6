/** A validation report, in words. */
import type { OfferingName } from "../shared/domain/offering.ts";
import type { ExportReport, OutcomeMatch, Problem } from "../shared/ingest/reading.ts";
import type { UploadStatus } from "../shared/pipeline/status.ts";
import { counted } from "./output.ts";

const PROBLEMS_SHOWN = 20;
const NAMES_SHOWN = 10;

type Report = ExportReport & { outcomes: OutcomeMatch[]; notRefreshed?: OfferingName[] };

/** All that an uploader should check: what was inferred, what is wrong, what matched and what is missing. */
export function reportLines({ files, problems, outcomes, notRefreshed = [] }: Report, most = PROBLEMS_SHOWN): string[] {
  const inferred = files.flatMap(({ name, inferred = [] }) => inferred.map((sentence) => ({ name, sentence })));
  const inferences = [...Map.groupBy(inferred, ({ sentence }) => sentence)].map(
    ([sentence, [first, ...others]]) =>
      `${first!.name}${others.length > 0 ? ` and ${counted(others.length, "more file")}` : ""}: ${sentence}`,
  );
  return [
    ...inferences.slice(0, most),
    ...(inferences.length > most ? ['More was inferred: "earlymark inspect" lists it all.'] : []),
    ...problemLines(problems, most),
    ...matchLines(outcomes),
    ...(notRefreshed.length > 0 ? [`Running, and not refreshed by this upload: ${listed(notRefreshed)}.`] : []),
  ];
}

function matchLines(outcomes: OutcomeMatch[]): string[] {
  const { found = [], stray = [] } = Object.groupBy(outcomes, ({ students }) => (students > 0 ? "found" : "stray"));
  const total = (count: "students" | "matched"): number => found.reduce((sum, match) => sum + match[count], 0);
  const finished = counted(found.filter(({ used }) => used).length, "offering");
  const remedy = "If the gradebooks name them otherwise, send the outcomes again with mappings in earlymark.json.";
  return [
    ...(found.length > 0
      ? [`Outcomes match ${total("matched")} of ${total("students")} students, and finish ${finished}.`]
      : []),
    ...(stray.length > 0 ? [`Outcomes with no gradebook yet: ${listed(stray)}. ${remedy}`] : []),
  ];
}

function listed(names: OfferingName[]): string {
  const shown = names.slice(0, NAMES_SHOWN).map(({ course, term }) => `${course} ${term}`);
  return shown.join(", ") + (names.length > shown.length ? ` and ${names.length - shown.length} more` : "");
}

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
