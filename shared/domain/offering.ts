/** The canonical data model. Every format becomes this at ingest, and nothing after ingest knows a format. */

export const OUTCOMES = ["pass", "distinction", "fail", "withdrawn"] as const;
export type Outcome = (typeof OUTCOMES)[number];

export type Term = {
  name: string;
  /** ISO date of day 0. Terms are ordered by it, never by name. Null for `current`, which follows all others. */
  start: string | null;
};

export type Assessment = {
  /** Unique within the offering; the API names an assessment by it. */
  id: string;
  /** What an adviser would call it, such as "TMA 2". */
  name: string;
  /** `exam` is the final examination. It is part of the outcome, so it never enters a bag. */
  kind: "assignment" | "quiz" | "exam";
  weight: number | null;
  max: number | null;
  dueDay: number | null;
  /** Whether its column gained marks between the last two exports. Absent until there are two. */
  filling?: boolean;
  /** Its place among the columns of the gradebook that it came from. */
  column?: number;
};

/** Missing work has no Mark at all. Students with equal marks may share one, so it is never changed in place. */
export type Mark = {
  /** Index into the offering's assessments. */
  assessment: number;
  /** `pending` is handed in and unmarked. Neither it nor `excused` ever counts as zero. */
  status: "scored" | "pending" | "excused";
  /** Raw points; null unless scored. */
  score: number | null;
  submittedDay: number | null;
  /** Carried over from an earlier attempt at the course. */
  banked: boolean;
};

/** Clicks on each active day, in day order. */
export type Activity = { days: number[]; clicks: number[] };

/** Read by the fairness audit and by no risk model. */
export const PROTECTED_ATTRIBUTES = ["gender", "age", "disability", "deprivation", "region"] as const;
export type ProtectedAttributes = Record<(typeof PROTECTED_ATTRIBUTES)[number], string | null>;

export type Enrolment = {
  studentId: string;
  registeredDay: number | null;
  leftDay: number | null;
  outcome: Outcome | null;
  finalMark: number | null;
  previousAttempts: number | null;
  credits: number | null;
  /** Highest qualification on entry, from 0 (none) to 4 (postgraduate). */
  education: number | null;
  attributes: ProtectedAttributes;
  /** The student's class group or programme, where the gradebook names one. */
  section?: string | undefined;
  /** In assessment order, at most one for each. */
  marks: Mark[];
  /** Null when the export has no activity for this offering, which is not the same as an inactive student. */
  activity: Activity | null;
};

/** `ended`: the term was over at the export's as-of and outcomes are awaited, so it is neither scored nor trained on. */
export type OfferingState = "running" | "ended" | "finished";

/** An offering is finished once this share of the students who stayed have an outcome. */
export const FINISHED_SHARE = 0.9;

export type OfferingName = { course: string; term: string };

/** An offering without its people. */
export type OfferingOutline = {
  course: string;
  term: Term;
  lengthDays: number | null;
  state: OfferingState;
  /** The day that the data describes. Null once finished, and where the course's first day is unknown. */
  asOfDay: number | null;
  /** In the order of time, as far as it is known. The order of rows in a file changes nothing. */
  assessments: Assessment[];
  /** What that order rests on when due days do not give it: weekly exports, or only the file's columns. */
  orderedBy?: "exports" | "columns";
  /** False where a blank may be work that is handed in and not yet marked. */
  recordsSubmissions?: boolean;
  /** The ids are row numbers, which belong to this revision alone and make no student's history. */
  numbered?: boolean;
};

/** Enrolments are sorted by student id. Unless it is finished, an offering holds nothing later than its as-of day. */
export type Offering = OfferingOutline & { enrolments: Enrolment[] };

export function isAtRisk(outcome: Outcome): boolean {
  return outcome === "fail" || outcome === "withdrawn";
}

/** An unknown registration day counts as before the start; a student is gone on their leaving day. */
export function isEnrolledOn(enrolment: Pick<Enrolment, "registeredDay" | "leftDay">, day: number): boolean {
  return (enrolment.registeredDay ?? -Infinity) <= day && day < (enrolment.leftDay ?? Infinity);
}

/** A mark with no date was there when the file was exported. */
export function marksUpTo(marks: Mark[], day: number): Mark[] {
  return marks.filter((mark) => (mark.submittedDay ?? -Infinity) <= day);
}

export function activityUpTo(activity: Activity | null, day: number): Activity | null {
  if (activity === null) return null;
  const end = activity.days.findLastIndex((active) => active <= day) + 1;
  return { days: activity.days.slice(0, end), clicks: activity.clicks.slice(0, end) };
}

export function compareTerms(a: Term, b: Term): number {
  return Number(a.start === null) - Number(b.start === null) || compareText(a.start ?? "", b.start ?? "");
}

/** Code-unit order: unlike localeCompare, it is the same on every machine. */
export function compareText(a: string, b: string): number {
  return a < b ? -1 : a > b ? 1 : 0;
}
