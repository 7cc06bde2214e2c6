import {
  type Assessment,
  activityUpTo,
  type Enrolment,
  isEnrolledOn,
  type Mark,
  marksUpTo,
  type Offering,
  type OfferingOutline,
} from "../domain/offering.ts";

/** One enrolment's coursework. It can be empty. */
export type Bag = Omit<Enrolment, "marks"> & { instances: Mark[] };

/** The bags of one offering. Its assessments leave out the final examination. */
export type Cohort = OfferingOutline & { bags: Bag[] };

/** A cohort as it stood on one day: all that features may see. The day is NaN where it is unknown. */
export type CohortOnDay = Cohort & { asOfDay: number };

export function courseworkOf({ assessments }: OfferingOutline): Assessment[] {
  return assessments.filter((assessment) => assessment.kind !== "exam");
}

export function buildBags({ enrolments, ...outline }: Offering): Cohort {
  const coursework = courseworkOf(outline);
  const position = outline.assessments.map((assessment) => coursework.indexOf(assessment));
  const moved = (mark: Mark): Mark =>
    position[mark.assessment] === mark.assessment ? mark : { ...mark, assessment: position[mark.assessment]! };
  const bags = enrolments.map(({ marks, ...enrolment }) =>
    Object.assign(enrolment, { instances: marks.filter((mark) => position[mark.assessment] !== -1).map(moved) }),
  );
  return { ...outline, assessments: coursework, bags };
}

/** Keeps the students enrolled on `day` and what they had done by then. Outcomes stay, as the labels to learn. */
export function cohortOn(cohort: Cohort, day: number): CohortOnDay {
  const bags = cohort.bags
    .filter((bag) => isEnrolledOn(bag, day))
    .map((bag) => ({
      ...bag,
      leftDay: null,
      instances: marksUpTo(bag.instances, day),
      activity: activityUpTo(bag.activity, day),
    }));
  return { ...cohort, asOfDay: day, bags };
}

/** A running offering as its latest export shows it. With no calendar, a leaver has that outcome and no day. */
export function cohortNow(cohort: Cohort): CohortOnDay {
  if (cohort.asOfDay !== null) return cohortOn(cohort, cohort.asOfDay);
  const bags = cohort.bags.filter(({ leftDay, outcome }) => leftDay === null && outcome !== "withdrawn");
  return { ...cohort, asOfDay: Number.NaN, bags };
}
