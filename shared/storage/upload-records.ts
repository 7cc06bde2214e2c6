/** What the table holds about uploads, and the revisions of offerings that they bring. */
import type { Finding } from "../assembly/evidence.ts";
import type { OfferingName, OfferingState } from "../domain/offering.ts";
import type { ExportOptions } from "../ingest/options.ts";
import type { Part, Scope } from "../ingest/parts.ts";
import type { OutcomeMatch, Problem } from "../ingest/reading.ts";
import type { Collection, Opener } from "./collection.ts";

/** Data from different sources never trains, or is scored by, the same model. */
export type Source = "live" | `replay:${string}` | `synthetic:${string}`;

export type Upload = {
  id: string;
  /** The folder or archive under the institution's prefix; empty for the files that lie loose there. */
  name: string;
  /** Whether the uploader listed its files beforehand. If not, the export is read after a quiet period. */
  announced: boolean;
  options: ExportOptions;
  synthetic: boolean;
  createdAt: string;
  /** Identifies the file that arrived last. */
  lastArrival: string | null;
  reading: Reading | null;
  /** Each applies to the files received by then. A folder can go on to receive others. */
  confirmedAt?: string;
  retractedAt?: string;
  /** The times between which a folder's files were taken back, while its earlier ones were kept. */
  retractedSpans?: [from: string, to: string][];
  /** The reading and decisions that its offerings have been told of. */
  dispatched?: string;
  /** What its OneRoster deltas made of the bundles before them. */
  deltaProblems?: Problem[];
};

/** One pass over an upload's files. A late file brings another. */
export type Reading = {
  /** A hash of the upload's listing. It also names the validation report. */
  id: string;
  listedAt: string;
  lastArrival: string | null;
  /** Offerings that came whole. Whether a gradebook's is accepted depends on the other uploads. */
  accepted: number;
  refused: number;
  sideFiles: number;
  /** What a folder's `earlymark.json` said. */
  options?: ExportOptions;
  waitingFor: string[];
  firstError: string | null;
  /** If so, its raw files are deleted as soon as they are read. */
  mayHoldErased: boolean;
};

/** One state of an offering. */
export type Revision = OfferingName & {
  /** A hash of the content, which names its files. */
  id: string;
  /** The upload that brought its latest marks. */
  upload: string;
  source: Source;
  receivedAt: string;
  termStart: string | null;
  state: OfferingState;
  asOfDay: number | null;
  dataAsOf: string;
  counts: { enrolments: number; assessments: number; passed: number; atRisk: number };
  /** Its ids are row numbers, so its scores join no student's history. */
  numbered: boolean;
  seed: number | null;
  deep: boolean | null;
};

export type Provenance = Pick<Revision, "upload" | "source" | "seed" | "deep"> & {
  /** Orders the readings of one upload. */
  listedAt: string;
};

type About = Provenance & Scope & { key: string; receivedAt: string; hasResults: boolean };

export type PartEntry = About & { kind: Part["kind"] | "bundle"; file: string; part: string; delta: boolean };

/** Something that an upload says about the offerings of a scope: a stored part, or a whole revision. */
export type Entry = PartEntry | (About & { kind: "whole"; file: null; revision: Revision });

/** What the entries in force make of one offering. */
export type AssemblyRecord = {
  key: string;
  name: OfferingName;
  /** A hash of those entries. */
  basis: string;
  changedBy: string;
  /** The term's last day, if those entries say that the offering is running. */
  runsUntil?: string | null;
  /** Whether a later term has data from after that day, which ends it. */
  overtaken?: boolean;
  revision: Revision | null;
  /** Every spelling that it has been published under. */
  names: OfferingName[];
  uploads: string[];
  gradebookUploads: string[];
  match: OutcomeMatch | null;
  findings: Finding[];
};

/** An offering that waits to be assembled again. It is set aside when its message is dead-lettered. */
export type Building = OfferingName & { id: string; upload: string; addsHistory: boolean; setAside?: true };

export type UploadRecords = {
  /** One row, `CURRENT`. */
  source: Collection<{ source: Source; claimedBy: string }>;
  uploads: Collection<Upload>;
  /** By term, course and upload. */
  entries: Collection<Entry>;
  /** The same entries, by upload. */
  brought: Collection<Entry>;
  building: Collection<Building>;
  assemblies: Collection<AssemblyRecord>;
  /** By offering: each revision that has been current, unless its upload was retracted. */
  revisions: Collection<Revision>;
};

export function uploadRecords(open: Opener): UploadRecords {
  return {
    source: open("source"),
    uploads: open("uploads"),
    entries: open("entries"),
    brought: open("brought"),
    building: open("building"),
    assemblies: open("assemblies"),
    revisions: open("revisions"),
  };
}
