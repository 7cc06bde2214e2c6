import { assembleAll } from "../assembly/all.ts";
import { compareTerms, compareText } from "../domain/offering.ts";
import { readContents } from "./contents.ts";
import type { ExportOptions } from "./options.ts";
import { type Snapshot, scopeKey } from "./parts.ts";
import { errorsFirst } from "./problems.ts";
import type { ExportFile, ExportReading } from "./reading.ts";

/** The offerings that an export makes by itself, storing nothing. Bad data never throws: it comes back in the report. */
export async function readExport(
  files: ExportFile[],
  given: ExportOptions,
  onProgress?: (message: string) => void,
): Promise<ExportReading> {
  const { options, offerings: whole, parts, bundles, report } = await readContents(files, given, onProgress);
  const { offerings, problems, refused, outcomes } = assembleAll(parts, bundles);
  const gradebooks = Map.groupBy(
    parts.filter((part) => part.kind === "gradebook"),
    scopeKey,
  );
  const idsIn = (files: Snapshot[]): string[] => files.flatMap(({ students }) => students.map(({ id }) => id));
  return {
    options,
    rowOrders: new Map([...gradebooks].map(([key, files]) => [key, idsIn(files)])),
    offerings: [...whole, ...offerings].sort((a, b) => compareTerms(a.term, b.term) || compareText(a.course, b.course)),
    report: {
      ...report,
      problems: errorsFirst([...report.problems, ...problems]),
      refused: [...report.refused, ...refused],
      outcomes,
    },
  };
}
