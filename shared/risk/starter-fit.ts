import type { Cohort } from "../bags/bags.ts";
import { selectColumns } from "../learners/examples.ts";
import { logisticRegression } from "../learners/logistic/fit.ts";
import { arranged, labelled, trainingCheckpoints } from "./checkpoints.ts";
import { COLUMN, type ColumnName } from "./columns.ts";
import { withoutDueDays, withoutSubmissions } from "./rewind.ts";
import { rowsOf } from "./rows.ts";
import type { StarterFit } from "./starter.ts";
import { trainedOn } from "./validation.ts";

/**
 * The way in which each column may move the risk. None needs a date, a kind or a final count of columns, and none
 * rises when a mark falls, so with these signs a worse mark never lowers a risk.
 */
const SIGNS: Partial<Record<ColumnName, number>> = {
  itemsReached: -1,
  grade: -1,
  meanMark: -1,
  markLead: -1,
  recentMarkLead: -1,
  missedShare: 1,
  missedInARow: 1,
  nothingDone: 1,
  recentLapses: 1,
};
const SEED = 1;
const SETTINGS = { penalty: 300, tolerance: 1e-9 };

/** Fits on `cohorts` as they would look in a bare gradebook. A column that comes out with the wrong sign is dropped. */
export function fitStarter(cohorts: Cohort[]): Omit<StarterFit, "credit"> {
  const history = arranged(cohorts, SEED);
  const { features, labels } = rowsOf(
    trainingCheckpoints(history, SEED).map(({ cohort }) => labelled(withoutDueDays(withoutSubmissions(cohort)))),
  );
  for (let names = Object.keys(SIGNS) as ColumnName[]; ; ) {
    const columns = names.map((name) => COLUMN[name]);
    const { intercept, terms } = logisticRegression.fit(
      { features: selectColumns(features, columns), labels },
      SETTINGS,
    );
    const sound = names.filter((name, at) => terms[at]!.slope * SIGNS[name]! >= 0);
    if (sound.length === names.length) {
      return {
        trainedOn: trainedOn(history),
        lastStart: history.at(-1)!.term.start!,
        intercept,
        terms: Object.fromEntries(names.map((name, at) => [name, terms[at]!])),
      };
    }
    names = sound;
  }
}
