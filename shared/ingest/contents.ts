/** What one export holds, before it is put together with any other. */
import { mkdtempDisposable } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, posix } from "node:path";
import type { Offering, OfferingName } from "../domain/offering.ts";
import { latestOf, termKey } from "../domain/term.ts";
import { type Bundle, classesOf, needsEarlier } from "./bundles.ts";
import { readRoster } from "./gradebooks/oneroster/roster.ts";
import { unreadHeadings } from "./gradebooks/oneroster/tables.ts";
import { readGradebook } from "./gradebooks/read.ts";
import { type Namer, namerFor } from "./naming.ts";
import type { ExportOptions } from "./options.ts";
import { readOuladExport } from "./oulad/export.ts";
import { type CalendarPart, type Origin, type Part, scopeKey } from "./parts.ts";
import { Fault, Problems } from "./problems.ts";
import type { ExportFile, ExportReport, FileReport } from "./reading.ts";
import { replayed } from "./replay.ts";
import { isOptionsFile, withSavedOptions } from "./saved-options.ts";
import { optionsWhereTheyFit } from "./shared-options.ts";
import { readSide } from "./side/read.ts";
import type { SideTable } from "./side/tables.ts";
import { offeringOf, partsOf, withAsOf } from "./snapshots.ts";
import { sortFiles } from "./sorting.ts";
import type { Table } from "./table/rows.ts";
import { unpack, withoutCopies } from "./unpack.ts";
import { reportUnrecognised } from "./unrecognised.ts";

export type Contents = {
  /** `earlymark.json`, overridden by the options given. */
  options: ExportOptions;
  /** From OULAD's tables. */
  offerings: Offering[];
  parts: Part[];
  bundles: Bundle[];
  report: ExportReport;
};

type Desk = {
  options: ExportOptions;
  namer: Namer;
  problems: Problems;
  reports: Map<string, FileReport>;
  onProgress: (message: string) => void;
};

const AFTER_AS_OF = new Fault("after-as-of", "This is dated after the as-of that was given, so it was not used.");

/** Reads and validates an export. Bad data never throws: it comes back in the report. */
export async function readContents(
  files: ExportFile[],
  given: ExportOptions,
  onProgress: (message: string) => void = () => {},
): Promise<Contents> {
  await using scratch = await mkdtempDisposable(join(tmpdir(), "earlymark-export-"));
  const problems = new Problems();
  const plain = await unpack(files, scratch.path, problems, onProgress);
  const reports = new Map<string, FileReport>(
    plain.map((file) => [file.name, { name: file.name, format: isOptionsFile(file) ? "options" : null, rows: 0 }]),
  );
  const ofOptions = new Problems();
  const options = await withSavedOptions(await withoutCopies(plain.filter(isOptionsFile), ofOptions), given, ofOptions);
  problems.include(ofOptions);

  const desk = { options, namer: namerFor(options), problems, reports, onProgress };
  const data = ofOptions.refusesAll ? [] : plain.filter((file) => !isOptionsFile(file));
  const { oulad, rosters, sides, others, damaged } = await sortFiles(data, desk.namer, problems);
  for (const pattern of ofOptions.refusesAll ? [] : desk.namer.unusedPatterns()) {
    problems.warn(new Fault("options", `"${pattern}" under files matches no table in this export.`));
  }

  // The calendar comes first, because it says which folders are named for terms.
  const ofKind = Map.groupBy(sides, ({ kind }) => kind === "calendar");
  // A folder's earlymark.json outlives a retraction, so its dates are as new as the first file that they apply to.
  const [firstReceipt = ""] = data.map(({ receivedAt }) => receivedAt).sort();
  const received = latestOf([firstReceipt, plain.find(isOptionsFile)?.receivedAt ?? ""]);
  const calendar = [...(await readSides(ofKind.get(true) ?? [], null, desk)), ...datesGiven(desk, received)];
  desk.namer = namerFor(
    options,
    calendar.map(({ term }) => term!),
  );

  const { parts: gradebooks, setAside } = await readGradebooks(others, sides, desk);
  const bundles = await readBundles(rosters, desk);
  const classes = bundles.flatMap((bundle) => (bundle.delta ? [] : classesOf(bundle, bundle.roster, problems)));
  const terms = [...Map.groupBy([...gradebooks, ...classes], ({ term }) => termKey(term!)).values()];
  const rest = await readSides(ofKind.get(false) ?? [], terms.length === 1 ? terms[0]![0]!.term : null, desk);
  const parts = asAsked([...gradebooks, ...classes, ...calendar, ...rest], desk);

  for (const { file, kind } of oulad) reports.get(file.name)!.format = `OULAD ${kind}`;
  const starts = calendar.flatMap((part) =>
    part.kind === "calendar" && !part.course && part.start ? [[part.term, part.start]] : [],
  );
  const { offerings, refused, waitingFor } = await readOuladExport(
    oulad,
    { ...options, termStarts: Object.fromEntries(starts) },
    {
      problems,
      onStart: (file) => onProgress(`Reading ${file}`),
      onRead: (file, rows) => Object.assign(reports.get(file)!, { rows }),
    },
  );

  const unread = [...setAside, ...damaged.map(({ name }) => offeringOf(desk.namer, desk.namer.of(name)))];
  const accepted = new Set(parts.filter(({ kind }) => kind === "gradebook").map(scopeKey));
  const lacking = new Map(unread.filter((name) => !accepted.has(scopeKey(name))).map((name) => [scopeKey(name), name]));
  const report = { files: [...reports.values()], problems: problems.list(), waitingFor };
  return { options, offerings, parts, bundles, report: { ...report, refused: [...refused, ...lacking.values()] } };
}

