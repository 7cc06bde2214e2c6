import pLimit from "p-limit";
import type { Challenger } from "../risk/challenger.ts";
import { trainRiskModel } from "../risk/train.ts";
import { dataKeys } from "../storage/keys.ts";
import type { ModelRecord } from "../storage/model-records.ts";
import type { TrainingSet } from "../storage/models.ts";
import { encodeJson, putOnce, readJson } from "../storage/objects.ts";
import { readCohort } from "../storage/revisions.ts";
import type { Store } from "../storage/store.ts";
import { changeModel } from "./models.ts";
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

/** Trains a planned model, in a function or in a job. It does nothing while another trainer holds the lease. */
export async function trainModel(store: Store, id: string, trainer: Trainer): Promise<void> {
  const { institution } = store;
  const { lease, progress, challenger, trainedWith = null } = trainer;
  const modelKey = dataKeys.model(institution, id, "model.json");

  if (!(await store.data.head(modelKey))) {
    const claimed = await changeModel(store, id, (model) =>
      model.state !== "trained" && (model.lease ?? lease) === lease
        ? { ...model, state: "training", lease, cause: null, trainedWith }
        : model,
    );
    if (claimed.lease !== lease) return;

    const { revisions, seed } = await readJson<TrainingSet>(
      store.data,
      dataKeys.model(institution, id, "training-set.json"),
    );
    progress(`Reading ${revisions.length} finished offerings`);
    const history = await pLimit(READS_AT_ONCE).map(revisions, (revision) => readCohort(store, revision));
    await putOnce(
      store.data,
      modelKey,
      encodeJson(await trainRiskModel(history, { seed, challenger, onProgress: progress })),
    );
  }
  await emit(store, [{ type: "model-written", detail: { institution, model: id } }]);
}
