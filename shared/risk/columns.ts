/**
 * The columns of a feature row, under the topic that a reason would speak of. `setting` is the same for a whole class,
 * and says only where the course stands: columns that describe the course let a model memorise past offerings.
 */
export const TOPICS = {
  setting: ["progress", "autumn", "workReached", "itemsReached"],
  attempts: ["previousAttempts", "bankedShare"],
  workload: ["otherCredits", "creditsOnRepeat"],
  preparation: ["educationLead", "lowEducation"],
  registration: ["registeredLater"],
  grade: ["grade", "meanMark", "markLead"],
  marks: ["recentMarkLead", "weightedRank", "rankTrend", "weightedLead", "newestMarkLead", "quizMark", "lowMarks"],
  missing: [
    "missedShare",
    "missedInARow",
    "nothingDone",
    "newestMissing",
    "assignmentLapses",
    "recentLapses",
    "workAhead",
    "pendingCount",
  ],
  timing: ["daysSinceWork", "lateness", "earliness", "placeInQueue", "newestPlaceInQueue"],
  activity: ["weekVolume", "monthVolume", "totalVolume", "activeDays", "daysAway", "activityTrend"],
} as const;

export type Topic = keyof typeof TOPICS;
export type ColumnName = (typeof TOPICS)[Topic][number];

export const COLUMN_NAMES: ColumnName[] = Object.values(TOPICS).flat();

/** Where each column is in a row. */
export const COLUMN = Object.fromEntries(COLUMN_NAMES.map((name, at) => [name, at])) as Record<ColumnName, number>;
