/** Whether the model serves each group of students as well as it serves the largest. */
import { compareText, PROTECTED_ATTRIBUTES } from "../domain/offering.ts";
import { difference, type Interval, onceEach, type Weights } from "../stats/bootstrap.ts";
import { ratio } from "../stats/confusion.ts";
import { aucOf, type Ranking, rank } from "../stats/ranking.ts";
import { ascending, mean, quantile, sum } from "../stats/summary.ts";
import { absoluteArea, type Curve, gapBetween, rocOf } from "./abroca.ts";
import { type Cutoff, cutoffFor, listedBy, totalsOf } from "./capacity.ts";
import { type Group, publishableGroups } from "./groups.ts";
import { type Predictions, SMALLEST_GROUP, splitRanking } from "./held-out.ts";
import { type Resampled, resample } from "./resampling.ts";

/** A gap from the reference group is flagged only if it is at least this wide. */
export const WIDE_GAPS = { auc: 0.05, calibration: 0.05, missed_rate: 0.1, abroca: 0.05 };
/** It must also be this many times its usual error: an audit makes about a hundred comparisons, and chance should pass none. */
export const CLEAR_GAP = 3.5;

const FLAGGED_SHARE = 0.2;

export type FairnessFlag = { measure: keyof typeof WIDE_GAPS; gap: number };

export type GroupAudit = {
  /** Null pools the students with no value and those in groups too small to show. */
  group: string | null;
  students: number;
  at_risk_rate: number | null;
  auc: Interval;
  /** Mean risk less the share really at risk. Above 0, the group's risk is overstated. */
  calibration: Interval;
  flag_rate: Interval;
  /** The share of its at-risk students who were not flagged. */
  missed_rate: Interval;
  abroca: Interval;
  flags: FairnessFlag[];
};

/** With no two groups large enough to compare, `reference` is null and there are no `groups`. */
export type AttributeAudit = { attribute: string; reference: string | null; groups: GroupAudit[] };

/** On one day, so that an enrolment counts once. A student is flagged if among the `flagged_share` at highest risk. */
export type Fairness = { day: number; flagged_share: number; attributes: AttributeAudit[] };

type Rate = "at_risk_rate" | "auc" | "calibration" | "flag_rate" | "missed_rate";
type Measures = Record<Rate, number | null> & { roc: Curve | null };
type Sample = Resampled<{ everyone: Measures; groups: Measures[][] }>;
/** Picks one group's measures from a resample's. */
type Member = { of: (measures: Sample["actual"]) => Measures; size: number; atRisk: number };

const NOT_SHOWN: Interval = { value: null, low: null, high: null };

export function auditFairness(predictions: Predictions, recipe: string, day: number, seed: number): Fairness {
  const rows = [...predictions.days.keys()].filter((row) => predictions.days[row] === day);
  const onDay = <Value>(values: ArrayLike<Value>) => rows.map((row) => values[row]!);
  const bags = onDay(predictions.bags);
  const everyone = rank(onDay(predictions.labels), onDay(predictions.risks.get(recipe)!));
  const cutoff = cutoffFor(everyone, onceEach(rows.length), FLAGGED_SHARE * rows.length);

  const supplied = PROTECTED_ATTRIBUTES.filter((attribute) => bags.some((bag) => bag.attributes[attribute] !== null));
  const groups = supplied
    .map((attribute) => publishableGroups(bags, attribute))
    .map((all) => (all.length > 1 ? all : []));
  const rankings = groups.map((ofAttribute) => splitByGroup(everyone, ofAttribute));
  const students = bags.map((bag) => bag.studentId);
  const sample = resample(students, seed, (weights) => ({
    everyone: measuresOf(everyone, weights, cutoff),
    groups: rankings.map((parts) => parts.map((part) => measuresOf(part, weights, cutoff))),
  }));

  const attributes = supplied.map((attribute, at) => {
    const members = rankings[at]!.map(
      ({ labels }, place): Member => ({
        of: (measures) => measures.groups[at]![place]!,
        size: labels.length,
        atRisk: sum(labels),
      }),
    );
    const audits = groups[at]!.map(({ value, students }, place) => ({
      group: value,
      students,
      ...auditGroup(sample, members[place]!, members[0]!, rows.length),
    }));
    return { attribute, reference: audits[0]?.group ?? null, groups: audits.sort(byName) };
  });
  return { day, flagged_share: FLAGGED_SHARE, attributes };
}

