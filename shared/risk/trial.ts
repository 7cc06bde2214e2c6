import type { Cohort } from "../bags/bags.ts";
import type { Challenger } from "./challenger.ts";
import { trainingCheckpoints, validationCheckpoints, validationDays } from "./checkpoints.ts";
import {
  type Contender,
  challengingContender,
  gradeContender,
  logisticContender,
  starterContender,
  treesContender,
} from "./contenders.ts";
import type { Member } from "./model.ts";
import { type Rows, rowsOf, type Training } from "./rows.ts";
import { starterMayHaveSeen } from "./starter.ts";
import type { TreesFitter } from "./trees-beside.ts";
import { chooseValidation, type Split, splitsOf, trainedOn, type Validation } from "./validation.ts";

/** A history as rows, and the learners that compete on it. Each fit is made once, when it is first asked for. */
export class Trial {
  readonly validation: Validation;
  readonly training: Training;
  readonly heldOut: Rows;
  readonly splits: Split[];
  /** Every training row. */
  readonly everything: number[];
  /** Simplest first, which is how ties are settled. */
  readonly learners: string[];
  private readonly contenders: Map<string, Contender & { fits: Map<number[], unknown> }>;

  /** `history` has been through `arranged`. */
  constructor(history: Cohort[], seed: number, trees: TreesFitter, challenger: Challenger | undefined) {
    const { validation, judged } = chooseValidation(history);
    const fitOn = [...trainingCheckpoints(history, seed)];
    const judgeOn = [...validationCheckpoints(judged, validationDays(judged), seed)];
    const rows = rowsOf(fitOn);
    const training = { ...rows, views: Math.max(1, rows.labels.length / trainedOn(history).enrolments) };
    const heldOut = rowsOf(judgeOn);
    const contenders = [
      ...(judged.some(({ term }) => starterMayHaveSeen(term)) ? [] : [starterContender(heldOut)]),
      gradeContender(training, heldOut),
      logisticContender(training, heldOut),
      treesContender(training, heldOut, trees, seed),
      ...(challenger ? [challengingContender(challenger, [training, fitOn], [heldOut, judgeOn], seed)] : []),
    ];
    this.validation = validation;
    this.training = training;
    this.heldOut = heldOut;
    this.splits = splitsOf(validation, training, heldOut, seed);
    this.everything = [...training.labels.keys()];
    this.contenders = new Map(contenders.map((each) => [each.name, { ...each, fits: new Map() }]));
    this.learners = [...this.contenders.keys()];
  }

  /** A state, or a promise of one. `rows` is `everything` or a split's `fitOn`. */
  fit(learner: string, rows: number[]): unknown {
    const contender = this.contenders.get(learner)!;
    if (!contender.fits.has(rows)) contender.fits.set(rows, contender.fit(rows));
    return contender.fits.get(rows);
  }

  async member(learner: string, weight: number): Promise<Member> {
    const { version } = this.contenders.get(learner)!;
    return { learner, version, weight, state: await this.fit(learner, this.everything) };
  }

  heldOutRisks(learner: string): Promise<Float64Array> {
    const { predict } = this.contenders.get(learner)!;
    return this.overSplits(async ({ fitOn, judgeOn }) => predict(await this.fit(learner, fitOn), judgeOn));
  }

  /** Puts together a value for every held-out row from each split's values for its `judgeOn`. */
  async overSplits(valuesOf: (split: Split) => Promise<Float64Array>): Promise<Float64Array> {
    const all = new Float64Array(this.heldOut.labels.length);
    for (const split of this.splits) {
      const values = await valuesOf(split);
      for (let index = 0; index < values.length; index++) all[split.judgeOn[index]!] = values[index]!;
    }
    return all;
  }
}
