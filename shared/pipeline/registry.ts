/** The models that an institution has, their cards, and the pin that overrides promotion. */
import { type CardedModel, cardOf, type ListedModel } from "../audit/card.ts";
import { summariseGrades } from "../audit/grading.ts";
import { InputError } from "../domain/errors.ts";
import { compareText } from "../domain/offering.ts";
import { STARTER_CREDIT, STARTER_MODEL } from "../risk/starter.ts";
import type { ModelRecord, ModelSummary } from "../storage/model-records.ts";
import { isBuiltIn, readEvaluation, readModel, readTrainingSet } from "../storage/models.ts";
import { CURRENT } from "../storage/records.ts";
import type { Store } from "../storage/store.ts";
import type { Source } from "../storage/upload-records.ts";
import { servedBefore } from "./models.ts";
import { readOutlook } from "./outlook.ts";
import { kindOf } from "./source.ts";
import { emit } from "./stage.ts";

type Entry = Pick<ModelRecord, "id" | "source" | "endedAt" | "trainedWith"> & { summary: ModelSummary };
type Standing = { source: Source; promoted: string | null; pinned: string | null };

/** Newest first. A built-in model is listed only while it serves or is pinned. */
export async function listModels(store: Store): Promise<ListedModel[]> {
  const standing = await readStanding(store);
  const trained = (await store.records.models.list())
    .filter(isTrained)
    .sort((a, b) => compareText(b.endedAt!, a.endedAt!));
  const inUse = [...new Set([standing.promoted, standing.pinned])].filter((id) => id !== null);
  const entries = [
    ...trained,
    ...(await Promise.all(inUse.filter(isBuiltIn).map((id) => builtInEntry(store, id, standing)))),
  ];
  return entries.map((entry) => listingOf(entry, standing));
}

export async function readCardedModel(store: Store, id: string): Promise<CardedModel | undefined> {
  const standing = await readStanding(store);
  const entry = await findEntry(store, id, standing);
  if (entry === undefined) return undefined;
  const isStored = !isBuiltIn(id);
  const [lineage, evaluation, gradings] = await Promise.all([
    isStored ? readTrainingSet(store, id) : null,
    isStored ? readEvaluation(store, id) : null,
    store.records.gradings.list(),
  ]);
  const served = summariseGrades(gradings.flatMap(({ grades }) => grades.filter(({ model_id }) => model_id === id)));
  const model = listingOf(entry, standing);
  const credit = model.recipe.split("+").includes(STARTER_MODEL.recipe) ? STARTER_CREDIT : null;
  return { ...model, card: cardOf(model, { credit, lineage, evaluation, served }) };
}

/** The model serves until it is unpinned. Training goes on meanwhile. False if there is no such model. */
export async function pinModel(store: Store, id: string): Promise<boolean> {
  const standing = await readStanding(store);
  const entry = await findEntry(store, id, standing);
  if (entry === undefined) return false;
  // A replay's models are those that have not seen its term, and the demo's know nothing of real students.
  if (entry.source !== standing.source) {
    throw new InputError(`Model ${id} was trained on ${kindOf(entry.source)} data that this store no longer serves.`);
  }
  if (id === "starter" && (await readOutlook(store)).fallback !== id) {
    throw new InputError("The starter model may have been fitted on the term that is being replayed.");
  }
  // One that this version cannot read would stop all scoring.
  await readModel(store, id).catch((error: Error) => {
    throw error.cause instanceof InputError ? error.cause : error;
  });
  await store.records.pin.put(CURRENT, { source: standing.source, model: id });
  await wakePlanner(store);
  return true;
}

export async function unpinModel(store: Store): Promise<void> {
  await store.records.pin.delete(CURRENT);
  await wakePlanner(store);
}

/** Pins the model that served before this one, and gives its id. Undefined if none did. */
export async function rollBack(store: Store): Promise<string | undefined> {
  const { pinned, promoted } = await readStanding(store);
  const serving = await store.records.serving.get(CURRENT);
  const previous = serving && servedBefore(pinned ?? promoted, serving).at(-1);
  if (previous !== undefined) await pinModel(store, previous);
  return previous;
}

function wakePlanner(store: Store): Promise<void> {
  return emit(store, [{ type: "pin-changed", detail: { institution: store.institution } }]);
}

async function readStanding({ records }: Store): Promise<Standing> {
  const [held, serving, pin] = await Promise.all([
    records.source.get(CURRENT),
    records.serving.get(CURRENT),
    records.pin.get(CURRENT),
  ]);
  const source = held?.source ?? "live";
  return { source, promoted: serving?.model ?? null, pinned: pin?.source === source ? pin.model : null };
}

async function findEntry(store: Store, id: string, standing: Standing): Promise<Entry | undefined> {
  if (isBuiltIn(id)) return builtInEntry(store, id, standing);
  const record = await store.records.models.get(id);
  return record && isTrained(record) ? record : undefined;
}

async function builtInEntry(store: Store, id: string, { source }: Standing): Promise<Entry> {
  return { id, source, endedAt: null, trainedWith: null, summary: await readModel(store, id) };
}

function isTrained(record: ModelRecord): record is ModelRecord & Entry {
  return record.summary !== null;
}

export function listingOf(
  { id, source, endedAt, trainedWith, summary }: Entry,
  { promoted, pinned }: Standing,
): ListedModel {
  const { recipe, calibrated, trainedOn, validation, candidates } = summary;
  return {
    id,
    promoted: id === promoted,
    pinned: id === pinned,
    source: kindOf(source),
    recipe,
    calibrated,
    trained_at: endedAt,
    trained_on: trainedOn,
    trained_with: trainedWith,
    validation: validation && {
      method: validation.method,
      term: validation.term,
      rewound_by_column: validation.rewoundByColumn ?? false,
    },
    candidates: candidates.map(({ byDay, ...overall }) => ({ ...overall, by_day: byDay })),
  };
}