function splitByGroup(everyone: Ranking, groups: Group[]): Ranking[] {
  const placeOf = new Int32Array(everyone.rows.length).fill(-1);
  for (const [place, { rows }] of groups.entries()) for (const row of rows) placeOf[row] = place;
  return splitRanking(everyone, groups.length, (row) => placeOf[row]!);
}

function measuresOf(ranking: Ranking, weights: Weights, cutoff: Cutoff): Measures {
  const totals = totalsOf(ranking, weights);
  const { count, atRisk, predicted } = totals;
  const { listed, found } = listedBy(ranking, weights, cutoff);
  return {
    at_risk_rate: ratio(atRisk, count),
    auc: aucOf(ranking, weights),
    calibration: ratio(predicted - atRisk, count),
    flag_rate: ratio(listed, count),
    missed_rate: ratio(atRisk - found, atRisk),
    roc: rocOf(ranking, weights, totals),
  };
}

function auditGroup(
  sample: Sample,
  own: Member,
  reference: Member,
  total: number,
): Omit<GroupAudit, "group" | "students"> {
  const canShow = ({ size, atRisk }: Member, rate: Rate) => {
    const restsOn = rate === "missed_rate" ? atRisk : rate === "auc" ? Math.min(atRisk, size - atRisk) : size;
    return restsOn >= SMALLEST_GROUP;
  };
  const canCompare = (rate: Rate) => own !== reference && canShow(own, rate) && canShow(reference, rate);
  const shown = (rate: Rate) =>
    canShow(own, rate)
      ? sample.interval((measures) => own.of(measures)[rate], rate === "calibration" ? -1 : 0)
      : NOT_SHOWN;

  const gaps = (["auc", "calibration", "missed_rate"] as const).filter(canCompare).map((measure) => {
    const gapIn = (measures: Sample["actual"]) =>
      difference(own.of(measures)[measure], reference.of(measures)[measure]);
    // Resampling a small group whose members all fared alike shows no spread, so expect at least everyone's.
    const usual = sample.standardError(({ everyone }) => everyone[measure]);
    const expected = usual * Math.sqrt(total / own.size + total / reference.size);
    return { measure, gap: gapIn(sample.actual)!, chance: CLEAR_GAP * Math.max(sample.standardError(gapIn), expected) };
  });
  const abroca = canCompare("auc") ? abrocaOf(sample, own, reference) : null;
  return {
    at_risk_rate: own.of(sample.actual).at_risk_rate,
    auc: shown("auc"),
    calibration: shown("calibration"),
    flag_rate: shown("flag_rate"),
    missed_rate: shown("missed_rate"),
    abroca: abroca?.interval ?? NOT_SHOWN,
    flags: [...gaps, ...(abroca ? [{ measure: "abroca" as const, ...abroca }] : [])]
      .filter(({ measure, gap, chance }) => Math.abs(gap) >= WIDE_GAPS[measure] && Math.abs(gap) > chance)
      .map(({ measure, gap }) => ({ measure, gap })),
  };
}

/**
 * Noise can only add to an absolute area, so a percentile interval would exclude 0 for groups that are alike. This one
 * is the area give or take how far resampling moves the gap between the curves, which bounds the area's error.
 */
function abrocaOf(sample: Sample, own: Member, reference: Member): { gap: number; chance: number; interval: Interval } {
  const gapIn = (measures: Sample["actual"]) => gapBetween(own.of(measures).roc, reference.of(measures).roc);
  const actual = gapIn(sample.actual);
  const moves = sample.draws.flatMap((draw) => absoluteArea(gapBetween(gapIn(draw), actual)) ?? []);
  const [area, margin] = [absoluteArea(actual)!, quantile(ascending(moves), 0.95)];
  return {
    gap: area,
    chance: CLEAR_GAP * mean(moves),
    interval: { value: area, low: Math.max(0, area - margin), high: Math.min(1, area + margin) },
  };
}

function byName(a: GroupAudit, b: GroupAudit): number {
  return Number(a.group === null) - Number(b.group === null) || compareText(a.group ?? "", b.group ?? "");
}
