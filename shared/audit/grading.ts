/** How the scores that were really served turned out. */
import { compareText, type Enrolment, isAtRisk } from "../domain/offering.ts";
import type { Score } from "../domain/score.ts";
import { ratio } from "../stats/confusion.ts";
import { type Metrics, measure } from "../stats/metrics.ts";
import { sum } from "../stats/summary.ts";
import { SMALLEST_GROUP } from "./held-out.ts";

/** One offering's scores as served at one as-of. `n` counts the students with an outcome, and so do the other counts. */
export type Grade = Pick<Score, "course" | "term" | "as_of_day" | "data_as_of" | "model_id"> &
  Metrics & {
    without_outcome: number;
    at_risk: number;
    /** The sum of their risks. */
    expected_at_risk: number;
    in_high_band: number;
    at_risk_in_high_band: number;
  };

/** A model's grades for one term and as-of. `auc` is the mean within offerings, weighted by their size. */
export type ServedRecord = {
  term: string;
  as_of: string;
  offerings: number;
  n: number;
  auc: number | null;
  mean_risk: number | null;
  at_risk_rate: number | null;
  high_band_precision: number | null;
  high_band_recall: number | null;
};

/** `scores` are one score set, which must not be empty. */
export function gradeScores(scores: Score[], enrolments: Pick<Enrolment, "studentId" | "outcome">[]): Grade {
  const outcomes = new Map(enrolments.map(({ studentId, outcome }) => [studentId, outcome]));
  const known = scores.filter((score) => outcomes.get(score.student_id));
  const labels = known.map((score) => Number(isAtRisk(outcomes.get(score.student_id)!)));
  const risks = known.map((score) => score.risk);
  const inHighBand = labels.filter((_, row) => known[row]!.band === "high");
  const { course, term, as_of_day, data_as_of, model_id } = scores[0]!;
  return {
    ...{ course, term, as_of_day, data_as_of, model_id },
    ...measure(labels, risks),
    without_outcome: scores.length - known.length,
    at_risk: sum(labels),
    expected_at_risk: sum(risks),
    in_high_band: inHighBand.length,
    at_risk_in_high_band: sum(inHighBand),
  };
}

/** Oldest first, without those of under ten students. */
export function summariseGrades(grades: Grade[]): ServedRecord[] {
  const asOf = ({ as_of_day, data_as_of }: Grade) =>
    as_of_day === null ? data_as_of.slice(0, 10) : `day ${as_of_day}`;
  const inOrder = grades.toSorted(
    (a, b) => compareText(a.data_as_of, b.data_as_of) || (a.as_of_day ?? 0) - (b.as_of_day ?? 0),
  );
  const records = [...Map.groupBy(inOrder, (grade) => `${asOf(grade)} ${grade.term}`).values()].map((group) => {
    const total = (of: (grade: Grade) => number) => sum(group.map(of));
    const [n, atRisk, found] = [total((g) => g.n), total((g) => g.at_risk), total((g) => g.at_risk_in_high_band)];
    const [ranked, high] = [total((g) => (g.auc === null ? 0 : g.n)), total((g) => g.in_high_band)];
    const [aucTotal, expected] = [total((g) => g.n * (g.auc ?? 0)), total((g) => g.expected_at_risk)];
    return {
      term: group[0]!.term,
      as_of: asOf(group[0]!),
      offerings: group.length,
      n,
      auc: ratio(aucTotal, ranked),
      mean_risk: ratio(expected, n),
      at_risk_rate: ratio(atRisk, n),
      high_band_precision: ratio(found, high),
      high_band_recall: ratio(found, atRisk),
    };
  });
  return records.filter(({ n }) => n >= SMALLEST_GROUP);
}
