import { dataKeys, digest } from "../../storage/keys.ts";
import type { ModelRecord } from "../../storage/model-records.ts";
import { CURRENT } from "../../storage/records.ts";
import { releaseSlot, takeSlot } from "../job-slots.ts";
import { changeModel, failModel, isUnderWay } from "../models.ts";
import { type Context, emit, type Stage } from "../stage.ts";

/**
 * Submits the network's training job and sees it to its end, by sending itself a delayed message. Asking, rather than
 * waiting for the service's events, also catches the job that is never scheduled.
 */
export const launch: Stage<"launch"> = {
  name: "launch",
  async handle(detail, context) {
    const { store } = context;
    const model = await store.records.models.get(detail.model);
    if (model !== undefined && isUnderWay(model) && (await advance(model, context)) === "again") {
      await emit(store, [{ type: "job-due", detail }]);
    } else {
      await releaseSlot(store, detail.model);
    }
  },
  async giveUp({ model }, { store }, cause) {
    await failModel(store, model, cause);
    await releaseSlot(store, model);
  },
};

async function advance(model: ModelRecord, { store, settings, progress }: Context): Promise<"again" | "over"> {
  const { institution, jobs } = store;
  if (jobs === null) throw new Error("This deployment has no job runner to train the network with.");
  const waitFor = async (cause: string | null): Promise<"again"> => {
    await changeModel(store, model.id, (current) => (isUnderWay(current) ? { ...current, cause } : current));
    return "again";
  };

  const name = `earlymark-${digest(institution, model.id)}-${model.attempt}`;
  const job = await jobs.describe(name);
  if (job === undefined) {
    // Newer history may have arrived while this waited.
    if (!(await store.records.serving.get(CURRENT))?.wanted.includes(model.id)) return "over";
    if (!(await takeSlot(store, model.id, settings.maxJobs))) return waitFor("Other training jobs hold every slot.");
    await jobs.submit({ name, parameters: { institution, model: model.id, job: name } });
    return waitFor(null);
  }
  if (job.state === "queued" || job.state === "running") {
    progress("Training the attention network");
    return waitFor(job.cause);
  }
  if (await store.data.head(dataKeys.model(institution, model.id, "model.json"))) {
    await emit(store, [{ type: "model-written", detail: { institution, model: model.id } }]);
  } else {
    await failModel(store, model.id, job.cause ?? "The job ended without writing a model.");
  }
  return "over";
}
