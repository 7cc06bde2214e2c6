import { parseRiskModel, type RiskModel, UNFITTED_MODEL } from "../risk/model.ts";
import { dataKeys } from "./keys.ts";
import { readStored } from "./objects.ts";
import type { Store } from "./store.ts";

/** Serves while an institution has no history to train on. It is part of the program, not of the store. */
export const UNFITTED_MODEL_ID = "unfitted";

/** What a model is trained on: the ids of finished revisions. */
export type TrainingSet = { revisions: string[]; seed: number };

export async function readModel(store: Store, id: string): Promise<RiskModel> {
  if (id === UNFITTED_MODEL_ID) return UNFITTED_MODEL;
  const key = dataKeys.model(store.institution, id, "model.json");
  return readStored(store.data, key, (bytes) => parseRiskModel(new TextDecoder().decode(bytes)));
}
