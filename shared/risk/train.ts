import { availableParallelism } from "node:os";
import type { Cohort } from "../bags/bags.ts";
import { InputError } from "../domain/errors.ts";
import { sum } from "../stats/summary.ts";
import { NO_CALIBRATION } from "./calibration.ts";
import { risksWithShifts, straighten } from "./calibration-fit.ts";
import type { Challenger } from "./challenger.ts";
import { arranged } from "./checkpoints.ts";
import { COLUMN_NAMES } from "./columns.ts";
import { fitWithdrawal } from "./contenders.ts";
import { bestOf, candidateOf, enterAll } from "./contest.ts";
import { historyShortfall } from "./history.ts";
import { type Member, MODEL_FORMAT, type RiskModel } from "./model.ts";
import { gradeRule, starterLearner } from "./saved-learners.ts";
import { startTreesBeside, TREES_HERE, type TreesFitter } from "./trees-beside.ts";
import { Trial } from "./trial.ts";
import { countOutcomes, type HeldOut, supportsWithdrawal, trainedOn } from "./validation.ts";

export type TrainingOptions = {
  seed: number;
  /** Told of each step as it starts, in words for the user. */
  onProgress?: (message: string) => void;
  challenger?: Challenger;
  /** With 1, everything runs on the calling thread. The model is the same either way. */
  threads?: number;
  /** Learners that are wanted alone as well, to compare the winner with. */
  baselines?: string[];
};

export type Trained = {
  model: RiskModel;
  /** The predictions on which it was chosen. */
  heldOut: HeldOut;
  /** Fitted on the same rows as the model, and left uncalibrated. */
  baselines: RiskModel[];
};

/** Below this, a thread takes longer to start than the trees take to fit. */
const FEWEST_ENROLMENTS_FOR_A_THREAD = 2000;

/** Compares recipes on outcomes that they have not seen, and refits the best on all of `history`. */
export async function trainRiskModel(history: Cohort[], options: TrainingOptions): Promise<RiskModel> {
  return (await trainAndValidate(history, options)).model;
}

export async function trainAndValidate(history: Cohort[], options: TrainingOptions): Promise<Trained> {
  const counts = countOutcomes(history);
  const shortfall = historyShortfall(counts);
  if (shortfall) throw new InputError(shortfall);
  const isLarge = counts.passed + counts.atRisk >= FEWEST_ENROLMENTS_FOR_A_THREAD;
  const trees = isLarge && (options.threads ?? availableParallelism()) > 1 ? startTreesBeside() : TREES_HERE;
  try {
    return await train(history, trees, options);
  } finally {
    trees.stop();
  }
}

async function train(cohorts: Cohort[], trees: TreesFitter, options: TrainingOptions): Promise<Trained> {
  const { seed, challenger, onProgress } = options;
  onProgress?.("Rewinding finished offerings");
  const history = arranged(cohorts, seed);
  const trial = new Trial(history, seed, trees, challenger);
  const { validation, heldOut } = trial;

  onProgress?.(`Validating on ${validation.method === "folds" ? "folds of students" : validation.term}`);
  // These two are in most winning recipes, so with a second thread their fits all start now, side by side.
  const rowSets = [...trial.splits.map(({ fitOn }) => fitOn), trial.everything];
  for (const learner of trees === TREES_HERE ? [] : ["trees", "logistic"]) {
    for (const rows of rowSets) trial.fit(learner, rows);
  }
  const withdrawal = supportsWithdrawal(cohorts) ? fitWithdrawal(trial.training) : null;
  const { risks, courses } = await risksWithShifts(trial, trial.learners.filter(readsWholeRecord));
  const entries = enterAll(risks, heldOut, challenger?.learner.name);
  const best = bestOf(entries);

  onProgress?.(`Fitting ${best.recipe} on all finished terms`);
  const isOwn = best.recipe !== starterLearner.name;
  const { line, entry: winner } = straighten(best, heldOut, isOwn);
  const results = entries.map((entry) => (entry === best ? winner : entry));
  const members: Member[] = [];
  for (const [learner, weight] of best.weights) members.push(await trial.member(learner, weight));
  const share = sum(members.map(({ learner, weight }) => (readsWholeRecord(learner) ? weight : 0)));
  const shifts = share > 0 ? courses.map(({ course, shift }) => ({ course, shift: share * shift })) : [];
  const model: RiskModel = {
    format: MODEL_FORMAT,
    recipe: best.recipe,
    calibrated: isOwn || winner !== best,
    trainedOn: trainedOn(history),
    validation,
    candidates: results.map((entry) => candidateOf(entry, winner)),
    columns: COLUMN_NAMES,
    usesActivity: share > 0 && history.some((cohort) => cohort.bags.some((bag) => bag.activity?.days.length)),
    members,
    calibration: { ...line, courses: shifts },
    withdrawal,
  };
  const baselines: RiskModel[] = [];
  for (const recipe of options.baselines ?? []) {
    baselines.push({ ...model, recipe, members: [await trial.member(recipe, 1)], calibration: NO_CALIBRATION });
  }
  return {
    model,
    baselines,
    heldOut: { ...heldOut, risks: new Map(results.map((each) => [each.recipe, each.risks])) },
  };
}

/** The others are baselines, which read neither clicks nor courses' shifts. */
function readsWholeRecord(learner: string): boolean {
  return learner !== starterLearner.name && learner !== gradeRule.name;
}
