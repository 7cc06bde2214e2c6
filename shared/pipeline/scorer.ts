import { type Bag, type CohortOnDay, cohortNow } from "../bags/bags.ts";
import type { Estimate } from "../domain/score.ts";
import type { RiskModel } from "../risk/model.ts";
import { createScorer } from "../risk/score.ts";
import { readModel } from "../storage/models.ts";
import { readCohort } from "../storage/revisions.ts";
import type { Store } from "../storage/store.ts";

export type OfferingScorer = { model: RiskModel; cohort: CohortOnDay; estimate: (bags: Bag[]) => Estimate[] };

/** Published scores and fresh predictions both come from here, so they cannot disagree. */
export async function openScorer(store: Store, revision: string, modelId: string): Promise<OfferingScorer> {
  const [stored, model] = await Promise.all([readCohort(store, revision), readModel(store, modelId)]);
  const cohort = cohortNow(stored);
  return { model, cohort, estimate: createScorer(model, cohort) };
}
