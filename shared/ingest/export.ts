import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { compareText, type Offering } from "../domain/offering.ts";
import { placeTerms, rewind } from "./calendar.ts";
import type { Draft } from "./draft.ts";
import type { ExportOptions } from "./options.ts";
import { readOulad } from "./oulad/reader.ts";
import { NEEDED_TABLES, type OuladTable, recognise } from "./oulad/tables.ts";
import { Fault, Problems } from "./problems.ts";
import type { ExportFile, ExportReading, FileReport } from "./reading.ts";
import { isOptionsFile, withSavedOptions } from "./saved-options.ts";
import { settleOfferings } from "./state.ts";
import { openTable } from "./table/rows.ts";
import { unpack } from "./unpack.ts";
import { reportUnrecognised } from "./unrecognised.ts";

/** Reads and validates an export, storing nothing. Bad data never throws: it comes back in the report. */
export async function readExport(
  files: ExportFile[],
  options: ExportOptions,
  onProgress: (message: string) => void = () => {},
): Promise<ExportReading> {
  const scratch = await mkdtemp(join(tmpdir(), "earlymark-export-"));
  try {
    const problems = new Problems();
    const plain = await unpack(files, scratch, problems, onProgress);
    const settings = await withSavedOptions(plain.filter(isOptionsFile), options, problems);
    const { tables, reports } = await recogniseAll(plain, problems);
    const waitingFor = NEEDED_TABLES.filter((needed) => !tables.some(({ kind }) => kind === needed));

    const drafts =
      waitingFor.length > 0 || problems.refusesAll
        ? []
        : await readOulad(tables, {
            problems,
            scratch,
            onStart: (file) => onProgress(`Reading ${file}`),
            onRead: (file, rows) => Object.assign(reports.get(file)!, { rows }),
          });
    const offerings = offeringsFrom(drafts, settings, problems);

    const refused = drafts
      .filter((draft) => problems.refuses(draft))
      .map(({ course, term }) => ({ course, term }))
      .sort((a, b) => compareText(a.course, b.course) || compareText(a.term, b.term));
    return {
      options: settings,
      offerings: offerings.filter(({ course, term }) => !problems.refuses({ course, term: term.name })),
      report: { files: [...reports.values()], problems: problems.list(), refused, waitingFor },
    };
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}

async function recogniseAll(files: ExportFile[], problems: Problems) {
  const tables: OuladTable[] = [];
  const reports = new Map<string, FileReport>();
  for (const file of files) {
    let format: string | null = "options";
    if (!isOptionsFile(file)) {
      const table = await openTable(file);
      const recognised = recognise(table, problems);
      if (recognised === null) reportUnrecognised(table, problems);
      else tables.push(recognised);
      format = recognised && `OULAD ${recognised.kind}`;
    }
    reports.set(file.name, { name: file.name, format, rows: 0 });
  }
  return { tables, reports };
}

/** Refused offerings take part, so that refusing one cannot change the term that an as-of day applies to. */
function offeringsFrom(drafts: Draft[], options: ExportOptions, problems: Problems): Offering[] {
  const attended = drafts.filter(({ enrolments }) => enrolments.length > 0);
  if (attended.length === 0) return [];

  const placed = placeTerms(attended, options, problems);
  const terms = options.replay === undefined ? placed : rewind(placed, options.replay, options.asOf);
  if (!(terms instanceof Fault)) return settleOfferings(terms, options.asOf, problems);
  problems.error(terms);
  return [];
}
