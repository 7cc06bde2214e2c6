import { isDeepStrictEqual } from "node:util";
import { Fault, type Problems } from "../../problems.ts";
import { type Columns, type RecordOf, readRecords } from "../../table/records.ts";
import type { Table } from "../../table/rows.ts";
import { Findings } from "../findings.ts";
import { keyOf } from "../headings.ts";
import { type RosterTable, recognise, TABLES, type TableName } from "./tables.ts";

export type RosterRecord<T extends TableName> = RecordOf<(typeof TABLES)[T]>;

/** A OneRoster bundle as plain JSON, with ids, titles, marks and dates but no names. */
export type Roster = {
  /** Whether any table holds only changes, and so needs an earlier bundle. */
  delta: boolean;
  /** A record whose status is `tobedeleted` stays, so that what refers to it can be told from a broken reference. */
  tables: { [T in TableName]?: { delta: boolean; records: RosterRecord<T>[] } };
};

type AnyRecord = RosterRecord<"users">;
type AnyTables = Record<string, { delta: boolean; records: AnyRecord[] }>;

const NO_RESULTS = new Fault("no-marks", "This bulk table has no rows, so it would wipe every mark. Export it again.");
const REPEATED_ID = new Fault("repeated-id", "An earlier row has this sourcedId and different values. Remove one.");

/** Reads the tables of one bundle. Null if it was refused; the problems say why. */
export async function readRoster(tables: Table[], problems: Problems): Promise<Roster | null> {
  const recognised = tables.map(recognise).filter((table) => table !== null);
  const manifest = recognised.find(({ kind }) => kind === "manifest");
  const findings = new Findings(problems, (manifest ?? tables[0])?.file.name ?? "");
  const declared = modesIn(manifest);

  const read: AnyTables = {};
  for (const kind of Object.keys(TABLES) as TableName[]) {
    const mode = declared.get(keyOf(`file.${kind}`));
    const parts = recognised.filter((table) => table.kind === kind);
    if (parts.length > 0) {
      const records = await recordsOf(parts, TABLES[kind], findings);
      // Bulk files should leave the status blank, but some fill it, so the manifest is believed first.
      read[kind] = { delta: mode ? mode === "delta" : records.some(({ status }) => status !== null), records };
      const isEmpty = kind === "results" && records.length === 0 && mode !== "delta" && !findings.refused;
      if (isEmpty) findings.error(NO_RESULTS, { file: parts[0]!.file.name });
    } else if (mode === "bulk" || mode === "delta") {
      findings.error(new Fault("missing-table", `The manifest lists ${kind}.csv, but the bundle has no such table.`));
    }
  }
  return findings.refused ? null : rosterOf(read);
}

function modesIn(manifest: RosterTable | undefined): Map<string, string> {
  if (manifest === undefined) return new Map();
  const [property, value] = ["propertyname", "value"].map((heading) => manifest.headings.indexOf(heading));
  const modes = manifest.head.map((cells) => [keyOf(cells[property!] ?? ""), keyOf(cells[value!] ?? "")] as const);
  return new Map(modes.filter(([, mode]) => mode === "bulk" || mode === "delta"));
}

async function recordsOf(parts: RosterTable[], columns: Columns, findings: Findings): Promise<AnyRecord[]> {
  const records = new Map<string, AnyRecord>();
  for (const table of parts) {
    const place = { file: table.file.name, row: table.headerRow };
    const lacks = Object.keys(columns).filter(
      (key) => columns[key]!.need !== "optional" && !table.headings.includes(key),
    );
    for (const column of lacks) {
      findings.error(new Fault("missing-column", `OneRoster's ${table.kind} table needs this column.`), {
        ...place,
        column,
      });
    }
    if (lacks.length > 0) continue;

    await readRecords(table, columns, findings, {
      offeringOf: () => undefined,
      take(shared, row) {
        const record = { ...shared } as AnyRecord;
        const earlier = records.get(record.sourcedid) ?? record;
        const [before, now] = [earlier.datelastmodified ?? "", record.datelastmodified ?? ""];
        if (before === now && !isDeepStrictEqual(earlier, record))
          findings.error(REPEATED_ID, { ...place, row, column: "sourcedid" });
        else if (before <= now) records.set(record.sourcedid, record);
      },
    });
  }
  return [...records.values()];
}

/** The roster after a later bundle: a bulk table replaces its forerunner, a delta changes it, an absent one leaves it. */
export function applyRoster(earlier: Roster | null, later: Roster): Roster {
  const tables = { ...earlier?.tables } as AnyTables;
  for (const [kind, table] of Object.entries(later.tables as AnyTables)) {
    const base = table.delta ? tables[kind] : undefined;
    const records = new Map(base?.records.map((record) => [record.sourcedid, record]));
    for (const record of table.records) {
      // A change that arrives late does not undo a newer one.
      const known = records.get(record.sourcedid)?.datelastmodified ?? "";
      if ((record.datelastmodified ?? known) >= known) records.set(record.sourcedid, record);
    }
    tables[kind] = { delta: base?.delta ?? table.delta, records: [...records.values()] };
  }
  return rosterOf(tables);
}

/** The roster with nothing of this student in it. */
export function rosterWithout({ delta, tables }: Roster, studentId: string): Roster {
  const without = <R>(table: { delta: boolean; records: R[] } | undefined, column: keyof R) =>
    table && { ...table, records: table.records.filter((record) => record[column] !== studentId) };
  const kept = {
    ...tables,
    users: without(tables.users, "sourcedid"),
    enrollments: without(tables.enrollments, "usersourcedid"),
    results: without(tables.results, "studentsourcedid"),
  };
  return { delta, tables: Object.fromEntries(Object.entries(kept).filter(([, table]) => table !== undefined)) };
}

function rosterOf(tables: AnyTables): Roster {
  return { delta: Object.values(tables).some(({ delta }) => delta), tables };
}
