/** An upload's report: what its files said by themselves, and how they fit with the other uploads now. */
import type { Finding } from "../assembly/evidence.ts";
import type { OfferingName, OfferingState } from "../domain/offering.ts";
import { errorsFirst } from "../ingest/problems.ts";
import type { ExportReport, OutcomeMatch } from "../ingest/reading.ts";
import { entryKey } from "../storage/parts.ts";
import type { AssemblyRecord, Revision, Upload } from "../storage/upload-records.ts";

type Accepted = OfferingName & {
  state: OfferingState;
  as_of_day: number | null;
  enrolments: number;
  assessments: number;
};

export type StoredReport = ExportReport & {
  accepted: Accepted[];
  outcomes: OutcomeMatch[];
  /** Running offerings that this upload has no data for. */
  notRefreshed: OfferingName[];
};

export type UploadReport = StoredReport & { held: OfferingName[] };

/** What became of an upload's gradebooks and side files. */
export type Fate = {
  touched: AssemblyRecord[];
  accepted: AssemblyRecord[];
  held: AssemblyRecord[];
  refused: AssemblyRecord[];
  problems: ExportReport["problems"];
};

export function acceptedLine({ course, term, state, asOfDay, counts }: Revision): Accepted {
  return { course, term, state, as_of_day: asOfDay, enrolments: counts.enrolments, assessments: counts.assessments };
}

export function fateOf({ id, deltaProblems = [] }: Upload, assemblies: AssemblyRecord[]): Fate {
  const touched = assemblies.filter(({ uploads }) => uploads.includes(id));
  const own = ({ findings }: AssemblyRecord): Finding[] => findings.filter(({ uploads }) => uploads.includes(id));
  const {
    accepted = [],
    held = [],
    refused = [],
  } = Object.groupBy(
    touched.filter(({ gradebookUploads }) => gradebookUploads.includes(id)),
    (assembly) =>
      assembly.revision === null ? "refused" : own(assembly).some(({ rule }) => rule === "held") ? "held" : "accepted",
  );
  const problems = touched.flatMap(own).map(({ uploads: _, ...problem }) => problem);
  return { touched, accepted, held, refused, problems: [...deltaProblems, ...problems] };
}

export function reportOf(stored: StoredReport, { touched, accepted, held, refused, problems }: Fate): UploadReport {
  const matches = new Map(touched.flatMap(({ key, match }) => (match ? [[key, match]] : [])));
  const strays = stored.outcomes.filter((line) => !matches.has(entryKey(line)));
  // Side files by themselves are accepted into the offerings that they are about.
  const brought = stored.accepted.length + accepted.length + held.length + refused.length > 0 ? accepted : touched;
  return {
    ...stored,
    problems: errorsFirst([...stored.problems, ...problems]),
    accepted: [...stored.accepted, ...brought.flatMap(({ revision }) => (revision ? acceptedLine(revision) : []))],
    held: held.map(({ name }) => name),
    refused: [...stored.refused, ...refused.map(({ name }) => name)],
    outcomes: [...matches.values(), ...strays],
  };
}
