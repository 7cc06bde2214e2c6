import type { ModelRecord, Serving } from "../storage/model-records.ts";
import type { Store } from "../storage/store.ts";
import { emit } from "./stage.ts";

const MOST_ROLLBACKS = 20;

export function changeModel(
  store: Store,
  id: string,
  change: (model: ModelRecord) => ModelRecord,
): Promise<ModelRecord> {
  return store.records.models.update(id, (model) => {
    if (model === undefined) throw new Error(`No model ${id} was planned for ${store.institution}.`);
    return change(model);
  });
}

export function isUnderWay({ state }: ModelRecord): boolean {
  return state === "planned" || state === "training";
}

/** Whatever was serving goes on serving, and `status` shows the cause. */
export async function failModel(store: Store, id: string, cause: string): Promise<void> {
  await changeModel(store, id, (model) =>
    isUnderWay(model)
      ? { ...model, state: "failed", lease: null, cause, endedAt: new Date().toISOString() }
      : { ...model, lease: null },
  );
  await emit(store, [{ type: "training-ended", detail: { institution: store.institution, model: id } }]);
}

/** What `earlier` becomes once `next` serves. */
export function servedBefore(next: string | null, { model, earlier }: Pick<Serving, "model" | "earlier">): string[] {
  const served = model === null ? earlier : [...earlier, model];
  const place = served.indexOf(next ?? "");
  return (place === -1 ? served : served.slice(0, place)).slice(-MOST_ROLLBACKS);
}
