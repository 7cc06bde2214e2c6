import { InputError } from "../../domain/errors.ts";
import type { JobRequest } from "../../platform/ports.ts";
import { dataKeys, digest } from "../../storage/keys.ts";
import { encodeJson, readJson } from "../../storage/objects.ts";
import {
  isUnderWay,
  publishReport,
  type Report,
  reportsOf,
  requestKey,
  type StudyRequest,
  savedResultsOf,
} from "../../storage/reports.ts";
import type { Store } from "../../storage/store.ts";
import { outputsOf } from "../../studies/outputs.ts";
import {
  combineResults,
  costOf,
  type Plan,
  type Progress,
  runTasks,
  secondsLeft,
  unfinished,
} from "../../studies/tasks.ts";
import { emit, type Stage } from "../stage.ts";
import { planStored } from "../study-job.ts";

/** Each part of an array job gets about this much work, in CPU seconds, which repays the minute it takes to start. */
const SECONDS_A_PART = 600;
const MOST_PARTS = 16;
/** With no job runner, no task starts later than this into the function's 15 minutes. */
const TURN_MS = 5 * 60_000;

/**
 * Sees a study through, by sending itself a delayed message: plans it, has a job run its tasks, and combines their
 * results. Where there is no job runner it runs the tasks itself, a few minutes' worth for each message.
 */
export const study: Stage<"study"> = {
  name: "study",
  async handle(detail, { store }) {
    const report = await reportsOf(store).get(detail.report);
    if (report === undefined || !isUnderWay(report)) return;
    try {
      if ((await advance(store, report)) === "again") await emit(store, [{ type: "study-due", detail }]);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      await fail(store, report.id, error.message);
    }
  },
  giveUp: ({ report }, { store }, cause) => fail(store, report, cause),
};

async function advance(store: Store, report: Report): Promise<"again" | "over"> {
  const { id } = report;
  const name = `earlymark-${digest(store.institution, id, report.requestedAt)}`;
  const job = await store.jobs?.describe(name);
  if (job?.state === "failed") {
    await fail(store, id, job.cause ?? "The job failed without giving a cause.");
    return "over";
  }
  if (job?.state === "queued" || job?.state === "running") {
    const startedAt = report.startedAt ?? (job.state === "running" ? new Date().toISOString() : null);
    await change(store, id, { ...job, startedAt, progress: await progressOf(store, id, startedAt) });
    return "again";
  }

  const request = await readJson<StudyRequest>(store.data, requestKey(store, id));
  const [plan, saved] = [await planStored(store, request), savedResultsOf(store, id)];
  const waiting = await unfinished(plan, saved);
  if (waiting.length > 0 && store.jobs && job === undefined) {
    await store.data.put(costsKey(store, id), encodeJson(waiting.map(({ key, task }) => [key, task.cost])));
    await store.jobs.submit(jobRequest(name, store.institution, id, waiting));
    return "again";
  }
  if (waiting.length > 0 && !(await takeTurn(store, id, plan))) return "again";

  const run = { ...report, institution: store.institution };
  await publishReport(store, report, await outputsOf(plan, await combineResults(plan, saved), run), request.revisions);
  await store.data.purge(requestKey(store, id));
  await store.data.purge(dataKeys.study(store.institution, id, "tasks"));
  return "over";
}

function jobRequest(job: string, institution: string, report: string, tasks: Plan["tasks"]): JobRequest {
  const parts = Math.min(MOST_PARTS, tasks.length, Math.ceil(costOf(tasks) / SECONDS_A_PART));
  return { name: job, parameters: { kind: "study", institution, job, report, parts: `${parts}` }, parts, cpu: true };
}

async function takeTurn(store: Store, id: string, plan: Plan): Promise<boolean> {
  const began = Date.now();
  let progress: Progress | null = null;
  await change(store, id, { state: "running" });
  const isFinished = await runTasks(plan, savedResultsOf(store, id), {
    threads: 1,
    onProgress: (latest) => {
      progress = latest;
    },
    shouldStop: () => Date.now() - began > TURN_MS,
  });
  await change(store, id, { progress });
  return isFinished;
}

/** The key and cost of each task that was handed to the job. */
function costsKey({ institution }: Store, id: string): string {
  return dataKeys.study(institution, id, "tasks.json");
}

async function progressOf(store: Store, id: string, startedAt: string | null): Promise<Progress> {
  const tasks = await readJson<[key: string, cost: number][]>(store.data, costsKey(store, id));
  const finished = await savedResultsOf(store, id).keys();
  const done = tasks.filter(([key]) => finished.has(key));
  const total = (some: typeof tasks) => some.reduce((sum, [, cost]) => sum + cost, 0);
  const left = startedAt === null ? null : secondsLeft(Date.now() - Date.parse(startedAt), total(done), total(tasks));
  return { done: done.length, total: tasks.length, secondsLeft: left };
}

async function change(store: Store, id: string, changes: Partial<Report>): Promise<void> {
  await reportsOf(store).update(id, (current) =>
    current && isUnderWay(current) ? { ...current, ...changes } : current!,
  );
}

/** Finished tasks are kept, so that asking again goes on from them. */
async function fail(store: Store, id: string, cause: string): Promise<void> {
  await store.data.purge(requestKey(store, id));
  await change(store, id, { state: "failed", cause, endedAt: new Date().toISOString() });
}
