/** "We can contact 50 students this week: whom, and how many of them are likely to be at risk?" */
import { compareText } from "../domain/offering.ts";
import type { Score } from "../domain/score.ts";
import { sum } from "../stats/summary.ts";

type Scored = Pick<Score, "student_id" | "course" | "term" | "risk" | "band" | "calibrated">;

/** `risk` is that of the first of their `scores`, their worst course. Their chance of losing any course is no less. */
export type Contact<Each> = { student_id: string; risk: number; scores: Each[] };

export type ContactList<Each> = {
  /** Students who could have been listed. */
  students: number;
  /** Students of whom nothing is known yet. They are never listed. */
  unknown: number;
  /** Among those listed. The range holds 95% of outcomes if the risks are right; it does not allow for their error. */
  likely_at_risk: { expected: number; low: number; high: number };
  /** Among all `students`. */
  expected_in_all: number;
  calibrated: boolean;
  items: Contact<Each>[];
};

/** `numbered` marks an offering whose ids are row numbers: its student 1 is not another offering's. */
export function contactList<Each extends Scored>(
  offerings: { scores: Each[]; numbered: boolean }[],
  capacity: number,
): ContactList<Each> {
  const named = offerings.flatMap(({ scores, numbered }) => (numbered ? [] : scores));
  const people = [
    ...Map.groupBy(named, (score) => score.student_id).values(),
    ...offerings.flatMap(({ scores, numbered }) => (numbered ? scores.map((score) => [score]) : [])),
  ];
  const ranked = people
    .map((all) => all.filter(({ band }) => band !== "unknown").sort(byNeed))
    .filter((scores) => scores.length > 0)
    .sort((a, b) => byNeed(a[0]!, b[0]!))
    .map((scores) => ({ student_id: scores[0]!.student_id, risk: scores[0]!.risk, scores }));
  const items = ranked.slice(0, capacity);
  return {
    students: ranked.length,
    unknown: people.length - ranked.length,
    likely_at_risk: likelyCount(items.map(({ risk }) => risk)),
    expected_in_all: sum(ranked.map(({ risk }) => risk)),
    calibrated: items.every(({ scores }) => scores[0]!.calibrated),
    items,
  };
}

function byNeed(a: Scored, b: Scored): number {
  return b.risk - a.risk || compareText(a.student_id, b.student_id) || compareText(a.course, b.course);
}

/** From the exact distribution of the count, since a list's risks are too near 1 for the normal curve. */
function likelyCount(risks: number[]): ContactList<never>["likely_at_risk"] {
  const chances = new Float64Array(risks.length + 1);
  chances[0] = 1;
  for (const [seen, risk] of risks.entries()) {
    for (let count = seen + 1; count > 0; count--)
      chances[count] = chances[count]! * (1 - risk) + chances[count - 1]! * risk;
    chances[0] *= 1 - risk;
  }
  for (let count = 1; count < chances.length; count++) chances[count]! += chances[count - 1]!;
  const countAt = (share: number) => chances.findIndex((atMost) => atMost >= share);
  return { expected: sum(risks), low: countAt(0.025), high: countAt(0.975) };
}
