import type { Bag, CohortOnDay } from "../bags/bags.ts";
import type { Matrix } from "../learners/learner.ts";
import { sum, Tally } from "../stats/summary.ts";
import { engagementOf } from "./activity.ts";
import { type ClassProfile, currentGrade, fractionOf, profileClass, rankIn } from "./class-profile.ts";
import { COLUMN, COLUMN_NAMES } from "./columns.ts";

const WIDTH = COLUMN_NAMES.length;
/** Each older item counts for this much of the one after it in the "recent" columns. */
const FADE = 0.6;

/** One row a bag, from the bag and its own class on that day. NaN stands for whatever cannot be known. */
export function featuresOf(cohort: CohortOnDay, bags: Bag[], profile = profileClass(cohort)): Matrix {
  const values = new Float32Array(bags.length * WIDTH);
  const setting = settingOf(cohort, profile);
  const row = new Float32Array(WIDTH);
  const ages = new Int32Array(profile.items.length).fill(-1);
  for (const [age, index] of profile.recent.entries()) ages[index] = age;
  const recency = Float64Array.from(ages, (age) => (age < 0 ? 1 : FADE ** age));
  for (let index = 0; index < bags.length; index++) {
    const bag = bags[index]!;
    row.set(setting);
    writeBackground(row, bag, profile);
    writeMarks(row, bag, profile, ages, recency);
    writeMissing(row, bag, profile, ages, recency);
    writeTiming(row, bag, profile, ages, recency);
    writeActivity(row, bag, profile);
    values.set(row, index * WIDTH);
  }
  return { rows: bags.length, columns: WIDTH, values };
}

/** A row with what the whole class shares, and NaN elsewhere. */
function settingOf({ term, lengthDays }: CohortOnDay, profile: ClassProfile): Float32Array {
  const { day, items, recent } = profile;
  const row = new Float32Array(WIDTH).fill(Number.NaN);
  const workReached = sum(items.map((item) => (item.reached ? item.weight : 0)));
  const newest = items[recent[0] ?? -1];
  const nextDue = items.find(({ assessment }) => assessment.dueDay !== null && assessment.dueDay > day);
  row[COLUMN.day] = day;
  row[COLUMN.elapsed] = lengthDays ? day / lengthDays : workReached;
  row[COLUMN.autumn] = term.start === null ? Number.NaN : Number(new Date(term.start).getUTCMonth() >= 6);
  row[COLUMN.workReached] = workReached;
  row[COLUMN.daysToNextDue] = (nextDue?.assessment.dueDay ?? Number.NaN) - day;
  row[COLUMN.newestAge] = day - (newest?.usualDay ?? Number.NaN);
  row[COLUMN.newestHandedIn] = newest?.handedIn ?? Number.NaN;
  row[COLUMN.classGrade] = recent.length > 0 ? profile.grades.mean : Number.NaN;
  row[COLUMN.classEducation] = profile.education.mean;
  row[COLUMN.classAttempts] = profile.attempts.mean;
  row[COLUMN.quizWeight] = sum(items.map((item) => (item.assessment.kind === "quiz" ? item.weight : 0)));
  row[COLUMN.itemCount] = items.length;
  return row;
}

function writeBackground(row: Float32Array, bag: Bag, profile: ClassProfile): void {
  const credits = bag.credits ?? Number.NaN;
  const registeredDay = bag.registeredDay ?? Number.NaN;
  row[COLUMN.previousAttempts] = bag.previousAttempts ?? Number.NaN;
  row[COLUMN.education] = bag.education ?? Number.NaN;
  row[COLUMN.credits] = credits;
  row[COLUMN.extraCredits] = credits - profile.credits.mean;
  row[COLUMN.registeredDay] = registeredDay;
  row[COLUMN.registeredLater] = registeredDay - profile.registration.mean;
}

/** Shared by every row, since millions of small objects would cost more than the arithmetic. */
const tallies = Array.from({ length: 8 }, () => new Tally());

function cleared(index: number): Tally {
  const tally = tallies[index]!;
  tally.clear();
  return tally;
}

function writeMarks(row: Float32Array, bag: Bag, profile: ClassProfile, ages: Int32Array, recency: Float64Array): void {
  const marks = cleared(0);
  const ranks = cleared(1);
  const weightedRanks = cleared(2);
  const recentRanks = cleared(3);
  const assignmentMarks = cleared(4);
  const assignmentRanks = cleared(5);
  const quizMarks = cleared(6);
  const quizRanks = cleared(7);
  let banked = 0;
  for (const mark of bag.instances) {
    if (mark.banked) banked++;
    if (mark.score === null) continue;
    const item = profile.items[mark.assessment]!;
    const fraction = fractionOf(mark, item);
    const rank = rankIn(item.rankOf, fraction);
    const isQuiz = item.assessment.kind === "quiz";
    marks.add(fraction);
    ranks.add(rank);
    weightedRanks.add(rank, item.weight);
    recentRanks.add(rank, recency[mark.assessment]!);
    (isQuiz ? quizMarks : assignmentMarks).add(fraction);
    (isQuiz ? quizRanks : assignmentRanks).add(rank);
    if (ages[mark.assessment] === 1) row[COLUMN.secondRank] = rank;
    if (ages[mark.assessment] !== 0) continue;
    row[COLUMN.newestMark] = fraction;
    row[COLUMN.newestRank] = rank;
  }
  const grade = currentGrade(bag, profile.items);
  row[COLUMN.grade] = grade;
  row[COLUMN.gradeRank] = rankIn(profile.gradeRank, grade);
  row[COLUMN.pointsLost] = (1 - grade) * row[COLUMN.workReached]!;
  row[COLUMN.bankedShare] = banked / Math.max(1, bag.instances.length);
  row[COLUMN.markCount] = marks.count;
  row[COLUMN.meanMark] = marks.mean;
  row[COLUMN.lowestMark] = marks.minimum;
  row[COLUMN.markSpread] = marks.count > 1 ? marks.spread : Number.NaN;
  row[COLUMN.meanRank] = ranks.mean;
  row[COLUMN.weightedRank] = weightedRanks.mean;
  row[COLUMN.lowestRank] = ranks.minimum;
  row[COLUMN.recentRank] = recentRanks.mean;
  row[COLUMN.rankTrend] = recentRanks.mean - ranks.mean;
  row[COLUMN.assignmentMark] = assignmentMarks.mean;
  row[COLUMN.assignmentRank] = assignmentRanks.mean;
  row[COLUMN.quizMark] = quizMarks.mean;
  row[COLUMN.quizRank] = quizRanks.mean;
}

