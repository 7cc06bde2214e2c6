import { InputError } from "../domain/errors.ts";
import type { Offering } from "../domain/offering.ts";
import { readExport } from "../ingest/export.ts";
import { filesAt } from "../ingest/files.ts";
import type { ExportOptions } from "../ingest/options.ts";
import { sentenceOf } from "../ingest/problems.ts";

/** The offerings at these paths, for work that needs them all: any error in the export is thrown. */
export async function readOfferings(
  paths: string[],
  options: ExportOptions = {},
  onProgress?: (message: string) => void,
): Promise<Offering[]> {
  const { offerings, report } = await readExport(await filesAt(paths), options, onProgress);
  const error = report.problems.find(({ severity }) => severity === "error");
  if (error) throw new InputError(sentenceOf(error));
  if (report.waitingFor.length > 0) throw new InputError(`The export lacks ${report.waitingFor.join(", ")}.`);
  if (offerings.length === 0) throw new InputError("The export holds no offering.");
  return offerings;
}
