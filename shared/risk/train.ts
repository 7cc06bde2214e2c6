import { availableParallelism } from "node:os";
import type { Cohort } from "../bags/bags.ts";
import { InputError } from "../domain/errors.ts";
import { compareTerms, compareText } from "../domain/offering.ts";
import { boostedTrees } from "../learners/trees/fit.ts";
import { blend } from "./blend.ts";
import type { Challenger } from "./challenger.ts";
import { trainingCheckpoints, validationCheckpoints, validationDays } from "./checkpoints.ts";
import { COLUMN_NAMES } from "./columns.ts";
import { builtInContenders, type Contender, challengingContender, fitWithdrawal, TREES } from "./contenders.ts";
import { historyShortfall } from "./history.ts";
import { type Candidate, type Member, MODEL_FORMAT, type RiskModel } from "./model.ts";
import { type Rows, rowsOf } from "./rows.ts";
import { startTreesBeside, type TreesBeside } from "./trees-beside.ts";
import { chooseValidation, countOutcomes, type HeldOut, judge, type Split, splitsOf, verdictOf } from "./validation.ts";

export type TrainingOptions = {
  seed: number;
  /** Told of each step as it starts, in words for the user. */
  onProgress?: (message: string) => void;
  challenger?: Challenger;
  /** With 1, everything runs on the calling thread. The model is the same either way. */
  threads?: number;
};

/** Learners by name, with the weight of each. */
type Recipe = Map<string, number>;
type Entry = { recipe: Recipe; candidate: Omit<Candidate, "verdict">; risks: Float64Array };

/** Below this, a thread takes longer to start than the trees take to fit. */
const FEWEST_ENROLMENTS_FOR_A_THREAD = 1000;
const BLEND_WEIGHTS = [0.5, 0.3, 0.7];

/** Compares recipes on outcomes that they have not seen, and refits the best on all of `history`. */
export async function trainRiskModel(history: Cohort[], options: TrainingOptions): Promise<RiskModel> {
  return (await trainAndValidate(history, options)).model;
}

/** The model, and the held-out predictions on which it was chosen. */
export async function trainAndValidate(
  history: Cohort[],
  options: TrainingOptions,
): Promise<{ model: RiskModel; heldOut: HeldOut }> {
  const { models, heldOut } = await trainWithBaselines(history, [], options);
  return { model: models[0]!, heldOut };
}

/** The winner, then each of the named learners alone, all fitted on the same rows. */
export async function trainWithBaselines(
  cohorts: Cohort[],
  baselines: string[],
  options: TrainingOptions,
): Promise<{ models: RiskModel[]; heldOut: HeldOut }> {
  const counts = countOutcomes(cohorts);
  const shortfall = historyShortfall(counts);
  if (shortfall) throw new InputError(shortfall);
  const enrolments = counts.passed + counts.atRisk;
  const history = cohorts.filter((cohort) => cohort.bags.some((bag) => bag.outcome !== null)).sort(byTime);
  const isWorthAThread =
    (options.threads ?? availableParallelism()) > 1 && enrolments >= FEWEST_ENROLMENTS_FOR_A_THREAD;
  const beside = isWorthAThread ? startTreesBeside() : null;
  try {
    const { entries, refit, heldOut, ...facts } = await holdContest(history, beside, options);
    const shared = {
      format: MODEL_FORMAT,
      calibrated: true,
      trainedOn: { terms: [...new Set(history.map((cohort) => cohort.term.name))], enrolments },
      candidates: entries.map(({ candidate }) => ({
        ...candidate,
        verdict: verdictOf(candidate, bestOf(entries).candidate),
      })),
      columns: COLUMN_NAMES,
      ...facts,
    };
    const models: RiskModel[] = [];
    for (const recipe of [bestOf(entries).recipe, ...baselines.map(alone)]) {
      options.onProgress?.(`Fitting ${nameOf(recipe)} on all finished terms`);
      const members = await Promise.all([...recipe].map(([learner, weight]) => refit(learner, weight)));
      models.push({ recipe: nameOf(recipe), ...shared, members });
    }
    const risks = new Map(entries.map((entry) => [entry.candidate.recipe, entry.risks]));
    return { models, heldOut: { ...heldOut, risks } };
  } finally {
    beside?.stop();
  }
}

