import { LRUCache } from "lru-cache";
import type { TrainedOffering } from "../audit/card.ts";
import type { DriftReference } from "../audit/drift.ts";
import type { Evaluation } from "../audit/evaluation.ts";
import { parseRiskModel, type RiskModel, UNFITTED_MODEL } from "../risk/model.ts";
import { STARTER_MODEL } from "../risk/starter.ts";
import { dataKeys } from "./keys.ts";
import { readJson, readStored } from "./objects.ts";
import type { Store } from "./store.ts";

/** They serve while an institution has no history to train on, and are part of the program, not of the store. */
const BUILT_IN_MODELS = new Map([
  ["starter", STARTER_MODEL],
  ["grade-rule", UNFITTED_MODEL],
]);

/** What a model is trained on. */
export type TrainingSet = { seed: number; offerings: TrainedOffering[] };

/** It grows with the number of courses, and each of them is scored against it. A model's id is a hash of its inputs. */
const references = new LRUCache<string, DriftReference>({ max: 4 });

export function isBuiltIn(id: string): boolean {
  return BUILT_IN_MODELS.has(id);
}

export async function readModel(store: Store, id: string): Promise<RiskModel> {
  if (isBuiltIn(id)) return BUILT_IN_MODELS.get(id)!;
  const key = dataKeys.model(store.institution, id, "model.json");
  return readStored(store.data, key, (bytes) => parseRiskModel(new TextDecoder().decode(bytes)));
}

export function readTrainingSet(store: Store, id: string): Promise<TrainingSet> {
  return readJson(store.data, dataKeys.model(store.institution, id, "training-set.json"));
}

/** It is written just after the model, so it may not be there yet. */
export async function readEvaluation(store: Store, id: string): Promise<Evaluation | null> {
  const key = dataKeys.model(store.institution, id, "evaluation.json");
  return (await store.data.head(key)) ? readJson(store.data, key) : null;
}

export async function readDriftReference(store: Store, id: string): Promise<DriftReference | null> {
  if (isBuiltIn(id)) return null;
  const key = dataKeys.model(store.institution, id, "reference.json");
  const reference = references.get(key) ?? (await readJson<DriftReference>(store.data, key));
  references.set(key, reference);
  return reference;
}
