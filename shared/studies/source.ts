import { InputError } from "../domain/errors.ts";
import { readExport } from "../ingest/export.ts";
import { filesAt } from "../ingest/files.ts";
import type { ExportOptions } from "../ingest/options.ts";
import type { Selection } from "./options.ts";
import { selectOfferings } from "./selection.ts";
import type { Source } from "./study.ts";

/** Files, folders or archives as a study's source. They are read as an export only if the study asks for offerings. */
export async function sourceAt(
  paths: string[],
  options: ExportOptions,
  selection: Selection = {},
  onProgress?: (message: string) => void,
): Promise<Source> {
  return {
    files: await filesAt(paths),
    async offerings() {
      const { offerings: all, report } = await readExport(await filesAt(paths), options, onProgress);
      if (all.length === 0) throw new InputError(report.problems[0]?.message ?? "The export holds no offering.");
      return selectOfferings(all, selection, ({ course, term }) => ({ course, term: term.name }));
    },
  };
}
