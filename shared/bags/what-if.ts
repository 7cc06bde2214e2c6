import { InputError } from "../domain/errors.ts";
import type { Mark } from "../domain/offering.ts";
import type { Bag, CohortOnDay } from "./bags.ts";

/** A null score is work handed in and not yet marked. */
export type GivenMark = { assessment: string; score: number | null; submitted_day?: number | null };

/**
 * Returns a function that gives a student's bag with these marks in place of their own. What else is known of them
 * stays, and so does an excuse unless a score is given for its item; a student who is not in the class has only the
 * marks.
 */
export function whatIfBags(cohort: CohortOnDay): (studentId: string, marks: GivenMark[]) => Bag {
  const stored = new Map(cohort.bags.map((bag) => [bag.studentId, bag]));
  const { assessments, asOfDay } = cohort;
  const position = new Map([
    ...assessments.map(({ name }, at) => [name, at] as const),
    ...assessments.map(({ id }, at) => [id, at] as const),
  ]);

  // Extra credit can put a stored mark above its maximum, and an item out of nothing is all extra credit.
  const ceilings = assessments.map(({ max }) => max || Number.POSITIVE_INFINITY);
  let isDated = false;
  for (const { instances } of cohort.bags) {
    for (const { assessment, score, submittedDay } of instances) {
      ceilings[assessment] = Math.max(ceilings[assessment]!, score ?? 0);
      isDated ||= submittedDay !== null;
    }
  }

  /** The class is known only up to its as-of day, so later work is compared as if handed in on that day. */
  function dayOf(given: number | null | undefined, before: Mark | undefined): number | null {
    if (Number.isNaN(asOfDay) || !(isDated || (cohort.recordsSubmissions ?? true))) return null;
    const day = given ?? (before && before.status !== "excused" ? before.submittedDay : asOfDay);
    return day === null ? null : Math.min(day, asOfDay);
  }

  function markOf({ assessment: name, score, submitted_day: day }: GivenMark, own: Mark[]): Mark {
    const assessment = position.get(name);
    if (assessment === undefined) {
      const known = assessments.map(({ id }) => id).join(", ");
      throw new InputError(`"${name}" is not coursework in this offering, which has: ${known}.`);
    }
    const ceiling = ceilings[assessment]!;
    if (score !== null && score > ceiling) throw new InputError(`A score for "${name}" is above ${ceiling}.`);
    const before = own.find((mark) => mark.assessment === assessment);
    if (score === null && before?.status === "excused") return before;
    return {
      assessment,
      status: score === null ? "pending" : "scored",
      score,
      submittedDay: dayOf(day, before),
      banked: before?.banked ?? false,
    };
  }

  return (studentId, marks) => {
    const bag = stored.get(studentId) ?? stranger(studentId);
    const given = marks.map((mark) => markOf(mark, bag.instances));
    const excuses = bag.instances.filter(
      ({ status, assessment }) => status === "excused" && !given.some((mark) => mark.assessment === assessment),
    );
    const instances = [...given, ...excuses].sort((a, b) => a.assessment - b.assessment);
    const repeated = instances.find((mark, at) => mark.assessment === instances[at + 1]?.assessment);
    if (repeated) throw new InputError(`A student has two marks for "${assessments[repeated.assessment]!.id}".`);
    return { ...bag, instances };
  };
}

function stranger(studentId: string): Bag {
  return {
    studentId,
    registeredDay: null,
    leftDay: null,
    outcome: null,
    finalMark: null,
    previousAttempts: null,
    credits: null,
    education: null,
    attributes: { gender: null, age: null, disability: null, deprivation: null, region: null },
    activity: null,
    instances: [],
  };
}