function originOf({ name, receivedAt }: ExportFile): Origin {
  return { file: name, receivedAt: receivedAt! };
}

/** A workbook's sheets share a report. */
function note({ reports }: Desk, file: ExportFile, found: Omit<FileReport, "name">): void {
  const { rows, inferred = [], ignoredColumns = [] } = reports.get(file.name)!;
  reports.set(file.name, {
    name: file.name,
    ...found,
    rows: rows + found.rows,
    inferred: [...inferred, ...(found.inferred ?? [])],
    ignoredColumns: [...ignoredColumns, ...(found.ignoredColumns ?? [])],
  });
}

/** Each file stands alone: one that cannot be read is set aside, and the others go through. */
async function readGradebooks(
  tables: Table[],
  sides: Table[],
  desk: Desk,
): Promise<{ parts: Part[]; setAside: OfferingName[] }> {
  const { namer, problems } = desk;
  const parts: Part[] = [];
  const setAside: OfferingName[] = [];
  const optionsFor = optionsWhereTheyFit(tables, sides, desk.options);
  for (const [file, sheets] of Map.groupBy(tables, ({ file }) => file)) {
    desk.onProgress(`Reading ${file.name}`);
    const naming = namer.of(file.name);
    const own = new Problems();
    const readings = [];
    for (const table of sheets)
      readings.push({ table, reading: await readGradebook(table, optionsFor(table, naming.options), own) });
    problems.include(own);

    const found = readings.flatMap(({ table, reading }) => (reading === null ? [] : [{ table, ...reading }]));
    for (const { table, reading } of readings) {
      if (reading !== null) continue;
      const sheet = new Fault("not-a-table", `The sheet "${table.sheet}" holds no marks, so it was not read.`);
      if (found.length > 0) problems.warn(sheet, { file: file.name });
      else if (reportUnrecognised(table, problems)) setAside.push(offeringOf(namer, naming));
    }
    for (const { table, gradebooks, ...report } of found) {
      note(desk, file, report);
      const named = found.length === 1 ? naming : namer.of(file.name, table.sheet!);
      if (gradebooks.length === 0) setAside.push(offeringOf(namer, named));
      for (const gradebook of gradebooks) {
        const made = partsOf(gradebook, originOf(file), namer, named, problems);
        if (made.length === 0) setAside.push(offeringOf(namer, named, gradebook));
        parts.push(...made);
      }
    }
  }
  return { parts, setAside };
}

async function readBundles(tables: Table[], desk: Desk): Promise<Bundle[]> {
  const bundles: Bundle[] = [];
  for (const [folder, alike] of Map.groupBy(tables, ({ file }) => posix.dirname(file.name))) {
    const own = new Problems();
    const roster = await readRoster(alike, own);
    desk.problems.include(own);
    for (const table of alike)
      note(desk, table.file, { format: "OneRoster", rows: 0, ignoredColumns: unreadHeadings(table) });
    const receivedAt = latestOf(alike.map(({ file }) => file.receivedAt!));
    const file = posix.join(folder, "manifest.csv");
    const isReplayedDelta = roster !== null && desk.options.replay !== undefined && needsEarlier(roster);
    if (isReplayedDelta) desk.problems.error(new Fault("replay", "A replay takes bulk bundles only."), { file }, []);
    else if (roster !== null)
      bundles.push({ kind: "bundle", file, receivedAt, roster, delta: needsEarlier(roster), options: desk.options });
  }
  return bundles;
}

/** `soleTerm` is the term of the export's gradebooks, if they have just one. */
async function readSides(tables: SideTable[], soleTerm: string | null, desk: Desk): Promise<Part[]> {
  const { namer, problems } = desk;
  const parts: Part[][] = [];
  for (const table of tables) {
    desk.onProgress(`Reading ${table.file.name}`);
    const naming = namer.of(table.file.name);
    const term = naming.options.term ?? (naming.termIsClear ? namer.term(naming.term!) : soleTerm);
    const read = await readSide(table, { origin: originOf(table.file), namer, naming, term, problems });
    note(desk, table.file, { format: table.kind, rows: read.rows, ignoredColumns: table.ignored });
    parts.push(read.parts);
  }
  return parts.flat();
}

function datesGiven({ options: { termStarts = {}, termEnds = {} }, namer }: Desk, receivedAt: string): CalendarPart[] {
  const dates = [
    ...Object.entries(termStarts).map(([term, start]) => ({ term, start, end: null })),
    ...Object.entries(termEnds).map(([term, end]) => ({ term, start: null, end })),
  ];
  const origin = { file: "earlymark.json", receivedAt };
  return dates.map(({ term, ...days }) => ({
    kind: "calendar",
    course: null,
    term: namer.term(term),
    ...origin,
    ...days,
  }));
}

function asAsked(parts: Part[], { options: { replay, asOf }, problems }: Desk): Part[] {
  const isReplay = replay !== undefined && parts.some(({ kind }) => kind === "gradebook");
  const kept = isReplay ? replayed(parts, replay, asOf) : parts;
  if (kept instanceof Fault) {
    problems.error(kept);
    return [];
  }
  const dated = withAsOf(kept, asOf);
  const filesOf = (some: Part[]): Set<string> => new Set(some.map(({ file }) => file));
  for (const file of filesOf(kept).difference(filesOf(dated))) problems.warn(AFTER_AS_OF, { file });
  return dated;
}
