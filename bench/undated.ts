/**
 * OULAD rewritten as Canvas gradebooks without dates, and read back as any upload is: node bench/undated.ts [TERM] [DAYS]
 * It needs EARLYMARK_DATASETS.
 */
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import Papa from "papaparse";
import { readOfferings } from "../shared/assembly/read.ts";
import { buildBags, type Cohort, type CohortOnDay, cohortNow, cohortOn } from "../shared/bags/bags.ts";
import { addDays } from "../shared/domain/term.ts";
import { splitAtTerm } from "../shared/risk/backtest.ts";
import { withColumnPartlyMarked } from "../shared/risk/rewind.ts";
import { starterFrom } from "../shared/risk/starter.ts";
import { fitStarter } from "../shared/risk/starter-fit.ts";
import { type Trained, trainAndValidate } from "../shared/risk/train.ts";
import { createRandom } from "../shared/stats/random.ts";
import { casesOf, predict, printComparison } from "./accuracy-tables.ts";
import { dataset, scratch } from "./timing.ts";

type Sheet = unknown[][];

const GRADES = { distinction: "A", pass: "C", fail: "F", withdrawn: "W" };
const UNMARKED_SHARE = 0.25;

const [term = "2014J", dayList = "56,112"] = process.argv.slice(2);
const { history, tested } = splitAtTerm((await readOfferings([dataset("oulad")])).map(buildBags), term);
const truth = dayList.split(",").flatMap((day) => tested.map((cohort) => cohortOn(cohort, Number(day))));
const cases = casesOf(truth);

const marked = await readRunning(truth);
const random = createRandom(1);
const partlyMarked = await readRunning(truth.map((cohort) => withColumnPartlyMarked(cohort, UNMARKED_SHARE, random)));

const full = await trainOnGradebooks(history, true);
const withoutDays = await trainOnGradebooks(history, false);
const stayers = history.map((cohort) => ({
  ...cohort,
  bags: cohort.bags.filter((bag) => bag.outcome !== "withdrawn"),
}));
const withoutLeavers = await trainOnGradebooks(stayers, false);
const starters = new Map(
  tested.map(({ course }) => {
    const fit = fitStarter(history.filter((cohort) => cohort.course !== course));
    return [course, starterFrom({ ...fit, credit: "" })];
  }),
);

for (const [title, cohorts] of [
  [`${term} as gradebooks, where ${full.model.recipe} won`, marked],
  ["With a quarter of the newest column unmarked", partlyMarked],
] as const) {
  printComparison(title, cases, {
    Earlymark: predict(() => full.model, cohorts),
    "Current grade": predict(() => full.baselines[0]!, cohorts),
    "No leaving dates in the history": predict(() => withoutDays.model, cohorts),
    "No leavers in the history": predict(() => withoutLeavers.model, cohorts),
    "Starter model, fitted without the course": predict((course) => starters.get(course)!, cohorts),
  });
}

async function trainOnGradebooks(cohorts: Cohort[], hasLeavingDates: boolean): Promise<Trained> {
  const outcomes = cohorts.flatMap(({ course, term: { name, start }, bags }) =>
    bags.map(({ studentId, outcome, leftDay }) => {
      const left = hasLeavingDates && leftDay !== null && outcome === "withdrawn" ? addDays(start!, leftDay) : "";
      return [studentId, course, name, GRADES[outcome!], left];
    }),
  );
  const offerings = await readBack([
    ...cohorts.map((cohort): [string, Sheet] => [`${cohort.term.name}/${cohort.course}.csv`, gradebookOf(cohort)]),
    ["outcomes.csv", [["Student ID", "Course", "Term", "Grade", "Withdrawal date"], ...outcomes]],
  ]);
  if (offerings.some(({ state }) => state !== "finished")) throw new Error("A past gradebook was not matched.");
  return trainAndValidate(offerings, { seed: 1, baselines: ["current-grade"] });
}

/** Each cohort as a lone file would show it, with its students in the order of `cases`. */
async function readRunning(cohorts: CohortOnDay[]): Promise<CohortOnDay[]> {
  const running: CohortOnDay[] = [];
  for (const cohort of cohorts) {
    const read = cohortNow((await readBack([[`${cohort.course}.csv`, gradebookOf(cohort)]]))[0]!);
    const byId = new Map(read.bags.map((bag) => [bag.studentId, bag]));
    running.push({ ...read, bags: cohort.bags.map(({ studentId }) => byId.get(studentId)!) });
  }
  return running;
}

/** Columns are grouped by kind, and work that is handed in but unmarked is a blank. */
function gradebookOf({ assessments, bags }: Cohort): Sheet {
  const isQuiz = (index: number): number => Number(assessments[index]!.kind === "quiz");
  const order = [...assessments.keys()].sort((a, b) => isQuiz(a) - isQuiz(b));
  const headings = order.map((index) => `${assessments[index]!.name} (${assessments[index]!.id})`);
  return [
    ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", ...headings],
    ["    Points Possible", "", "", "", "", ...order.map(() => 100)],
    ...bags.map(({ studentId, instances }) => [
      ...["", studentId, studentId, "", "All"],
      ...order.map((index) => instances.find((mark) => mark.assessment === index)?.score ?? ""),
    ]),
  ];
}

async function readBack(sheets: [string, Sheet][]): Promise<Cohort[]> {
  const folder = scratch();
  for (const [name, rows] of sheets) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), Papa.unparse(rows));
  }
  return (await readOfferings([folder])).map(buildBags);
}
