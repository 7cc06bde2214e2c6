/** How well the chosen recipe ranked held-out students, beside the baselines. */
import { compareText } from "../domain/offering.ts";
import { difference, type Interval, onceEach, type Weights } from "../stats/bootstrap.ts";
import { meanOfDefined } from "../stats/metrics.ts";
import { aucOf, type Bin, eceOf, type Ranking, rank, reliabilityOf } from "../stats/ranking.ts";
import { sum } from "../stats/summary.ts";
import { CAPACITIES, contactQuality } from "./capacity.ts";
import { countStudents, type Predictions, SMALLEST_GROUP, splitRanking } from "./held-out.ts";
import { resample } from "./resampling.ts";

/** `lead` is the chosen recipe's AUC less this one's. */
export type Comparison = { recipe: string; auc: Interval; lead: Interval };

export type DayAccuracy = {
  day: number;
  enrolments: number;
  at_risk_rate: number;
  auc: Interval;
  ece: Interval;
  baselines: Comparison[];
  capacity: { share: number; precision: Interval; recall: Interval }[];
};

export type CourseAccuracy = { course: string; students: number; auc: Interval; baselines: Comparison[] };

/** Figures that are not for one day are means over the days. */
export type Accuracy = {
  students: number;
  /** False when the ranking cannot be told from chance, or is too close to it to be of use. */
  has_skill: boolean;
  auc: Interval;
  ece: Interval;
  baselines: Comparison[];
  by_day: DayAccuracy[];
  /** Courses of under ten students are left out. */
  by_course: CourseAccuracy[];
  /** Over all days. */
  reliability: Bin[];
};

export const BASELINES = ["current-grade", "logistic"];

const LEAST_USEFUL_AUC = 0.55;
/** More than the usual two, since the recipe was picked as the best of several on these same students. */
const STANDARD_ERRORS_ABOVE_CHANCE = 3;

export function auditAccuracy(predictions: Predictions, recipe: string, seed: number): Accuracy {
  const { bags, labels, risks } = predictions;
  const baselines = BASELINES.filter((name) => name !== recipe && risks.has(name));
  const rankings = [recipe, ...baselines].map((name) => rank(labels, risks.get(name)!));
  const days = [...new Set(predictions.days)].sort((a, b) => a - b);
  const courses = coursesOf(predictions);
  const placeOf = new Map(courses.map(({ course }, place) => [course, place]));
  const byDay = (ranking: Ranking) => splitRanking(ranking, days.length, (row) => days.indexOf(predictions.days[row]!));
  const byCourse = (ranking: Ranking) =>
    splitRanking(ranking, courses.length, (row) => placeOf.get(predictions.courses[row]!) ?? -1).map(byDay);
  const daily = rankings.map(byDay);
  // A course is compared with the first baseline alone, which is what its teachers already have.
  const inCourses = rankings.slice(0, 2).map(byCourse);

  const aucs = (parts: Ranking[], weights: Weights) => parts.map((part) => aucOf(part, weights));
  const students = bags.map((bag) => bag.studentId);
  const { actual, interval, standardError } = resample(students, seed, (weights) => ({
    auc: daily.map((parts) => aucs(parts, weights)),
    courseAuc: inCourses.map((ofRecipe) => ofRecipe.map((parts) => meanOfDefined(aucs(parts, weights)))),
    ece: daily[0]!.map((part) => eceOf(part, weights)),
    capacity: daily[0]!.map((part) => contactQuality(part, weights)),
  }));
  type AucOf = (measures: typeof actual, recipe: number) => number | null;
  const compare = (auc: AucOf, names = baselines) => ({
    auc: interval((measures) => auc(measures, 0)),
    baselines: names.map((name, at) => ({
      recipe: name,
      auc: interval((measures) => auc(measures, at + 1)),
      lead: interval((measures) => difference(auc(measures, 0), auc(measures, at + 1)), -1),
    })),
  });

  const meanAuc: AucOf = (measures, at) => meanOfDefined(measures.auc[at]!);
  const margin = STANDARD_ERRORS_ABOVE_CHANCE * standardError((measures) => meanAuc(measures, 0));
  const once = onceEach(labels.length);
  return {
    students: new Set(students).size,
    has_skill: (meanAuc(actual, 0) ?? 0) > Math.max(LEAST_USEFUL_AUC, 0.5 + margin),
    ...compare(meanAuc),
    ece: interval((measures) => meanOfDefined(measures.ece)),
    by_day: days.map((day, at) => ({
      day,
      enrolments: daily[0]![at]!.rows.length,
      at_risk_rate: sum(daily[0]![at]!.labels) / daily[0]![at]!.rows.length,
      ...compare((measures, which) => measures.auc[which]![at]!),
      ece: interval((measures) => measures.ece[at]!),
      capacity: CAPACITIES.map((share, size) => ({
        share,
        precision: interval((measures) => measures.capacity[at]![size]!.precision),
        recall: interval((measures) => measures.capacity[at]![size]!.recall),
      })),
    })),
    by_course: courses.map((course, at) => ({
      ...course,
      ...compare((measures, which) => measures.courseAuc[which]![at]!, baselines.slice(0, 1)),
    })),
    reliability: reliabilityOf(rankings[0]!, once),
  };
}

function coursesOf({ bags, courses }: Predictions): { course: string; students: number }[] {
  return [...Map.groupBy(courses.keys(), (row) => courses[row]!)]
    .map(([course, rows]) => ({ course, students: countStudents(bags, rows) }))
    .filter(({ students }) => students >= SMALLEST_GROUP)
    .sort((a, b) => compareText(a.course, b.course));
}
