import { messageOf } from "../../domain/errors.ts";
import { type Collection, collection } from "../../storage/collection.ts";
import { dataKeys, digest } from "../../storage/keys.ts";
import type { ModelRecord } from "../../storage/model-records.ts";
import { CURRENT } from "../../storage/records.ts";
import type { Store } from "../../storage/store.ts";
import { releaseSlot, takeSlot } from "../job-slots.ts";
import { changeModel, failModel, isUnderWay } from "../models.ts";
import type { Events } from "../routes.ts";
import { type Context, emit, type Stage } from "../stage.ts";

/** Neither service promises to give up on a job that it cannot place. One that starts later still counts. */
const LONGEST_WAIT_HOURS = 12;
const HOUR_MS = 3_600_000;

/** Who is following a job. Each turn belongs to the first message that claims it. */
type Watch = { turn: number; message: string; submittedAt: number };

/**
 * Submits the network's training job and sees it to its end, by sending itself a delayed message. Asking, rather than
 * waiting for the service's events, also catches the job that is never scheduled. Of duplicate messages only one goes
 * on, or each would ask for ever, and Batch would take every submission that they made at the same moment.
 */
export const launch: Stage<"launch"> = {
  name: "launch",
  async handle({ institution, model: id, turn = 0 }: Events["job-due"] & { turn?: number }, context) {
    const { store, messageId } = context;
    const model = await store.records.models.get(id);
    if (model === undefined) return;
    if (isUnderWay(model) || (await isAuditing(store, model))) {
      const watch = await watchesOf(store).update(jobName(store, model), (last) =>
        last && last.turn >= turn ? last : { submittedAt: Date.now(), ...last, turn, message: messageId },
      );
      if (watch.turn !== turn || watch.message !== messageId) return;
      const next = { institution, model: id, turn: turn + 1 };
      if ((await advance(model, watch, context)) === "again") return emit(store, [{ type: "job-due", detail: next }]);
    }
    await stopWatching(store, model);
  },
  async giveUp({ model: id }, { store }, cause) {
    await failModel(store, id, cause);
    await stopWatching(store, (await store.records.models.get(id))!);
  },
};

/** A model serves as soon as it is written, but its job goes on to audit it, and keeps its slot until then. */
async function isAuditing(store: Store, model: ModelRecord): Promise<boolean> {
  return model.state === "trained" && (await store.jobs?.describe(jobName(store, model)))?.state === "running";
}

async function advance(model: ModelRecord, watch: Watch, context: Context): Promise<"again" | "over"> {
  const { store, progress } = context;
  const { institution, jobs } = store;
  if (jobs === null) return fail(store, model, "There is no job runner to train the network with.");

  const name = jobName(store, model);
  const job = await jobs.describe(name);
  if (job === undefined) return submit(model, watch, context);
  if (job.state === "running") {
    progress(`Training the attention network (${Math.round((Date.now() - watch.submittedAt) / 1000)} s)`);
    return wait(store, model, null);
  }
  if (job.state === "queued") {
    const cause = job.cause ?? "The job is waiting for a machine.";
    if (Date.now() - watch.submittedAt < LONGEST_WAIT_HOURS * HOUR_MS) return wait(store, model, cause);
    const advice = job.cause ?? "Check the account's GPU quota.";
    return fail(store, model, `The job was not scheduled in ${LONGEST_WAIT_HOURS} hours. ${advice}`);
  }
  if (await store.data.head(dataKeys.model(institution, model.id, "model.json"))) {
    await emit(store, [{ type: "model-written", detail: { institution, model: model.id } }]);
    return "over";
  }
  const latest = await store.records.models.get(model.id);
  const ownAccount = latest?.lease === name ? latest.cause : null;
  return fail(store, model, ownAccount ?? job.cause ?? "The job ended without writing a model.");
}

async function submit(model: ModelRecord, watch: Watch, { store, settings }: Context): Promise<"again" | "over"> {
  // Newer history may have arrived while this waited.
  if (!(await store.records.serving.get(CURRENT))?.wanted.includes(model.id)) return "over";
  if (!(await takeSlot(store, model.id, settings.maxJobs))) return wait(store, model, "Other jobs hold every slot.");
  const name = jobName(store, model);
  await watchesOf(store).put(name, { ...watch, submittedAt: Date.now() });
  try {
    await store.jobs!.submit({ name, parameters: { institution: store.institution, model: model.id, job: name } });
  } catch (error) {
    // The SDK has already retried what may pass. An account with no GPU quota is no reason for a dead letter.
    return fail(store, model, messageOf(error));
  }
  return wait(store, model, null);
}

/** Once the job holds the lease, the cause is its own to write. */
async function wait(store: Store, { id }: ModelRecord, cause: string | null): Promise<"again"> {
  await changeModel(store, id, (model) => (isUnderWay(model) && model.lease === null ? { ...model, cause } : model));
  return "again";
}

async function fail(store: Store, { id }: ModelRecord, cause: string): Promise<"over"> {
  await failModel(store, id, cause);
  return "over";
}

async function stopWatching(store: Store, model: ModelRecord): Promise<void> {
  await releaseSlot(store, model.id);
  await watchesOf(store).delete(jobName(store, model));
}

function watchesOf({ table, institution }: Store): Collection<Watch> {
  return collection(table, `${institution}#job-watches`);
}

function jobName({ institution }: Store, { id, attempt }: ModelRecord): string {
  return `earlymark-${digest(institution, id)}-${attempt}`;
}
