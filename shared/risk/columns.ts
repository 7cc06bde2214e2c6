/** The columns of a feature row, under the topic that a reason would speak of. `setting` is the same for a whole class. */
export const TOPICS = {
  setting: [
    "day",
    "elapsed",
    "autumn",
    "workReached",
    "daysToNextDue",
    "newestAge",
    "newestHandedIn",
    "classGrade",
    "classEducation",
    "classAttempts",
    "quizWeight",
    "itemCount",
  ],
  attempts: ["previousAttempts", "bankedShare"],
  workload: ["credits", "extraCredits"],
  preparation: ["education"],
  registration: ["registeredDay", "registeredLater"],
  grade: ["grade", "gradeRank", "pointsLost"],
  marks: [
    "markCount",
    "meanMark",
    "lowestMark",
    "markSpread",
    "meanRank",
    "weightedRank",
    "lowestRank",
    "assignmentMark",
    "assignmentRank",
    "quizMark",
    "quizRank",
    "recentRank",
    "rankTrend",
    "newestMark",
    "newestRank",
    "secondRank",
  ],
  missing: [
    "missedCount",
    "gap",
    "weightedGap",
    "assignmentGap",
    "quizGap",
    "recentGap",
    "mostCommonSkipped",
    "missedInARow",
    "newestGap",
    "secondGap",
  ],
  timing: ["meanLead", "assignmentLead", "quizLead", "recentLead", "newestLead", "lateShare", "daysSinceWork"],
  activity: ["weekVolume", "monthVolume", "totalVolume", "activeDays", "daysAway", "activityTrend"],
} as const;

export type Topic = keyof typeof TOPICS;
type ColumnName = (typeof TOPICS)[Topic][number];

export const COLUMN_NAMES: ColumnName[] = Object.values(TOPICS).flat();

/** Where each column is in a row. */
export const COLUMN = Object.fromEntries(COLUMN_NAMES.map((name, at) => [name, at])) as Record<ColumnName, number>;
