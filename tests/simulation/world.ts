/**
 * Runs the real stages over ports that stop at every call, and lets a seeded generator choose who goes next and what
 * goes wrong. One call runs at a time, so a seed names a schedule.
 */
import { setImmediate } from "node:timers/promises";
import { MAX_DELIVERIES, subscriptions } from "../../shared/pipeline/routes.ts";
import { deliver } from "../../shared/pipeline/stage.ts";
import { loadStage } from "../../shared/pipeline/stages.ts";
import { createRandom } from "../../shared/stats/random.ts";
import { memoryPorts } from "./memory.ts";

const WRITES = new Set(["put", "putFile", "putMany", "delete", "deleteMany", "purge", "publish"]);
const ROUTES = subscriptions("local");
const SETTINGS = { network: "never", maxJobs: 1 };
const WORKERS = 4;
const MOST_STEPS = 40_000;
/** One that failed more often would rightly end as a dead letter. */
const MOST_FAULTS = MAX_DELIVERIES - 3;

class Throttled extends Error {}

/** With no seed, nothing goes wrong and everything happens in the order given. */
export function createWorld(seed, { stageOf = loadStage, tamper = (ports) => ports, onStep, onCall } = {}) {
  const isCalm = seed === undefined;
  const random = createRandom(seed ?? 0);
  const happens = (chance) => !isCalm && random() < chance;
  const trouble = [0.3, 1, 3][Math.floor(random() * 3)];
  /** Some messages are long delayed and some workers very slow. */
  const pace = () => [1, 1, 1, 0.1, 0.005][Math.floor(random() * 5)];

  const waiting = [];
  const running = new Set();
  const counts = { steps: 0, duplicates: 0, crashes: 0, throttles: 0 };
  let messages = 0;

  async function publish(events) {
    for (const event of structuredClone(events)) {
      for (const { stage } of ROUTES.filter(({ on }) => on.includes(event.type))) {
        enqueue(stage, event);
        if (happens(0.05 * trouble)) counts.duplicates += Number(Boolean(enqueue(stage, event)));
      }
    }
  }
  const ports = { ...tamper(memoryPorts()), bus: { publish }, jobs: null };

  function enqueue(stage, event) {
    const id = String(++messages);
    const work = async (platform, deliveries) =>
      deliver(await stageOf(stage), { id, event, deliveries }, { platform, settings: SETTINGS, progress() {} });
    return waiting.push({ name: stage, event, work, pace: pace(), attempts: 0 });
  }

  function start(task) {
    waiting.splice(waiting.indexOf(task), 1);
    const worker = { task, calls: [], pace: pace(), woken: Promise.withResolvers() };
    const stopAt = (port) => (method) => [
      method,
      (...args) =>
        new Promise((resolve, reject) => {
          worker.calls.push({ port, method, args, resolve, reject });
          worker.woken.resolve();
        }),
    ];
    const platform = Object.fromEntries(
      Object.entries(ports).map(([name, port]) => [
        name,
        port && Object.fromEntries(Object.keys(port).map(stopAt(name))),
      ]),
    );
    running.add(worker);
    task.work(platform, ++task.attempts).then(
      () => end(worker),
      (error) => end(worker, error),
    );
    return worker;
  }

  function end(worker, error) {
    if (!running.delete(worker)) return;
    worker.woken.resolve();
    if (error === undefined) return;
    const { task } = worker;
    task.error = error;
    if (task.isReader || task.attempts >= MAX_DELIVERIES - 1) failures.push(`${task.name} failed: ${error.stack}`);
    else waiting.push(task);
  }

  async function answer(worker) {
    const { port, method, args, resolve, reject } = worker.calls.splice(
      Math.floor(random() * worker.calls.length),
      1,
    )[0];
    const { task } = worker;
    const mayFail = !task.isReader && task.attempts <= MOST_FAULTS;
    worker.woken = Promise.withResolvers();
    onCall?.({ worker, running, port, method, args });

    if (mayFail && happens(0.004 * trouble)) {
      counts.throttles++;
      // A write may have gone through although its answer was lost.
      if (WRITES.has(method) && happens(0.5)) await ports[port][method](...args).catch(() => {});
      return reject(new Throttled("Rate exceeded"));
    }
    if (mayFail && WRITES.has(method) && happens(0.015 * trouble)) {
      counts.crashes++;
      const [first, ...rest] = args;
      await ports[port]
        [method](Array.isArray(first) ? first.slice(0, Math.round(random() * first.length)) : first, ...rest)
        .catch(() => {});
      return end(worker, new Error("Crashed"));
    }
    await ports[port][method](...args).then(resolve, reject);
  }

  function choose() {
    const choices = [
      ...running,
      ...(running.size < WORKERS ? waiting.filter(({ after }) => after?.isDone ?? true) : []),
    ];
    if (isCalm) return choices.find(({ calls, event }) => calls || event) ?? choices[0];
    let point = random() * choices.reduce((sum, choice) => sum + choice.pace, 0);
    for (const choice of choices) {
      point -= choice.pace;
      if (point <= 0) return choice;
    }
  }

  const failures = [];
  return {
    /** Unscheduled: it sees the stores as they are between two calls. */
    ports,
    counts,
    failures,

    /** Something that a user does, and does again if it fails. A reader meets no faults, and must not fail. */
    act(name, work, { after, isReader = false } = {}) {
      const task = { name, after, isReader, pace: pace() / 10, attempts: 0, isDone: false };
      task.work = async (platform) => {
        await work(platform);
        task.isDone = true;
      };
      waiting.push(task);
      return task;
    },

    async run() {
      for (let choice = choose(); choice && failures.length === 0; choice = choose()) {
        if (++counts.steps > MOST_STEPS) return void failures.push("The pipeline never came to rest.");
        const worker = choice.calls ? choice : start(choice);
        if (choice.calls) await answer(worker);
        if (running.has(worker) && worker.calls.length === 0) await worker.woken.promise;
        await setImmediate();
        await onStep?.(random);
      }
    },
  };
}
