export const BANDS = ["low", "medium", "high", "unknown"] as const;
export type Band = (typeof BANDS)[number];

/** What a model says about one bag. Field names are the public ones. */
export type Estimate = {
  risk: number;
  /** With `p_withdraw` it sums to `risk`. Both are null when the history cannot tell the two apart. */
  p_fail: number | null;
  p_withdraw: number | null;
  band: Band;
  /** How many pieces of work the estimate rests on. */
  evidence_count: number;
  /** Whether the model was fitted on this institution's own outcomes. */
  calibrated: boolean;
  reasons: string[];
  /** What handing in the next item would do to the estimate, as a sentence. It is an association, not a promise. */
  next_step: string | null;
  /** The risk with that item handed in. Both are null when there is no such item, or it would lower the risk by little. */
  next_step_risk: number | null;
};

/** The same fields in CSV, JSON and Parquet. Times are ISO 8601, in UTC. */
export type Score = Estimate & {
  institution: string;
  course: string;
  term: string;
  student_id: string;
  as_of_day: number | null;
  data_as_of: string;
  model_id: string;
  scored_at: string;
  /** Since the previous served as-of, by the current model on both dates. */
  risk_change: number | null;
  /** Whether the offering is unlike the model's training data. Null when that cannot be told. */
  drift: boolean | null;
};
