/** The studies' result tables. Infrastructure reads this file, so it imports nothing. */

/** Added to every row when it is written. A table holds many runs, so filter or group by `report_id`. */
export const STUDY_RUN = { institution: "string", report_id: "string" } as const;

export const STUDY_TABLES = {
  study_mil: {
    ...STUDY_RUN,
    course: "string",
    representation: "string",
    learner: "string",
    n: "int",
    accuracy: "double",
    sensitivity: "double",
    specificity: "double",
    baseline: "double",
  },
} as const;

export type StudyTable = keyof typeof STUDY_TABLES;
