import { readOfferings } from "../assembly/read.ts";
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
    selection,
    async offerings() {
      const all = await readOfferings(paths, options, onProgress);
      return selectOfferings(all, selection, ({ course, term }) => ({ course, term: term.name }));
    },
  };
}
