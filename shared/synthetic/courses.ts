/** The courses of a made-up institution. */

export type SyntheticItem = { type: "TMA" | "CMA"; dueDay: number; weight: number };
export type SyntheticCourse = { name: string; difficulty: number; items: SyntheticItem[] };

export const COURSE_DAYS = 210;

/** A larger institution has more courses rather than larger ones. */
const STUDENTS_A_COURSE = 2000;

const SUBJECTS = [
  { subject: "Biology", difficulty: 0, essays: [21, 54, 90, 130, 175], quizzes: [12, 33, 66, 110, 150] },
  { subject: "History", difficulty: -0.2, essays: [26, 61, 100, 140, 182], quizzes: [] },
  { subject: "Maths", difficulty: 0.4, essays: [35, 82, 125, 170], quizzes: [10, 24, 45, 59, 68, 105, 145] },
  { subject: "Computing", difficulty: 0.15, essays: [18, 47, 88, 132, 178], quizzes: [30, 64, 120] },
];

export function coursesFor(students: number): SyntheticCourse[] {
  const levels = Math.ceil(students / STUDENTS_A_COURSE / SUBJECTS.length);
  return Array.from({ length: levels }, (_, level) =>
    SUBJECTS.map(({ subject, difficulty, essays, quizzes }) => {
      const quizShare = quizzes.length > 0 ? 25 : 0;
      const items: SyntheticItem[] = [
        ...essays.map((dueDay) => ({ type: "TMA" as const, dueDay, weight: (100 - quizShare) / essays.length })),
        ...quizzes.map((dueDay) => ({ type: "CMA" as const, dueDay, weight: quizShare / quizzes.length })),
      ];
      const name = `Synthetic ${subject}${levels > 1 ? ` ${level + 1}` : ""}`;
      return { name, difficulty, items: items.sort((a, b) => a.dueDay - b.dueDay) };
    }),
  ).flat();
}
