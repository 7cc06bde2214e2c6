import type { Bag, Cohort, CohortOnDay } from "../bags/bags.ts";
import { compareTerms, compareText, OUTCOMES } from "../domain/offering.ts";
import { createRandom, type Random, shuffled } from "../stats/random.ts";
import { ascending, quantile, sum } from "../stats/summary.ts";
import type { Checkpoint } from "./challenger.ts";
import {
  hasSubmissionDays,
  rewind,
  withColumnPartlyMarked,
  withLeavingDays,
  withLengthToFit,
  withMarksDelayed,
  withoutActivity,
  withoutDueDays,
  withoutEmptyColumns,
  withoutSubmissions,
} from "./rewind.ts";
import { lengthOf } from "./timeline.ts";

/** Past these, rows are a seeded sample. Leavers make the real counts somewhat smaller. */
const TRAINING_ROWS = 80_000;
const VALIDATION_ROWS = 36_000;
/** An offering is seen on at most this many days, and an enrolment on at most MOST_VIEWS of them. */
const MOST_DAYS = 20;
const MOST_VIEWS = 10;
/** A sample of a class stands for the whole of it in class statistics, so it is never smaller than this. */
const SMALLEST_CLASS_SAMPLE = 250;
/** As a share of the course's length: students are scored before it starts. */
const EARLIEST = -0.06;

const CHANCE_OF_SLOW_MARKING = 0.2;
const LONGEST_MARKING_DAYS = 21;
const CHANCE_OF_GRADEBOOK = 0.06;
const CHANCE_OF_NO_DUE_DAYS = 0.3;
const CHANCE_OF_PARTLY_MARKED_COLUMN = 0.3;
const CHANCE_OF_NO_EMPTY_COLUMNS = 0.15;
const CHANCE_OF_NO_ACTIVITY = 0.2;

/**
 * The offerings that have outcomes, in order of time, ready to be rewound. Samples are drawn by position, so both
 * offerings and students are put in an order that rests on their records: renaming them then changes no model.
 */
export function arranged(cohorts: Cohort[], seed: number): Cohort[] {
  const random = createRandom(seed + 2);
  return cohorts
    .filter((cohort) => cohort.bags.some((bag) => bag.outcome !== null))
    .map((cohort) => {
      const keyed = cohort.bags.map((bag) => ({ bag, key: fingerprintOf(bag) })).sort((a, b) => a.key - b.key);
      return { cohort: { ...cohort, bags: keyed.map(({ bag }) => bag) }, key: sum(keyed.map(({ key }) => key)) };
    })
    .sort(
      (a, b) =>
        compareTerms(a.cohort.term, b.cohort.term) ||
        compareText(a.cohort.term.name, b.cohort.term.name) ||
        a.key - b.key,
    )
    .map(({ cohort }) => withLeavingDays(withLengthToFit(cohort), random));
}

/** A hash of what a model may see of an enrolment. */
function fingerprintOf(bag: Bag): number {
  let hash = OUTCOMES.indexOf(bag.outcome!);
  const add = (value: number | null): void => {
    hash = Math.imul(hash ^ (hash >>> 15), 0x2c1b3c6d) + ((100 * (value ?? -1)) | 0);
  };
  for (const value of [bag.registeredDay, bag.leftDay, bag.previousAttempts, bag.credits, bag.education]) add(value);
  add(sum(bag.activity?.clicks ?? []));
  for (const mark of bag.instances) {
    add(mark.assessment);
    add(mark.score);
    add(mark.submittedDay);
  }
  return hash;
}

/** Offerings as they stood on days spread over each course, with each student in about as many as any other. */
export function* trainingCheckpoints(history: Cohort[], seed: number): Generator<Checkpoint> {
  const random = createRandom(seed);
  const viewsEach = Math.min(MOST_VIEWS, TRAINING_ROWS / enrolmentsIn(history));
  for (const cohort of history) {
    const size = cohort.bags.length;
    const sampleSize = Math.min(size, Math.max(SMALLEST_CLASS_SAMPLE, Math.round((size * viewsEach) / MOST_DAYS)));
    const dayCount = Math.floor((size * viewsEach) / sampleSize + random());
    const queue = shuffled(cohort.bags, random);
    const isGradebook = !hasSubmissionDays(cohort);
    for (let index = 0; index < dayCount; index++) {
      // Early days come up more often: they are the hardest, and the ones on which help can still work.
      const position = EARLIEST + (1 - EARLIEST) * ((index + random()) / dayCount) ** 1.3;
      const bags = takeAround(queue, index * sampleSize, sampleSize);
      const onDay = rewind({ ...cohort, bags }, Math.round(position * lengthOf(cohort)));
      yield labelled(roughened(onDay, isGradebook, random));
    }
  }
}

/** The days on which recipes are compared: for a course of about nine months, 14, 28, 56, 84, 112 and 168. */
export function validationDays(cohorts: Cohort[]): number[] {
  const step = quantile(ascending(cohorts.map(lengthOf)), 0.5) / 18;
  const wholeStep = step > 5.5 ? 7 * Math.round(step / 7) : Math.max(1, Math.round(step));
  return [1, 2, 4, 6, 8, 12].map((steps) => steps * wholeStep);
}

export function* validationCheckpoints(cohorts: Cohort[], days: number[], seed: number): Generator<Checkpoint> {
  const random = createRandom(seed + 1);
  const share = VALIDATION_ROWS / days.length / enrolmentsIn(cohorts);
  for (const cohort of cohorts) {
    const size = cohort.bags.length;
    const sampleSize = Math.min(size, Math.max(SMALLEST_CLASS_SAMPLE, Math.round(size * share)));
    if (random() >= (size * share) / sampleSize) continue;
    const sample = { ...cohort, bags: shuffled(cohort.bags, random).slice(0, sampleSize) };
    for (const day of days) if (day <= lengthOf(cohort)) yield labelled(rewind(sample, day));
  }
}

/** Students whose outcome is unknown are still classmates. */
export function labelled(cohort: CohortOnDay): Checkpoint {
  return { cohort, bags: cohort.bags.filter((bag) => bag.outcome !== null) };
}

/** Live exports have work awaiting marks, and may lack the dates or clicks that history has. So must some training. */
function roughened(cohort: CohortOnDay, isGradebook: boolean, random: Random): CohortOnDay {
  let rough = random() < CHANCE_OF_NO_ACTIVITY ? withoutActivity(cohort) : cohort;
  if (!isGradebook && random() >= CHANCE_OF_GRADEBOOK) {
    if (random() >= CHANCE_OF_SLOW_MARKING) return rough;
    const unmarked = Math.min(1, 2 * random());
    return withMarksDelayed(rough, LONGEST_MARKING_DAYS * random(), () => random() < unmarked);
  }
  if (!isGradebook) rough = withoutSubmissions(rough);
  if (!isGradebook || random() < CHANCE_OF_NO_DUE_DAYS) rough = withoutDueDays(rough);
  if (random() < CHANCE_OF_PARTLY_MARKED_COLUMN) rough = withColumnPartlyMarked(rough, random() ** 2, random);
  return random() < CHANCE_OF_NO_EMPTY_COLUMNS ? withoutEmptyColumns(rough) : rough;
}

function takeAround(queue: Bag[], start: number, count: number): Bag[] {
  const tail = queue.slice(start % queue.length, (start % queue.length) + count);
  return tail.concat(queue.slice(0, count - tail.length));
}

function enrolmentsIn(cohorts: Cohort[]): number {
  return sum(cohorts.map((cohort) => cohort.bags.length));
}
