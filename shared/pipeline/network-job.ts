import { messageOf } from "../domain/errors.ts";
import { selectBackend } from "../learners/attention/backend.ts";
import type { Checkpoints } from "../learners/attention/checkpoint.ts";
import { networkChallenger } from "../risk/network-challenger.ts";
import { dataKeys } from "../storage/keys.ts";
import type { Store } from "../storage/store.ts";
import type { Job } from "./job.ts";
import { changeModel, isUnderWay } from "./models.ts";
import { trainModel } from "./training.ts";

/** Trains a planned model with the attention network among its candidates. */
export async function trainNetwork(job: Job): Promise<void> {
  const { store, name, parameters, signal } = job;
  const id = parameters.model;
  if (id === undefined) throw new Error("The job's parameters name no model.");
  try {
    await train(job, id);
  } catch (error) {
    // Batch reports only an exit status. Whether this failure is the last is for the launch stage to find out.
    if (!signal.aborted) {
      await changeModel(store, id, (model) =>
        isUnderWay(model) && (model.lease ?? name) === name
          ? { ...model, lease: name, cause: messageOf(error) }
          : model,
      );
    }
    throw error;
  }
}

async function train({ store, name, wanted, signal, progress }: Job, id: string): Promise<void> {
  const { backend, device } = await selectBackend(wanted);
  progress(`Training on ${device} (${backend})`);
  const challenger = networkChallenger({
    checkpoints: storedCheckpoints(store, id),
    signal,
    onProgress: ({ epoch, training, validation }) =>
      progress(`Epoch ${epoch}: loss ${training.toFixed(4)}, held out ${validation?.toFixed(4) ?? "nothing"}`),
  });
  await trainModel(store, id, { lease: name, progress, challenger, trainedWith: { backend, device } });

  // Without a model, another job holds the lease and the checkpoints are its own.
  if (!(await store.data.head(dataKeys.model(store.institution, id, "model.json")))) return;
  for (const { key } of await store.data.list(checkpointKey(store, id, ""))) await store.data.delete(key);
}

/** They are the model's, not the job's: a spot retry finds them, and so does the next attempt after a time-out. */
function storedCheckpoints(store: Store, id: string): Checkpoints {
  return {
    load: (name) => store.data.get(checkpointKey(store, id, name)),
    save: (name, bytes) => store.data.put(checkpointKey(store, id, name), bytes),
  };
}

function checkpointKey({ institution }: Store, id: string, name: string): string {
  return dataKeys.model(institution, id, `checkpoints/${name}`);
}
