/**
 * The OULAD figures in docs/models.md: node bench/accuracy.ts [TERM] [DAYS]
 * It needs EARLYMARK_DATASETS, and in EARLYMARK_PYTHON a Python with lightgbm, pandas, pyarrow and scikit-learn.
 */
import { readOfferings } from "../shared/assembly/read.ts";
import { buildBags, type Cohort, type CohortOnDay } from "../shared/bags/bags.ts";
import { splitAtTerm } from "../shared/risk/backtest.ts";
import { rewind, withMarksDelayed, withoutActivity } from "../shared/risk/rewind.ts";
import { trainAndValidate, trainRiskModel } from "../shared/risk/train.ts";
import { casesOf, predict, printComparison, runPeer } from "./accuracy-tables.ts";
import { dataset } from "./timing.ts";

const MARK_DELAY_DAYS = 14;
const COURSE_WITH_CLICKS = "AAA";
const SEED = { seed: 1 };

const [term = "2014J", dayList = "14,28,56,84,112,168"] = process.argv.slice(2);
const days = dayList.split(",").map(Number);

await compareWithPeer();
await measureClicks();

async function compareWithPeer(): Promise<void> {
  const { history, tested } = splitAtTerm(await read("oulad"), term);
  const cohorts = onEachDay(tested);
  const cases = casesOf(cohorts);
  const peer = runPeer("lightgbm_backtest.py", [term, dayList, String(MARK_DELAY_DAYS)]);
  const { model, baselines } = await trainAndValidate(history, { ...SEED, baselines: ["trees", "current-grade"] });
  const [trees, gradeRule] = baselines;
  printComparison(`${term}, where ${model.recipe} won`, cases, {
    Earlymark: predict(() => model, cohorts),
    LightGBM: peer(cases, "plain"),
    "Trees alone": predict(() => trees!, cohorts),
    "Current grade": predict(() => gradeRule!, cohorts),
  });

  const delayed = cohorts.map((cohort) => withMarksDelayed(cohort, MARK_DELAY_DAYS));
  printComparison(`Marks delayed by ${MARK_DELAY_DAYS} days`, cases, {
    Earlymark: predict(() => model, delayed),
    LightGBM: peer(cases, "delayed"),
    "Current grade": predict(() => gradeRule!, delayed),
  });

  const without = new Map<string, typeof model>();
  for (const { course } of tested) {
    const others = history.filter((cohort) => cohort.course !== course);
    without.set(course, await trainRiskModel(others, SEED));
  }
  const unseen = {
    Earlymark: predict((course) => without.get(course)!, cohorts),
    LightGBM: peer(cases, "unseen"),
    "Current grade": predict(() => gradeRule!, cohorts),
  };
  printComparison("Each course left out of training, as means over courses", cases, unseen, true);
}

async function measureClicks(): Promise<void> {
  const offerings = (await read("oulad-with-clicks")).filter(({ course }) => course === COURSE_WITH_CLICKS);
  if (!offerings.some((offering) => offering.term.name === term)) return;
  const { history, tested } = splitAtTerm(offerings, term);
  const cohorts = onEachDay(tested);
  const withClicks = await trainRiskModel(history, SEED);
  const withNone = await trainRiskModel(history.map(withoutActivity), SEED);
  printComparison(`Clicks, on ${COURSE_WITH_CLICKS}`, casesOf(cohorts), {
    "With clicks": predict(() => withClicks, cohorts),
    "Without clicks": predict(() => withNone, cohorts),
    "Trained with clicks, scored without": predict(() => withClicks, cohorts.map(withoutActivity)),
  });
}

async function read(name: string): Promise<Cohort[]> {
  return (await readOfferings([dataset(name)])).map(buildBags);
}

function onEachDay(tested: Cohort[]): CohortOnDay[] {
  return days.flatMap((day) => tested.map((cohort) => rewind(cohort, day)));
}
