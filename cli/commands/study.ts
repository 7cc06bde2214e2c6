import { mkdir, readdir, readFile, rename, writeFile } from "node:fs/promises";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import type { Command } from "commander";
import { InputError } from "../../shared/domain/errors.ts";
import type { Offering } from "../../shared/domain/offering.ts";
import { offeringWithout } from "../../shared/pipeline/erasure/contents.ts";
import { pinStudy } from "../../shared/pipeline/study-requests.ts";
import { readErased } from "../../shared/storage/erasures.ts";
import { digest } from "../../shared/storage/keys.ts";
import { newReport, publishReport, type Report } from "../../shared/storage/reports.ts";
import type { Store } from "../../shared/storage/store.ts";
import { STUDIES, STUDY_NAMES, type StudyName } from "../../shared/studies/catalogue.ts";
import { type Selection, selection } from "../../shared/studies/options.ts";
import { type Outputs, outputsOf } from "../../shared/studies/outputs.ts";
import {
  combineResults,
  describeProgress,
  type Plan,
  planStudy,
  runTasks,
  type SavedResults,
} from "../../shared/studies/tasks.ts";
import { exportOptionsOf, withExportFlags } from "../export-flags.ts";
import { type StoreFlags, wholeNumber, withStoreFlags } from "../options.ts";
import { print } from "../output.ts";
import { endProgress, progress } from "../progress.ts";
import { parseFlags, withSchemaFlags } from "../schema-flags.ts";

type Flags = StoreFlags & { out: string; json?: true; threads: number; asOf?: unknown; course?: string; term?: string };
type Planned = { plan: Plan; report: Report; revisions: string[] };

const READ_WHOLE =
  "These offerings are finished, so the study would use all of their work whatever --as-of says. Leave it out, or add --replay TERM to see a term as it stood on that day.";

export function define(command: Command): void {
  for (const name of STUDY_NAMES) {
    const { summary, options, reads } = STUDIES[name];
    const study = command.command(name).description(summary);
    if (reads === "table") study.argument("<path...>", "a table with a row for each respondent");
    else
      withSchemaFlags(
        withExportFlags(study.argument("[path...]", "files, folders or archives (default: the stored data)")),
        selection,
      );
    study.options.find(({ long }) => long === "--deep")?.hideHelp();
    withStoreFlags(withSchemaFlags(study, options))
      .option("--out <dir>", "where to write the report, JSON and Parquet", "reports")
      .option("--json", "print the JSON")
      .option("--threads <n>", "how many tasks to run at once", wholeNumber(1, 256), availableParallelism())
      .action((paths, flags) =>
        runStudy(name, paths, flags, paths.length === 0 || study.getOptionValueSource("data") === "cli"),
      );
  }
}

/** A study of files is kept in the store only when a data folder is named. */
async function runStudy(name: StudyName, paths: string[], flags: Flags, usesStore: boolean): Promise<void> {
  const runtime = usesStore ? await import("../runtime/local.ts") : null;
  using local = paths.length === 0 ? runtime?.openExisting(flags) : runtime?.openLocal(flags);
  const { plan, report, revisions } = await (paths.length === 0
    ? planOnStore(name, local!.store, flags)
    : planOnFiles(name, paths, flags, local?.store));

  const saved = await savedIn(join(flags.out, ".tasks", name));
  await runTasks(plan, saved, { threads: flags.threads, onProgress: (state) => progress(describeProgress(state)) });
  progress("Drawing the report");
  const outputs = await outputsOf(plan, await combineResults(plan, saved), {
    ...report,
    institution: flags.institution,
  });
  if (local) await publishReport(local.store, report, outputs, revisions);

  const json = `${JSON.stringify(outputs.document)}\n`;
  const files = await writeOutputs(flags.out, outputs, json);
  endProgress();
  if (flags.json) process.stdout.write(json);
  else print(outputs.document.finding, "", ...files.map((file) => `Wrote ${file}`));
}

async function planOnStore(study: StudyName, store: Store, flags: Flags): Promise<Planned> {
  const options = parseFlags(STUDIES[study].options, flags);
  const { course: _course, term: _term, ...reading } = readerOptions(study, flags);
  if (Object.keys(reading).some((name) => !Object.hasOwn(options, name))) {
    throw new InputError("Options for reading files need a path. The stored data has been read already.");
  }
  const { report, request } = await pinStudy(store, { study, options, selection: selectionOf(flags) });
  const { planStored } = await import("../../shared/pipeline/study-job.ts");
  return { plan: await planStored(store, request), report, revisions: request.revisions };
}

async function planOnFiles(study: StudyName, paths: string[], flags: Flags, store?: Store): Promise<Planned> {
  const options = parseFlags(STUDIES[study].options, flags);
  const { sourceAt } = await import("../../shared/studies/source.ts");
  const reading = readerOptions(study, flags);
  const source = await sourceAt(paths, reading, selectionOf(flags), progress);
  // An old file must not bring an erased student back into the store.
  const isErased = (store && (await readErased(store))?.isErased) ?? (() => false);
  async function offerings(): Promise<Offering[]> {
    const all = await source.offerings();
    if (reading.asOf !== undefined && all.every(({ state }) => state === "finished")) throw new InputError(READ_WHOLE);
    return all.map((each) => (each.numbered ? each : offeringWithout(each, isErased)));
  }
  const plan = await planStudy(study, { ...source, offerings }, options);
  const id = digest(options, plan.tasks);
  return { plan, report: newReport({ id, study, options, selection: null }), revisions: [] };
}

/** `--course` and `--term` name a gradebook's offering. Where the data has names of its own, they choose among them. */
function selectionOf({ course, term, ...flags }: Flags): Selection {
  return parseFlags(selection, { ...(course && { courses: [course] }), ...(term && { terms: [term] }), ...flags });
}

/** A study with an as-of day of its own applies it to finished offerings, so the reader must leave them whole. */
function readerOptions(study: StudyName, { asOf, ...flags }: Flags): ReturnType<typeof exportOptionsOf> {
  return exportOptionsOf(asOf === undefined || "asOf" in STUDIES[study].options.shape ? flags : { ...flags, asOf });
}

async function savedIn(folder: string): Promise<SavedResults> {
  await mkdir(folder, { recursive: true }).catch((error: NodeJS.ErrnoException) => {
    throw new InputError(`--out must be a folder that can be written to (${error.code}).`);
  });
  return {
    keys: async () => new Set(await readdir(folder)),
    get: (key) => readFile(join(folder, key), "utf8"),
    async put(key, json) {
      // A run that is killed must not leave half a result for the next to trust.
      const unfinished = join(folder, `${key}.${process.pid}`);
      await writeFile(unfinished, json);
      await rename(unfinished, join(folder, key));
    },
  };
}

async function writeOutputs(folder: string, { document, html, tables }: Outputs, json: string): Promise<string[]> {
  const files: [string, string | Uint8Array][] = [
    [`${document.study}.html`, html],
    [`${document.study}.json`, json],
    ...tables.map(([table, parquet]): [string, Uint8Array] => [`${table}.parquet`, parquet]),
  ];
  for (const [name, content] of files) await writeFile(join(folder, name), content);
  return files.map(([name]) => join(folder, name));
}