/** A gap is the share of the class that has an item, less 1 if this student has it: above 0 is behind the class. */
function writeMissing(
  row: Float32Array,
  bag: Bag,
  profile: ClassProfile,
  ages: Int32Array,
  recency: Float64Array,
): void {
  const { instances } = bag;
  const { items } = profile;
  let missed = 0;
  let weightedGap = 0;
  let assignmentGap = 0;
  let quizGap = 0;
  let recentGap = 0;
  let mostCommonSkipped = 0;
  let newestDone = profile.recent.length;
  for (let index = 0, next = 0; index < items.length; index++) {
    const item = items[index]!;
    const mark = next < instances.length && instances[next]!.assessment === index ? instances[next++]! : null;
    const age = ages[index]!;
    const gap = mark?.status === "excused" ? 0 : item.handedIn - (mark ? 1 : 0);
    if (mark && age >= 0 && age < newestDone) newestDone = age;
    if (!mark && item.reached) missed++;
    if (!mark && item.handedIn > mostCommonSkipped) mostCommonSkipped = item.handedIn;
    weightedGap += gap * item.weight;
    recentGap += gap * recency[index]!;
    if (item.assessment.kind === "quiz") quizGap += gap;
    else assignmentGap += gap;
    if (age === 0) row[COLUMN.newestGap] = gap;
    if (age === 1) row[COLUMN.secondGap] = gap;
  }
  row[COLUMN.missedCount] = missed;
  row[COLUMN.gap] = assignmentGap + quizGap;
  row[COLUMN.weightedGap] = weightedGap;
  row[COLUMN.assignmentGap] = assignmentGap;
  row[COLUMN.quizGap] = quizGap;
  row[COLUMN.recentGap] = recentGap;
  row[COLUMN.mostCommonSkipped] = mostCommonSkipped;
  row[COLUMN.missedInARow] = newestDone;
}

/** A lead is days ahead of the class's median, with each further day counting for less. */
function writeTiming(
  row: Float32Array,
  bag: Bag,
  profile: ClassProfile,
  ages: Int32Array,
  recency: Float64Array,
): void {
  const leads = cleared(0);
  const recentLeads = cleared(1);
  const assignmentLeads = cleared(2);
  const quizLeads = cleared(3);
  let late = 0;
  let lastDay = Number.NaN;
  for (const { assessment, submittedDay, banked, status } of bag.instances) {
    if (submittedDay === null || banked || status === "excused") continue;
    const item = profile.items[assessment]!;
    const daysAhead = item.usualDay - submittedDay;
    const lead = daysAhead / (Math.abs(daysAhead) + 5);
    leads.add(lead);
    recentLeads.add(lead, recency[assessment]!);
    (item.assessment.kind === "quiz" ? quizLeads : assignmentLeads).add(lead);
    if (daysAhead < 0 && submittedDay > (item.assessment.dueDay ?? submittedDay)) late++;
    if (!(submittedDay < lastDay)) lastDay = submittedDay;
    if (ages[assessment] === 0) row[COLUMN.newestLead] = lead;
  }
  row[COLUMN.meanLead] = leads.mean;
  row[COLUMN.recentLead] = recentLeads.mean;
  row[COLUMN.assignmentLead] = assignmentLeads.mean;
  row[COLUMN.quizLead] = quizLeads.mean;
  row[COLUMN.lateShare] = leads.count > 0 ? late / leads.count : Number.NaN;
  row[COLUMN.daysSinceWork] = profile.day - lastDay;
}

function writeActivity(row: Float32Array, { activity }: Bag, { activity: usual, day }: ClassProfile): void {
  if (activity === null || usual === null) return;
  const own = engagementOf(activity, day);
  row[COLUMN.weekVolume] = own.weekVolume - usual.weekVolume.mean;
  row[COLUMN.monthVolume] = own.monthVolume - usual.monthVolume.mean;
  row[COLUMN.totalVolume] = own.totalVolume - usual.totalVolume.mean;
  row[COLUMN.activeDays] = own.activeDays - usual.activeDays.mean;
  // Never having come counts as the longest absence, since NaN would say that the offering has no clicks.
  row[COLUMN.daysAway] = Math.log1p(Number.isNaN(own.daysAway) ? 365 : own.daysAway);
  row[COLUMN.activityTrend] = row[COLUMN.monthVolume]! - row[COLUMN.totalVolume]!;
}
