import pLimit from "p-limit";
import { driftReferenceOf } from "../audit/drift.ts";
import { evaluate } from "../audit/evaluation.ts";
import { withRowNumbersApart } from "../audit/held-out.ts";
import type { Cohort } from "../bags/bags.ts";
import type { Challenger } from "../risk/challenger.ts";
import { trainAndValidate } from "../risk/train.ts";
import { dataKeys } from "../storage/keys.ts";
import type { ModelRecord } from "../storage/model-records.ts";
import { readModel, readTrainingSet } from "../storage/models.ts";
import { encodeJson, putOnce } from "../storage/objects.ts";
import { readCohort } from "../storage/revisions.ts";
import type { Store } from "../storage/store.ts";
import { changeModel, failModel } from "./models.ts";
import { emit } from "./stage.ts";

/** Enough to hide S3's latency without holding many files at once. */
const READS_AT_ONCE = 8;

export type Trainer = {
  /** The same for every retry of one message or job, and different for any other. */
  lease: string;
  progress: (message: string) => void;
  challenger?: Challenger;
  trainedWith?: ModelRecord["trainedWith"];
};

/**
 * Trains a planned model, in a function or in a job, and then audits it. It does nothing while another trainer holds
 * the lease. Held-out predictions are never stored, so a retry that finds a model but no audit trains again for them.
 */
export async function trainModel(store: Store, id: string, trainer: Trainer): Promise<void> {
  const { institution, data } = store;
  const { progress, challenger } = trainer;
  const keyOf = (file: Parameters<typeof dataKeys.model>[2]) => dataKeys.model(institution, id, file);
  const announce = () => emit(store, [{ type: "model-written", detail: { institution, model: id } }]);

  const isWritten = (await data.head(keyOf("model.json"))) !== undefined;
  if (isWritten) await announce();
  if ((isWritten && (await data.head(keyOf("evaluation.json")))) || !(await claim(store, id, trainer))) return;

  const { offerings, seed } = await readTrainingSet(store, id);
  progress(`Reading ${offerings.length} finished offerings`);
  const history = await readHistory(
    store,
    offerings.map(({ revision }) => revision),
  );
  if (history === null)
    return failModel(store, id, "A student was erased from its history, so another model takes its place.");
  const { model, heldOut } = await trainAndValidate(history, { seed, challenger, onProgress: progress });
  if (!isWritten) {
    await putOnce(data, keyOf("reference.json"), encodeJson(driftReferenceOf(history, seed)));
    await putOnce(data, keyOf("model.json"), encodeJson(model));
    await announce();
  }

  progress("Auditing the model");
  // A GPU need not repeat itself exactly, and the audit must be of the recipe that serves.
  const { recipe } = isWritten ? await readModel(store, id) : model;
  const evaluation = evaluate(withRowNumbersApart(heldOut, history), recipe, seed);
  await putOnce(data, keyOf("evaluation.json"), encodeJson(evaluation));
}

/** Null if an erasure has replaced one of the revisions. */
async function readHistory(store: Store, revisions: string[]): Promise<Cohort[] | null> {
  try {
    return await pLimit(READS_AT_ONCE).map(revisions, (revision) => readCohort(store, revision));
  } catch (error) {
    const kept = new Set((await store.records.revisions.list()).map((revision) => revision.id));
    if (revisions.every((revision) => kept.has(revision))) throw error;
    return null;
  }
}

/** The lease outlasts registration, since its holder goes on to audit the model. */
async function claim(store: Store, id: string, { lease, trainedWith = null }: Trainer): Promise<boolean> {
  const claimed = await changeModel(store, id, (model) => {
    if ((model.lease ?? lease) !== lease) return model;
    return model.state === "trained"
      ? { ...model, lease }
      : { ...model, state: "training", lease, cause: null, trainedWith };
  });
  return claimed.lease === lease;
}
