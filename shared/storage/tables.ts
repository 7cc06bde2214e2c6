/** The tables that analysts query. Parquet files, `earlymark query` and the Glue catalogue all come from here. */
import { STUDY_TABLES } from "./study-tables.ts";

export type ScalarType = "string" | "int" | "double" | "boolean" | "timestamp";
export type ColumnType = ScalarType | { list: ScalarType | Columns };
export type Columns = { readonly [name: string]: ColumnType };

const OFFERING = { institution: "string", course: "string", term: "string" } as const;

const SCORE = {
  ...OFFERING,
  student_id: "string",
  as_of_day: "int",
  data_as_of: "timestamp",
  risk: "double",
  p_fail: "double",
  p_withdraw: "double",
  band: "string",
  evidence_count: "int",
  calibrated: "boolean",
  reasons: { list: "string" },
  model_id: "string",
  scored_at: "timestamp",
  risk_change: "double",
  drift: "boolean",
  next_step: "string",
  next_step_risk: "double",
} as const;

const ENROLMENT = {
  ...OFFERING,
  student_id: "string",
  registered_day: "int",
  left_day: "int",
  outcome: "string",
  final_mark: "double",
  previous_attempts: "int",
  credits: "double",
  education: "int",
  gender: "string",
  age: "string",
  disability: "string",
  deprivation: "string",
  region: "string",
  section: "string",
} as const;

export const MARK = {
  assessment: "string",
  status: "string",
  score: "double",
  submitted_day: "int",
  banked: "boolean",
} as const;

export const RESULT_TABLES = {
  scores: SCORE,
  score_history: SCORE,
  metrics: {
    institution: "string",
    source: "string",
    model_id: "string",
    recipe: "string",
    chosen: "boolean",
    validation_term: "string",
    day: "int",
    n: "int",
    auc: "double",
    brier: "double",
    ece: "double",
  },
  enrolments: ENROLMENT,
  bags: {
    ...OFFERING,
    student_id: "string",
    as_of_day: "int",
    outcome: "string",
    instance_count: "int",
    instances: { list: MARK },
  },
  grades: {
    ...OFFERING,
    as_of_day: "int",
    data_as_of: "timestamp",
    model_id: "string",
    n: "int",
    without_outcome: "int",
    at_risk: "int",
    expected_at_risk: "double",
    in_high_band: "int",
    at_risk_in_high_band: "int",
    auc: "double",
    brier: "double",
    ece: "double",
  },
  follow_ups: {
    ...OFFERING,
    student_id: "string",
    id: "string",
    kind: "string",
    note: "string",
    author: "string",
    created_at: "timestamp",
  },
  ...STUDY_TABLES,
} as const satisfies Record<string, Columns>;

export type ResultTable = keyof typeof RESULT_TABLES;
