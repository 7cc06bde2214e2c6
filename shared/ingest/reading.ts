import type { Offering, OfferingName } from "../domain/offering.ts";
import type { ExportOptions } from "./options.ts";

/** `name` is the path inside the export, as reports show it; `path` is where to read the bytes. */
export type ExportFile = {
  name: string;
  path: string;
  /** When it was uploaded, as ISO 8601. Now, unless given. */
  receivedAt?: string | undefined;
};

/** One rule broken in one column of one file, however often. It never quotes a student's data. */
export type Problem = {
  /** An error refuses the offerings that it touches; a warning says what was assumed. */
  severity: "error" | "warning";
  rule: string;
  file: string | null;
  /** The first row that breaks the rule, counted from 1 as a spreadsheet shows it. */
  row: number | null;
  column: string | null;
  /** How many rows break it. */
  count: number;
  /** What is wrong and what to change. */
  message: string;
};

export type FileReport = {
  name: string;
  /** What it was read as, such as "OULAD studentInfo"; null when it was not recognised. */
  format: string | null;
  rows: number;
  /** What was worked out rather than stated, as sentences. */
  inferred?: string[];
  ignoredColumns?: string[];
  ignoredRows?: number[];
};

/** How the outcomes extract fits one offering. */
export type OutcomeMatch = OfferingName & {
  /** Students in the extract, in the gradebooks, and in both. */
  rows: number;
  students: number;
  matched: number;
  /** Whether they finish the offering, so that it is trained on. */
  used: boolean;
};

export type ExportReport = {
  files: FileReport[];
  problems: Problem[];
  /** Offerings left out because of an error. */
  refused: OfferingName[];
  /** Tables that must arrive before anything can be read. */
  waitingFor: string[];
};

export type ExportReading = {
  /** `earlymark.json`, overridden by the options given. */
  options: ExportOptions;
  /** By term start, then course. */
  offerings: Offering[];
  /** The ids of each offering's gradebooks in the order of their rows, by `scopeKey`. */
  rowOrders: Map<string, string[]>;
  report: ExportReport & { outcomes: OutcomeMatch[] };
};
