import type { Bag } from "../bags/bags.ts";
import { Tally } from "../stats/summary.ts";
import { type ClassProfile, newestAssignmentOf } from "./class-profile.ts";
import { COLUMN } from "./columns.ts";
import type { Writer } from "./features.ts";
import { fractionOf, type ItemProfile, rankIn } from "./item-profile.ts";

/** As fractions of the maximum. */
const USUAL_MARK = 0.75;
const LOW_MARK = 0.55;
/** As a share of the course: the weight of the one usual mark in a weighted mean. */
const USUAL_MARK_WEIGHT = 0.03;

/** A lead is a mark less its class's mean. Means count one usual mark more than there is, so that few marks say little. */
export function markWriter(profile: ClassProfile): Writer {
  const { items } = profile;
  const newestAssignment = newestAssignmentOf(profile);
  const classMeans = items.map((item) => item.marks.mean);
  const [marks, quizMarks] = [new Tally(), new Tally()];
  const [ranks, weightedRanks, recentRanks] = [new Tally(), new Tally(), new Tally()];
  const tallies = [marks, quizMarks, ranks, weightedRanks, recentRanks];
  return (row, bag) => {
    for (const tally of tallies) tally.clear();
    let leads = 0;
    let recentLeads = 0;
    let recencies = 0;
    let weightedLeads = 0;
    let weights = 0;
    let newestLead = 0;
    let shortfalls = 0;
    for (const mark of bag.instances) {
      if (mark.score === null) continue;
      const item = items[mark.assessment]!;
      const fraction = fractionOf(mark, item);
      const rank = rankIn(item.rankOf, fraction);
      // A what-if mark may be on an item that nobody has a mark for.
      const lead = fraction - (item.marks.count > 0 ? classMeans[mark.assessment]! : USUAL_MARK);
      marks.add(fraction);
      ranks.add(rank);
      weightedRanks.add(rank, item.weight);
      recentRanks.add(rank, item.recency);
      leads += lead;
      recentLeads += lead * item.recency;
      recencies += item.recency;
      weightedLeads += lead * item.weight;
      weights += item.weight;
      if (mark.assessment === newestAssignment) newestLead = lead;
      if (item.assessment.kind === "quiz") quizMarks.add(fraction);
      else shortfalls += Math.max(0, LOW_MARK - fraction);
    }
    const { count } = marks;
    row[COLUMN.grade] = currentGrade(bag, items);
    row[COLUMN.meanMark] = count > 0 ? (count * marks.mean + USUAL_MARK) / (count + 1) : USUAL_MARK;
    row[COLUMN.markLead] = leads / (count + 1);
    row[COLUMN.recentMarkLead] = recentLeads / (recencies + 1);
    row[COLUMN.weightedLead] = weightedLeads / (weights + USUAL_MARK_WEIGHT);
    row[COLUMN.newestMarkLead] = newestLead;
    row[COLUMN.weightedRank] = count > 0 ? weightedRanks.mean : 0.5;
    row[COLUMN.rankTrend] = count > 0 ? recentRanks.mean - ranks.mean : 0;
    row[COLUMN.quizMark] = quizMarks.mean;
    row[COLUMN.lowMarks] = shortfalls / (count - quizMarks.count + 1);
  };
}

/**
 * The weighted mean of marked work and, as 0, missing work that the class has reached. NaN if there is neither.
 * As far as a blank is in doubt, it stands for work like the student's other work or, with none, like the class's.
 */
function currentGrade({ instances }: Bag, items: ItemProfile[]): number {
  let earned = 0;
  let marked = 0;
  let missed = 0;
  let doubted = 0;
  let presumed = 0;
  for (let index = 0, next = 0; index < items.length; index++) {
    const item = items[index]!;
    const mark = next < instances.length && instances[next]!.assessment === index ? instances[next++]! : null;
    if (mark !== null && mark.score !== null) {
      marked += item.weight;
      earned += item.weight * fractionOf(mark, item);
    } else if (mark === null && item.reached) {
      missed += item.weight * item.trust;
      doubted += item.weight * (1 - item.trust);
      presumed += item.weight * (1 - item.trust) * (item.marks.mean || 0);
    }
  }
  return marked > 0 ? earned / (marked + missed) : presumed / (doubted + missed);
}
