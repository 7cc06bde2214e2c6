/** What the API serves and the console draws. Marks are out of `out_of`. */

/** Cluster 1 has the lowest mean. */
export type Cluster = { cluster: number; students: number; mean: number; sd: number };

/** Null stands for no cluster: the student has left, or has no mark yet. */
export type Flow = { from: number | null; to: number | null; students: number };

export type Step = {
  /** The assessment just marked. Null for the ranking at the end of term. */
  assessment: string | null;
  k: number;
  /** Null where it was not measured. */
  silhouette: number | null;
  clusters: Cluster[];
  /** From the step before. */
  flows: Flow[];
};

export type Migration = {
  course: string;
  term: string;
  out_of: number;
  steps: Step[];
  /** These count students at the latest assessment. */
  counts: { students: number; up: number; down: number; critical: number };
};

export const MOVES = ["up", "down", "stayed"] as const;

/** `lowest`: in the lowest cluster. `falling`: just dropped, on a falling mean, into the one above it. */
export const CRITICAL_REASONS = ["lowest", "falling"] as const;

/** Each list has an entry for each assessment. `move` and `critical` are for the latest. */
export type StudentPath = {
  student_id: string;
  programme: string | null;
  means: (number | null)[];
  sds: (number | null)[];
  clusters: (number | null)[];
  final_cluster: number | null;
  move: (typeof MOVES)[number] | null;
  critical: (typeof CRITICAL_REASONS)[number] | null;
};
