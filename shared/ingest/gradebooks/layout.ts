import type { Gradebook } from "./gradebook.ts";
import type { Grid, Header, Row } from "./grid.ts";
import type { Unscored } from "./marks.ts";
import type { GradebookOptions } from "./options.ts";

/** Where a format keeps one assessment. Reading its cells is the same for every format. */
export type Item = {
  title: string;
  /** The vendor's own id. */
  id?: string | undefined;
  /** The column of marks. */
  column: number;
  max?: number | null;
  /** A column that gives the maximum on each row. */
  maxColumn?: number | undefined;
  /** Bare numbers are out of this, and not points, as in a column of percentages. */
  outOf?: number | undefined;
  weight?: number | null;
  dueDate?: string | null;
  quiz?: boolean;
  /** A column that says when the work was handed in. With a date and no mark, the work is pending. */
  submittedColumn?: number | undefined;
  /** Other columns that it draws on. */
  alsoReads?: number[];
  /** The format's own ways of saying that there is no score. */
  statusOf?(text: string, row: Row): Unscored | undefined;
  /** In a long table, the row that holds this student's mark. */
  rowOf?(student: Row): Row | undefined;
};

/** Where a format keeps one class. */
export type Layout = Partial<Pick<Gradebook, "course" | "term" | "exportedAt" | "recordsSubmissions">> & {
  /** A row for each student. */
  students: Row[];
  /** Columns of ids, the best first. With none, the rows are numbered. */
  ids: number[];
  /** Undoes what the format does to an id. */
  cleanId?(text: string): string;
  items: Item[];
  isInactive?(row: Row): boolean;
  /** Typed by hand, so maxima are inferred where none is given, and a mark far above its maximum is a mistake. */
  typed?: boolean;
  /** Rows that hold marks, where those are not just the students' rows. */
  markRows?: Row[];
};

export type Format = {
  name: string;
  /** Whether this row is the format's header. `below` is the next few rows. */
  isHeader(header: Header, below: string[][]): boolean;
  layouts(grid: Grid, options: GradebookOptions): Layout[];
};
