/** The network alone, the trees alone and the contest's winner: node bench/network/early-warning.ts OULAD TERM [SEED] */
import { risksOf } from "../../shared/risk/blend.ts";
import { labelled } from "../../shared/risk/checkpoints.ts";
import { networkChallenger } from "../../shared/risk/network-challenger.ts";
import { rewind, withMarksDelayed } from "../../shared/risk/rewind.ts";
import { rowsOf } from "../../shared/risk/rows.ts";
import { trainWithBaselines } from "../../shared/risk/train.ts";
import { judge } from "../../shared/risk/validation.ts";
import { readTerms } from "./oulad.ts";

const DAYS = [14, 28, 56, 84, 112, 168];
const MARK_DELAYS = [0, 14];

const [path, term, seed = 1] = process.argv.slice(2);
const { history, tested } = await readTerms(path!, term!);
const options = { seed: Number(seed), challenger: networkChallenger() };
const { models } = await trainWithBaselines(history, ["attention", "trees"], options);

const rounded = (value: number | null): number | null => value && Number(value.toFixed(4));
const { candidates, validation, recipe: winner } = models[0]!;
console.log(`${winner} won on ${validation?.term}:`);
console.table(candidates.map(({ recipe, auc, ece }) => ({ recipe, auc: rounded(auc), ece: rounded(ece) })));

for (const delay of MARK_DELAYS) {
  const checkpoints = DAYS.flatMap((day) =>
    tested.map((cohort) => labelled(withMarksDelayed(rewind(cohort, day), delay))),
  );
  const rows = rowsOf(checkpoints);
  console.log(`AUC on ${term}, with marks delayed by ${delay} days:`);
  console.table(
    models.map(({ recipe, members }) => {
      const { auc, ece, byDay } = judge(recipe, rows, DAYS, risksOf(members, checkpoints, rows.features));
      const daily = Object.fromEntries(byDay.map((measured) => [`day ${measured.day}`, rounded(measured.auc)]));
      return { recipe, ...daily, mean: rounded(auc), ece: rounded(ece) };
    }),
  );
}
