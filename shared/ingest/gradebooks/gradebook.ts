import type { Assessment, Mark } from "../../domain/offering.ts";

/** What a file says about one class, whatever its format. Dates are ISO dates, as the file's own clock gives them. */
export type Gradebook = {
  /** The course and term that the file's cells give. `nameOfFile` has what its name gives. */
  course: string | null;
  term: { name: string; start: string | null; end: string | null } | null;
  /** The ISO instant that the file's cells give for its export. */
  exportedAt: string | null;
  /** The heading of the column that the ids came from. Null when they are row numbers, good for this file alone. */
  idColumn: string | null;
  /** Whether the format records submissions, so that work without a mark was not handed in. */
  recordsSubmissions: boolean;
  /** In column order. */
  assessments: GradebookAssessment[];
  /** In row order, each id once. */
  students: GradebookStudent[];
};

export type GradebookAssessment = Pick<Assessment, "name" | "kind" | "max" | "weight"> & {
  /** Unique in the gradebook, and the same in next week's export: the vendor's id, or else the title. */
  id: string;
  dueDate: string | null;
};

/** Missing work has no mark at all. */
export type GradebookMark = Pick<Mark, "assessment" | "status" | "score"> & { submittedDate: string | null };

export type GradebookStudent = {
  id: string;
  section: string | null;
  /** Suspended or made unavailable, on a date that the file does not give. */
  inactive: boolean;
  joinedDate: string | null;
  /** The first day out of the class. It may lie in the future. */
  leftDate: string | null;
  /** The cell of the `final` column: a number, or a grade such as `B+` or `W`. Null when blank or not asked for. */
  final: number | string | null;
  /** In assessment order, at most one for each. */
  marks: GradebookMark[];
};

export type GradebookReading = {
  /** Such as "Canvas" or "Plain table". */
  format: string;
  rows: number;
  /** Several when the file holds several classes. None when it was refused; the problems say why. */
  gradebooks: Gradebook[];
  /** What was worked out rather than stated, as sentences for the report. */
  inferred: string[];
  /** Headings that gave no id, mark, maximum or status. */
  ignoredColumns: string[];
  /** Rows that are neither the header, blank, nor a student's, counted from 1. */
  ignoredRows: number[];
};
