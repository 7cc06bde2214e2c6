/** How made-up students behave. It is meant to look plausible, and no claim of accuracy rests on it. */
import { type Random, randomIndex, randomNormal } from "../stats/random.ts";
import { COURSE_DAYS, type SyntheticCourse } from "./courses.ts";

export type SyntheticStudent = {
  ability: number;
  diligence: number;
  /** From this day life gets in the way, in all of their courses. */
  troubleDay: number;
  registeredDay: number;
  previousAttempts: number;
  /** From 0 to 4. */
  education: number;
};

export type SyntheticWork = { item: number; day: number; score: number };
export type SyntheticTerm = { work: SyntheticWork[]; leftDay: number | null; outcome: string };

const PASS_MARK = 42;
const DISTINCTION_MARK = 80;

export function drawStudent(random: Random): SyntheticStudent {
  const ability = randomNormal(random);
  const diligence = 0.4 * ability + 0.9 * randomNormal(random);
  return {
    ability,
    diligence,
    troubleDay: random() < chance(-1.5 - 0.8 * diligence) ? randomIndex(random, COURSE_DAYS - 40) : Infinity,
    registeredDay: Math.round(clamp(-45 - 10 * diligence + 20 * randomNormal(random), -120, -1)),
    previousAttempts: Number(random() < chance(-2.3 - 0.6 * ability)),
    education: Math.round(clamp(2 + 0.35 * ability + 0.75 * randomNormal(random), 0, 4)),
  };
}

export function drawTerm(student: SyntheticStudent, course: SyntheticCourse, random: Random): SyntheticTerm {
  const aptitude = student.ability - course.difficulty + 0.4 * randomNormal(random);
  const leftDay = random() < 0.55 ? student.troubleDay + 15 + randomIndex(random, 50) : Infinity;
  const work: SyntheticWork[] = [];
  let coursework = 0;
  for (const [item, { dueDay, weight }] of course.items.entries()) {
    const trouble = Number(dueDay >= student.troubleDay);
    const day = dueDay - Math.round(1.5 + 1.5 * student.diligence - 3 * trouble + 2 * randomNormal(random));
    const score = Math.round(clamp(70 + 11 * aptitude - 14 * trouble + 9 * randomNormal(random), 0, 100));
    if (random() >= chance(3.2 + student.diligence - 3 * trouble) || day >= leftDay) continue;
    work.push({ item, day, score });
    coursework += (score * weight) / 100;
  }
  if (leftDay < COURSE_DAYS) return { work, leftDay, outcome: "Withdrawn" };
  const final = (coursework + 56 + 13 * aptitude + 14 * randomNormal(random)) / 2;
  return {
    work,
    leftDay: null,
    outcome: final < PASS_MARK ? "Fail" : final < DISTINCTION_MARK ? "Pass" : "Distinction",
  };
}

function chance(logOdds: number): number {
  return 1 / (1 + Math.exp(-logOdds));
}

function clamp(value: number, least: number, most: number): number {
  return Math.min(most, Math.max(least, value));
}
