import { isEnrolledOn, type Mark, type Offering, type OfferingState } from "../domain/offering.ts";
import { scopeKey } from "./parts.ts";
import type { ExportReading, FileReport } from "./reading.ts";

export type OfferingSummary = {
  course: string;
  term: string;
  termStart: string | null;
  state: OfferingState;
  asOfDay: number | null;
  lengthDays: number | null;
  counts: {
    enrolments: number;
    /** On the as-of day; null once finished. */
    enrolled: number | null;
    outcomes: number;
    assessments: number;
    marks: number;
    /** Null when the export has no activity for this offering. */
    clicks: number | null;
  };
};

/** Every cell of an offering, for checking a reading against its source. A gradebook's assessments go by name, and OULAD's by id. */
export type Gradebook = {
  students: string[];
  assessments: { name: string; max: number | null }[];
  marks: Record<string, Record<string, number | Exclude<Mark["status"], "scored"> | "missing">>;
};

export type Inspection = Partial<Gradebook> &
  Pick<FileReport, "ignoredColumns" | "ignoredRows"> & {
    report: ExportReading["report"];
    offerings: (OfferingSummary & Partial<Gradebook>)[];
  };

/** What `inspect --json` prints. With `full`, each offering has its gradebook, and a lone one has it at the top too. */
export function inspectionOf({ report, offerings, rowOrders }: ExportReading, { full = false } = {}): Inspection {
  const gradebooks = full ? offerings.map((offering) => gradebookOf(offering, rowOrders)) : [];
  const [file, ...others] = report.files.filter(({ format }) => format !== "options");
  const { ignoredColumns = [], ignoredRows = [] } = file ?? {};
  return {
    report,
    offerings: offerings.map((offering, at) => ({ ...summaryOf(offering), ...gradebooks[at] })),
    ...(gradebooks.length === 1 ? gradebooks[0] : {}),
    ...(full && others.length === 0 ? { ignoredColumns, ignoredRows } : {}),
  };
}

function summaryOf({ course, term, state, asOfDay, lengthDays, assessments, enrolments }: Offering): OfferingSummary {
  const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);
  const counts = {
    enrolments: enrolments.length,
    enrolled: asOfDay === null ? null : enrolments.filter((enrolment) => isEnrolledOn(enrolment, asOfDay)).length,
    outcomes: enrolments.filter(({ outcome }) => outcome !== null).length,
    assessments: assessments.length,
    marks: sum(enrolments.map(({ marks }) => marks.length)),
    clicks: enrolments[0]?.activity ? sum(enrolments.map(({ activity }) => sum(activity!.clicks))) : null,
  };
  return { course, term: term.name, termStart: term.start, state, asOfDay, lengthDays, counts };
}

function gradebookOf(
  { course, term, assessments, enrolments }: Offering,
  rowOrders: ExportReading["rowOrders"],
): Gradebook {
  const ids = new Set(enrolments.map(({ studentId }) => studentId));
  const listed = rowOrders.get(scopeKey({ course, term: term.name }))?.filter((id) => ids.has(id));
  const columns = assessments
    .map(({ id, name, max, column }, at) => ({ name: column === undefined ? id : name, max, at, place: column ?? at }))
    .sort((a, b) => a.place - b.place);
  function cellsOf(marks: Mark[]): Gradebook["marks"][string] {
    const cells = new Map(marks.map((mark) => [mark.assessment, mark.status === "scored" ? mark.score! : mark.status]));
    return Object.fromEntries(columns.map(({ name, at }) => [name, cells.get(at) ?? "missing"]));
  }
  return {
    students: [...new Set(listed).union(ids)],
    assessments: columns.map(({ name, max }) => ({ name, max })),
    marks: Object.fromEntries(enrolments.map(({ studentId, marks }) => [studentId, cellsOf(marks)])),
  };
}
