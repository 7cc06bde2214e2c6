/** Runs a study's tasks on this thread or on several, and saves each result so that a stopped run can go on. */
import { once } from "node:events";
import { extname } from "node:path";
import { Worker } from "node:worker_threads";
import { digest } from "../storage/keys.ts";
import type { StudyName } from "./catalogue.ts";
import { loadStudy } from "./load.ts";
import type { AnyStudy, Findings, Source, Task } from "./study.ts";

export type Plan = {
  name: StudyName;
  study: AnyStudy;
  options: unknown;
  input: unknown;
  /** A key is a hash of all that the task's result depends on. */
  tasks: { key: string; task: Task }[];
};

/** Results as JSON, by their task's key. */
export type SavedResults = {
  keys(): Promise<Set<string>>;
  get(key: string): Promise<string>;
  put(key: string, json: string): Promise<void>;
};

export type Progress = { done: number; total: number; secondsLeft: number | null };

export type RunSettings = {
  /** With 1, tasks run on the caller's thread. */
  threads: number;
  onProgress(progress: Progress): void;
  /** Asked before each task. Those under way are still finished and saved. */
  shouldStop?(): boolean;
};

/** Work that takes less than this is over before threads would have started. */
const WORTH_THREADS_SECONDS = 1.5;

export async function planStudy(name: StudyName, source: Source, options: unknown): Promise<Plan> {
  const study = await loadStudy(name);
  const { input, tasks } = await study.plan(source, options);
  const inputKey = digest(name, study.version, JSON.stringify(input, withHashedArrays));
  return { name, study, options, input, tasks: tasks.map((task) => ({ key: digest(inputKey, task), task })) };
}

function withHashedArrays(_: string, value: unknown): unknown {
  if (value instanceof Map || value instanceof Set) return [...value];
  return ArrayBuffer.isView(value) ? digest(new Uint8Array(value.buffer, value.byteOffset, value.byteLength)) : value;
}

export function costOf(tasks: Plan["tasks"]): number {
  return tasks.reduce((total, { task }) => total + task.cost, 0);
}

/** One of `parts` shares of nearly equal cost. Every part works out the same division for itself. */
export function shareOf(plan: Plan, part: number, parts: number): Plan {
  const loads = new Array<number>(parts).fill(0);
  const tasks = longestFirst(plan.tasks).filter(({ task }) => {
    const lightest = loads.indexOf(Math.min(...loads));
    loads[lightest]! += task.cost;
    return lightest === part;
  });
  return { ...plan, tasks };
}

function longestFirst(tasks: Plan["tasks"]): Plan["tasks"] {
  return tasks.toSorted((a, b) => b.task.cost - a.task.cost);
}

export async function unfinished({ tasks }: Plan, saved: SavedResults): Promise<Plan["tasks"]> {
  const finished = await saved.keys();
  return tasks.filter(({ key }) => !finished.has(key));
}

/** Whether every task now has a result. */
export async function runTasks(plan: Plan, saved: SavedResults, settings: RunSettings): Promise<boolean> {
  const waiting = longestFirst(await unfinished(plan, saved));
  const [total, cost, began] = [plan.tasks.length, costOf(waiting), performance.now()];
  const threads = cost < WORTH_THREADS_SECONDS ? 1 : Math.min(settings.threads, waiting.length);
  let [done, costDone] = [total - waiting.length, 0];
  settings.onProgress({ done, total, secondsLeft: cost / threads });

  async function work(run: (task: Task) => Promise<string>): Promise<void> {
    while (waiting.length > 0 && !settings.shouldStop?.()) {
      const { key, task } = waiting.shift()!;
      await saved.put(key, await run(task));
      costDone += task.cost;
      settings.onProgress({ done: ++done, total, secondsLeft: secondsLeft(performance.now() - began, costDone, cost) });
    }
  }

  if (threads <= 1) await work(async (task) => JSON.stringify(await plan.study.run(task, plan.input)));
  else await onThreads(plan, threads, work);
  return done === total;
}

/** At the pace so far. */
export function secondsLeft(elapsedMs: number, costDone: number, cost: number): number | null {
  return costDone === 0 ? null : Math.max(0, ((elapsedMs / 1000) * (cost - costDone)) / costDone);
}

async function onThreads(
  { name, input }: Plan,
  count: number,
  work: (run: (task: Task) => Promise<string>) => Promise<void>,
): Promise<void> {
  const entry = new URL(`./task-thread${extname(import.meta.url)}`, import.meta.url);
  const workers = Array.from({ length: count }, () => new Worker(entry, { workerData: { name, input } }));
  const runOn = (worker: Worker) => async (task: Task) => {
    worker.postMessage(task);
    // This rejects with whatever the thread throws.
    const [json] = await once(worker, "message");
    return json as string;
  };
  try {
    await Promise.all(workers.map((worker) => work(runOn(worker))));
  } finally {
    await Promise.all(workers.map((worker) => worker.terminate()));
  }
}

export async function combineResults({ study, tasks, input, options }: Plan, saved: SavedResults): Promise<Findings> {
  const { default: pLimit } = await import("p-limit");
  const done = await pLimit(16).map(tasks, async ({ key, task }) => ({
    task,
    result: JSON.parse(await saved.get(key)),
  }));
  return study.combine(done, input, options);
}

export function describeProgress({ done, total, secondsLeft: left }: Progress): string {
  const tasks = `${done} of ${total} tasks done`;
  if (left === null || done === total) return tasks;
  return `${tasks}, about ${left < 90 ? `${Math.ceil(left)} s` : `${Math.round(left / 60)} min`} left`;
}
