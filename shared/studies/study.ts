/**
 * What a study is. It plans independent tasks and combines their results, and knows nothing of where they run: worker
 * threads, the parts of a Batch array job and a function all call the same four steps.
 */
import type { Offering } from "../domain/offering.ts";
import type { ExportFile } from "../ingest/reading.ts";
import type { RowOf } from "../storage/parquet.ts";
import type { STUDY_RUN, STUDY_TABLES, StudyTable } from "../storage/study-tables.ts";
import type { Selection } from "./options.ts";

/** The paths given to the command, or an institution's stored data. */
export type Source = {
  /** For data that is not an offering, such as a survey or an ARFF file. */
  files: ExportFile[];
  /** It has been applied to the offerings, and not to the files. */
  selection?: Selection;
  /** By term start, then course; running and finished alike. Throws InputError when the files cannot be read. */
  offerings(): Promise<Offering[]>;
};

/** Plain JSON that holds its own seed. A saved result is reused when the input and the task are both the same. */
export type Task = {
  /** Roughly how many CPU seconds it takes. It orders and shares out the work, and gives the time left. */
  cost: number;
};

export type Done<Work, Result> = { task: Work; result: Result };

export type StudyRow<Table extends StudyTable> = Omit<RowOf<(typeof STUDY_TABLES)[Table]>, keyof typeof STUDY_RUN>;

export type Findings<Table extends StudyTable = StudyTable, Details = unknown> = {
  /** The answer in a few plain sentences. The report opens with it. It names no student. */
  finding: string;
  results: StudyRow<Table>[];
  /** Plain JSON: whatever else the report shows. */
  details: Details;
  /** Rows for tables beside the study's own. */
  tables?: { [Other in StudyTable]?: StudyRow<Other>[] };
};

export type Study<Options, Input, Work extends Task, Result, Table extends StudyTable, Details> = {
  /** Where `results` goes. */
  table: Table;
  /** Raised whenever a task's result would change, so that results saved by older code are not reused. */
  version: number;
  /**
   * Throws InputError, with the reason, for data that does not suit the study. The same data and options give the same
   * plan. `input` is copied to each thread, so it holds only plain data and typed arrays.
   */
  plan(source: Source, options: Options): Promise<{ input: Input; tasks: Work[] }>;
  /** The result is saved as JSON, so it holds no typed array or NaN. It names no student. */
  run(task: Work, input: Input): Result | Promise<Result>;
  /** `done` is in the order of the plan. */
  combine(done: Done<Work, Result>[], input: Input, options: Options): Findings<Table, Details>;
  /** A self-contained HTML page. Import the charts here, lazily, so that threads never load them. */
  report(findings: Findings<Table, Details>): Promise<string>;
};

export type AnyStudy = Study<unknown, unknown, Task, unknown, StudyTable, unknown>;