async function holdContest(history: Cohort[], beside: TreesBeside | null, options: TrainingOptions) {
  const { seed, challenger, onProgress } = options;
  onProgress?.("Rewinding finished offerings");
  const training = rowsOf(trainingCheckpoints(history, seed));
  const refits = new Map<string, unknown>();
  // The trees are in most winning recipes, so their final fit starts before the contest that may call for it.
  if (beside)
    refits.set(boostedTrees.name, beside.fit({ features: training.features, labels: training.labels }, TREES, seed));

  const validation = chooseValidation(history);
  const judged = history.filter((cohort) => validation.method === "folds" || cohort.term.name === validation.term);
  const days = validationDays(judged);
  const heldOut = rowsOf(validationCheckpoints(judged, days, seed));
  const contenders = builtInContenders(training, heldOut, seed);
  if (challenger) {
    const [fitOn, judgeOn] = [[...trainingCheckpoints(history, seed)], [...validationCheckpoints(judged, days, seed)]];
    contenders.push(challengingContender(challenger, [training, fitOn], [heldOut, judgeOn], seed));
  }

  const splits = splitsOf(validation, training, heldOut, seed);
  const risks = new Map<string, Float64Array>();
  for (const contender of contenders) {
    onProgress?.(
      `Validating ${contender.name} on ${validation.method === "folds" ? "folds of students" : validation.term}`,
    );
    risks.set(contender.name, await predictHeldOut(contender, splits, heldOut));
  }
  const enter = (recipe: Recipe): Entry => {
    const blended = blend([...recipe].map(([learner, weight]) => ({ weight, risks: risks.get(learner)! })));
    return { recipe, risks: blended, candidate: judge(nameOf(recipe), heldOut, days, blended) };
  };
  const partners = ["logistic", ...(challenger ? [challenger.learner.name] : [])];
  const entries = [
    ...contenders.map(({ name }) => enter(alone(name))),
    ...partners.map((name) => bestOf(BLEND_WEIGHTS.map((weight) => enter(withTrees(name, weight))))),
  ];

  async function refit(learner: string, weight: number): Promise<Member> {
    const contender = contenders.find(({ name }) => name === learner)!;
    if (!refits.has(learner)) refits.set(learner, contender.fit([...training.labels.keys()]));
    return { learner, version: contender.version, weight, state: await refits.get(learner) };
  }
  const usesActivity = history.some((cohort) => cohort.bags.some((bag) => bag.activity?.days.length));
  return { entries, refit, heldOut, validation, usesActivity, withdrawal: fitWithdrawal(training) };
}

async function predictHeldOut(contender: Contender, splits: Split[], heldOut: Rows): Promise<Float64Array> {
  const risks = new Float64Array(heldOut.labels.length);
  for (const { fitOn, judgeOn } of splits) {
    const predicted = contender.predict(await contender.fit(fitOn), judgeOn);
    for (let index = 0; index < judgeOn.length; index++) risks[judgeOn[index]!] = predicted[index]!;
  }
  return risks;
}

/** The highest mean AUC. A tie goes to the earlier entry. */
function bestOf(entries: Entry[]): Entry {
  return entries.reduce((best, entry) => ((entry.candidate.auc ?? 0) > (best.candidate.auc ?? 0) ? entry : best));
}

function alone(learner: string): Recipe {
  return new Map([[learner, 1]]);
}

function withTrees(learner: string, weight: number): Recipe {
  return alone(boostedTrees.name)
    .set(boostedTrees.name, 1 - weight)
    .set(learner, weight);
}

function nameOf(recipe: Recipe): string {
  return [...recipe.keys()].join("+");
}

function byTime(a: Cohort, b: Cohort): number {
  return compareTerms(a.term, b.term) || compareText(a.term.name, b.term.name) || compareText(a.course, b.course);
}
