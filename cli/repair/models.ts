/** Mends models and score sets. The same history and seed train the same model, so scores do not change. */
import { changeModel } from "../../shared/pipeline/models.ts";
import { emit } from "../../shared/pipeline/stage.ts";
import { prefixOf } from "../../shared/storage/inventory.ts";
import { dataKeys, offeringId, resultsPrefix } from "../../shared/storage/keys.ts";
import { readTrainingSet } from "../../shared/storage/models.ts";
import { CURRENT } from "../../shared/storage/records.ts";
import type { Store } from "../../shared/storage/store.ts";
import { type Damage, idsIn, type Loss } from "./damage.ts";

const UNTRAINED = { lease: null, cause: null, summary: null } as const;

export async function mendModels(store: Store, damage: Damage[]): Promise<Loss[]> {
  const { institution, records, data } = store;
  const serving = await records.serving.get(CURRENT);
  const losses: Loss[] = [];
  // A job starts afresh without its checkpoint.
  const needed = damage.filter(({ file }) => !file.startsWith("checkpoints/"));
  for (const id of idsIn(needed, "models")) {
    const model = await records.models.get(id);
    const removeOutputs = async (): Promise<void> => {
      for (const file of ["model.json", "reference.json", "evaluation.json"] as const)
        await data.delete(dataKeys.model(institution, id, file));
    };
    if (model && serving?.wanted.includes(id)) {
      // The planner tries a failed model again, and writes its training set anew.
      await changeModel(store, id, (current) => ({ ...current, ...UNTRAINED, state: "failed", endedAt: "" }));
      await removeOutputs();
    } else if (model && !model.deep && (await hasHistory(store, id))) {
      await changeModel(store, id, (current) => ({ ...current, ...UNTRAINED, state: "planned" }));
      await removeOutputs();
      await emit(store, [{ type: "training-due", detail: { institution, model: id } }]);
    } else {
      losses.push(await removeModel(store, id));
    }
  }
  await emit(store, [{ type: "pin-changed", detail: { institution } }]);
  return losses;
}

async function hasHistory(store: Store, id: string): Promise<boolean> {
  if (!(await store.data.head(dataKeys.model(store.institution, id, "training-set.json")))) return false;
  const kept = new Set((await store.records.revisions.list()).map((revision) => revision.id));
  return (await readTrainingSet(store, id)).offerings.every(({ revision }) => kept.has(revision));
}

async function removeModel(store: Store, id: string): Promise<Loss> {
  const { records } = store;
  const wasPinned = (await records.pin.get(CURRENT))?.model === id;
  if (wasPinned) await records.pin.delete(CURRENT);
  const other = (model: string | null): string | null => (model === id ? null : model);
  await records.serving.update(CURRENT, (serving) => ({
    ...serving!,
    model: other(serving!.model),
    best: other(serving!.best),
    earlier: serving!.earlier.filter(other),
  }));
  await records.models.delete(id);
  await store.results.delete(`${resultsPrefix(store.institution, "metrics")}${id}.parquet`);
  await store.data.purge(prefixOf(store, "model", id));
  return `The earlier model ${id} cannot be trained again, and was removed.${wasPinned ? " It was pinned, so the promoted model serves now." : ""}`;
}

/** For those whose copy among the results has gone too. The planner has the latest scored again. */
export async function dropScoreSets(store: Store, damage: Damage[]): Promise<Loss[]> {
  const gone = idsIn(
    damage.filter((each) => each.store === "data"),
    "scores",
  );
  const losses: Loss[] = [];
  for (const listed of await store.records.offerings.list()) {
    const lost = Object.entries(listed.served).filter(([, id]) => gone.has(id));
    if (lost.length === 0) continue;
    await store.records.offerings.update(offeringId(listed), ({ scores, served, ...offering } = listed) => ({
      ...offering,
      scores: gone.has(scores?.id ?? "") ? null : scores,
      served: Object.fromEntries(Object.entries(served).filter(([, id]) => !gone.has(id))),
    }));
    for (const [asOf] of lost.filter(([, id]) => id !== listed.scores?.id)) {
      losses.push(
        `The scores that ${listed.course} ${listed.term} was served as of ${asOf} are lost from its history.`,
      );
    }
  }
  for (const id of gone) await store.data.delete(dataKeys.scores(store.institution, id));
  return losses;
}
