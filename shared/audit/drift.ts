/** Whether a running offering is unlike the offerings that a model was trained on, at the same point of the course. */
import type { Bag, Cohort, CohortOnDay } from "../bags/bags.ts";
import { compareTerms } from "../domain/offering.ts";
import { decimal, percent } from "../reports/format.ts";
import { profileClass } from "../risk/class-profile.ts";
import type { ItemProfile } from "../risk/item-profile.ts";
import { rewind, withoutActivity } from "../risk/rewind.ts";
import { lengthOf } from "../risk/timeline.ts";
import { createRandom, shuffled } from "../stats/random.ts";
import { ascending, mean, quantile, Tally } from "../stats/summary.ts";
import { SMALLEST_GROUP } from "./held-out.ts";

type Measure = {
  words: string;
  /** Classes differ by less than this from one term to the next without the model suffering. */
  margin: number;
  show: (value: number) => string;
  /** NaN where it is unknown. `items` are the class's, and null for those that are still being handed in or marked. */
  of: (bag: Bag, items: (ItemProfile | null)[]) => number;
};

const MEASURES = {
  marks: { words: "The mean mark", margin: 0.1, show: percent, of: meanMark },
  handed_in: { words: "The share of due work with a record", margin: 0.15, show: percent, of: shareHandedIn },
  repeating: {
    words: "The share of students repeating the course",
    margin: 0.25,
    show: percent,
    of: ({ previousAttempts }) => Math.sign(previousAttempts ?? Number.NaN),
  },
  education: {
    words: "The mean entry qualification, from 0 to 4,",
    margin: 0.5,
    show: (level) => decimal(level, 1),
    of: ({ education }) => education ?? Number.NaN,
  },
  credits: {
    words: "The mean study load in credits",
    margin: 0.4,
    show: (logarithm) => decimal(Math.exp(logarithm), 0),
    // On a log scale, since institutions count credits in different units.
    of: ({ credits }) => (credits ? Math.log(credits) : Number.NaN),
  },
} satisfies Record<string, Measure>;

type MeasureName = keyof typeof MEASURES;
type ByMeasure<Value> = Partial<Record<MeasureName, Value>>;

/** The usual range of class means, with the typical class's size and its spread among students. */
type Usual = { low: number; high: number; spread: number; students: number };

/** One entry for each step through a course. It holds class means only. */
export type DriftReference = { all: ByMeasure<Usual>[]; courses: [course: string, steps: ByMeasure<Usual>[]][] };

export type DriftFinding = { measure: MeasureName; message: string };

const NAMES = Object.keys(MEASURES) as MeasureName[];
const STEPS = 10;
const STUDENTS_SAMPLED = 200;
const OFFERINGS_OF_A_COURSE = 4;
/** Work due more recently than this may still be on its way. */
const SETTLING_DAYS = 7;
const STANDARD_ERRORS = 3.5;

export function driftReferenceOf(history: Cohort[], seed: number): DriftReference {
  const random = createRandom(seed);
  const describe = (whole: Cohort) => {
    const bags = shuffled(whole.bags, random).slice(0, STUDENTS_SAMPLED);
    const sample = withoutActivity({ ...whole, asOfDay: 0, bags });
    return eachStep((step) => describeClass(rewind(sample, Math.round((step / STEPS) * lengthOf(whole)))));
  };
  const inOrder = history.toSorted((a, b) => compareTerms(a.term, b.term));
  const courses = [...Map.groupBy(inOrder, (cohort) => cohort.course)].map(
    ([course, offerings]) => [course, offerings.slice(-OFFERINGS_OF_A_COURSE).map(describe)] as const,
  );
  const usualAmong = (offerings: ByMeasure<Tally>[][]) =>
    eachStep((step) => byMeasure((name) => usualOf(offerings.flatMap((steps) => steps[step]![name] ?? []))));
  return {
    all: usualAmong(courses.flatMap(([, offerings]) => offerings)),
    courses: courses.map(([course, offerings]) => [course, usualAmong(offerings)]),
  };
}

