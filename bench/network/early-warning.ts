/** The contest's winner, and each learner alone: node bench/network/early-warning.ts OULAD TERM [SEED] */
import { servedRisks } from "../../shared/risk/blend.ts";
import { labelled } from "../../shared/risk/checkpoints.ts";
import { alone, judge } from "../../shared/risk/contest.ts";
import { networkChallenger } from "../../shared/risk/network-challenger.ts";
import { rewind, withMarksDelayed } from "../../shared/risk/rewind.ts";
import { rowsOf } from "../../shared/risk/rows.ts";
import { trainAndValidate } from "../../shared/risk/train.ts";
import { readTerms } from "./oulad.ts";

const DAYS = [14, 28, 56, 84, 112, 168];
const MARK_DELAYS = [0, 14];

const [path, term, seed = 1] = process.argv.slice(2);
const { history, tested } = await readTerms(path!, term!);
const options = { seed: Number(seed), challenger: networkChallenger(), baselines: ["attention", "logistic", "trees"] };
const { model, baselines } = await trainAndValidate(history, options);

const rounded = (value: number | null): number | null => value && Number(value.toFixed(4));
const { candidates, validation, recipe: winner } = model;
console.log(`${winner} won on ${validation?.term}:`);
console.table(candidates.map(({ recipe, auc, ece }) => ({ recipe, auc: rounded(auc), ece: rounded(ece) })));

for (const delay of MARK_DELAYS) {
  const checkpoints = DAYS.flatMap((day) =>
    tested.map((cohort) => labelled(withMarksDelayed(rewind(cohort, day), delay))),
  );
  const rows = rowsOf(checkpoints);
  console.log(`AUC on ${term}, with marks delayed by ${delay} days:`);
  console.table(
    [model, ...baselines].map((each) => {
      const recipe = each === model ? `${winner}, as served` : each.recipe;
      const { auc, ece, byDay } = judge(alone(recipe), servedRisks(each, checkpoints, rows.features), rows);
      const daily = Object.fromEntries(byDay.map((measured) => [`day ${measured.day}`, rounded(measured.auc)]));
      return { recipe, ...daily, mean: rounded(auc), ece: rounded(ece) };
    }),
  );
}