/** Against earlier offerings of the same course if there were any, else all. Null when nothing could be compared. */
export function findDrift(reference: DriftReference, cohort: CohortOnDay): DriftFinding[] | null {
  const own = reference.courses.find(([course]) => course === cohort.course)?.[1];
  const step = Math.min(STEPS, Math.max(0, STEPS * positionOf(cohort)));
  const around = (steps: ByMeasure<Usual>[] | undefined, name: MeasureName) =>
    [Math.floor(step), Math.ceil(step)].flatMap((near) => steps?.[near]?.[name] ?? []);
  const now = describeClass(cohort);

  const compared = NAMES.flatMap((measure) => {
    const ofCourse = around(own, measure);
    const usual = ofCourse.length > 0 ? ofCourse : around(reference.all, measure);
    const among = ofCourse.length > 0 ? "earlier offerings of this course" : "the training offerings";
    return now[measure] && usual.length > 0 ? { measure, message: deviation(measure, now[measure], usual, among) } : [];
  });
  return compared.length === 0 ? null : compared.filter((finding): finding is DriftFinding => finding.message !== null);
}

function deviation(measure: MeasureName, now: Tally, usual: Usual[], among: string): string | null {
  const { words, margin, show } = MEASURES[measure];
  const [low, high] = [Math.min(...usual.map((each) => each.low)), Math.max(...usual.map((each) => each.high))];
  const { spread, students } = usual[0]!;
  const standardError = Math.max(now.spread, spread) * Math.sqrt(1 / now.count + 1 / students);
  if (Math.max(low - now.mean, now.mean - high) <= Math.max(margin, STANDARD_ERRORS * standardError)) return null;
  const range = [...new Set([show(low), show(high)])].join(" to ");
  return `${words} is ${show(now.mean)}, against ${range} at this point in ${among}.`;
}

/** From 0 to 1. Without dates it is the share of the items that the class has reached, as in `rewind`. */
function positionOf(cohort: CohortOnDay): number {
  if (!Number.isNaN(cohort.asOfDay)) return cohort.asOfDay / lengthOf(cohort);
  const { items } = profileClass(cohort);
  return (items.filter((item) => item.reached).length + 0.5) / (items.length + 1);
}

function describeClass(cohort: CohortOnDay): ByMeasure<Tally> {
  const { items } = profileClass(cohort);
  const newest = Math.max(...items.map((item) => (item.reached ? item.recency : 0)));
  const settled = items.map((item) => {
    const { dueDay } = item.assessment;
    // In a gradebook, the blanks of the newest column may be unmarked work however long ago it was due.
    const mayBeFilling = item.recency === newest && !item.dated;
    return item.reached && !mayBeFilling && !(dueDay !== null && dueDay > cohort.asOfDay - SETTLING_DAYS) ? item : null;
  });
  return byMeasure((name) => {
    const tally = new Tally();
    for (const bag of cohort.bags) tally.add(MEASURES[name].of(bag, settled));
    return tally.count >= SMALLEST_GROUP ? tally : undefined;
  });
}

function meanMark({ instances }: Bag, items: (ItemProfile | null)[]): number {
  let [total, count] = [0, 0];
  for (const { assessment, score } of instances) {
    const item = items[assessment];
    if (!item || score === null) continue;
    total += score / item.outOf;
    count++;
  }
  return total / count;
}

function shareHandedIn({ instances }: Bag, items: (ItemProfile | null)[]): number {
  return instances.filter((mark) => items[mark.assessment]).length / items.filter(Boolean).length;
}

function usualOf(classes: Tally[]): Usual | undefined {
  if (classes.length === 0) return undefined;
  const means = ascending(classes.map((each) => each.mean));
  const rounded = (value: number) => Number(value.toFixed(3));
  return {
    low: rounded(quantile(means, 0.05)),
    high: rounded(quantile(means, 0.95)),
    spread: rounded(mean(classes.map((each) => each.spread))),
    students: Math.round(mean(classes.map((each) => each.count))),
  };
}

function eachStep<Value>(at: (step: number) => Value): Value[] {
  return Array.from({ length: STEPS + 1 }, (_, step) => at(step));
}

function byMeasure<Value>(of: (name: MeasureName) => Value | undefined): ByMeasure<Value> {
  return Object.fromEntries(NAMES.map((name) => [name, of(name)]));
}
