import { once } from "node:events";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { Worker } from "node:worker_threads";
import { expect, onTestFinished, test } from "vitest";
import { embedded, eventually, inAnotherProcess, script, stopClock } from "./helpers.ts";

const built = (detail = {}) => ({ type: "built", detail });
const EMPTY = { ready: 0, delayed: 0, inFlight: 0 };

test("a failing message waits longer each time, ends as a dead letter, and can be redriven", async () => {
  const advance = stopClock();
  const { bus, queue } = embedded();
  await bus.publish([built()]);

  for (const pause of [100, 200]) {
    queue.release(queue.claim(), "passing");
    advance(pause - 1);
    expect(queue.claim()).toBeUndefined();
    expect(queue.backlog()).toEqual({ ...EMPTY, delayed: 1 });
    advance(1);
  }
  queue.release(queue.claim(), "disk full");

  expect(queue.backlog()).toEqual(EMPTY);
  expect(queue.deadLetters()).toMatchObject([{ stage: "plan", event: built(), deliveries: 3, cause: "disk full" }]);
  expect(queue.redrive()).toBe(1);
  expect(queue.claim()).toMatchObject({ event: built(), deliveries: 1 });
  expect(queue.deadLetters()).toEqual([]);
});

test("an event merges with a waiting twin, but not with one in flight", async () => {
  const { bus, queue } = embedded();
  await bus.publish([built({ a: 1, b: 2 }), built({ b: 2, a: 1 })]);
  expect(queue.backlog()).toEqual({ ...EMPTY, ready: 1 });

  queue.claim();
  await bus.publish([built({ a: 1, b: 2 })]);
  expect(queue.backlog()).toEqual({ ...EMPTY, ready: 1, inFlight: 1 });
});

test("a delayed message comes a full delay after its latest publication", async () => {
  const advance = stopClock();
  const { bus, queue } = embedded();
  await bus.publish([{ type: "touched", detail: {} }]);
  advance(40_000);
  await bus.publish([{ type: "touched", detail: {} }]);

  advance(59_999);
  expect(queue.claim()).toBeUndefined();
  advance(1);
  expect(queue.claim().stage).toBe("settle");
  expect(queue.claim()).toBeUndefined();
});

test("a delivery that was given up cannot end the next one", async () => {
  const advance = stopClock();
  const { bus, queue } = embedded();
  await bus.publish([built()]);
  const first = queue.claim();
  queue.release(first, "slow");
  advance(100);
  queue.claim();

  queue.acknowledge(first);
  queue.release(first, "late");
  expect(queue.backlog()).toEqual({ ...EMPTY, inFlight: 1 });
});

test("opening the store and polling an empty queue do not wait for a writer", async () => {
  const busy = embedded();
  await busy.bus.publish([built()]);
  busy.queue.claim();
  using writer = new DatabaseSync(join(busy.folder, "store.sqlite"));
  writer.exec("BEGIN IMMEDIATE");

  expect(embedded(busy.folder).queue.claim()).toBeUndefined();
});

test("a blocked process keeps its claim, and a killed one loses it at once", async () => {
  const advance = stopClock();
  const { bus, queue, folder } = embedded();
  await bus.publish([built()]);
  const block = "Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0)";
  const claimer = inAnotherProcess(folder, `console.log(platform.queue.claim().deliveries); ${block}`);
  await eventually(() => expect(claimer.lines()).toEqual(["1"]));

  advance(24 * 60 * 60 * 1000);
  expect(queue.claim()).toBeUndefined();
  await claimer.kill();
  expect(queue.claim()).toMatchObject({ event: built(), deliveries: 2 });
});

test("looking at a claim from within the holder's process does not free it for another", async () => {
  const holder = embedded();
  await holder.bus.publish([built()]);
  holder.queue.claim();
  const neighbour = embedded(holder.folder);
  neighbour.queue.claim();
  neighbour.close();

  const other = inAnotherProcess(holder.folder, "console.log(platform.queue.backlog().inFlight)");
  await other.status;
  expect(other.lines()).toEqual(["1"]);
});

test("a message that kills every process that takes it ends as a dead letter", async () => {
  const { bus, queue, folder } = embedded();
  await bus.publish([built()]);
  for (let round = 0; round < 3; round++) {
    await inAnotherProcess(folder, 'platform.queue.claim(); process.kill(process.pid, "SIGKILL")').status;
  }

  expect(queue.deadLetters()).toMatchObject([{ deliveries: 3, cause: expect.stringContaining("stopped") }]);
});

test("a crashed thread's claim is freed, with its cause when given, and a live thread's is kept", async () => {
  const { bus, queue, folder } = embedded();
  await bus.publish([built()]);
  async function crashWhileHolding() {
    const code = `const { parentPort } = await import("node:worker_threads");
      parentPort.postMessage(platform.queue.claim().deliveries);
      parentPort.on("message", () => { throw new Error(platform.folder); });`;
    const worker = new Worker(new URL(`data:text/javascript,${encodeURIComponent(script(folder, code))}`));
    onTestFinished(() => worker.terminate());
    const { threadId } = worker;
    const [deliveries] = await once(worker, "message");
    expect(queue.claim()).toBeUndefined();
    worker.on("error", () => {}).postMessage("crash");
    await new Promise((resolve) => worker.on("exit", resolve));
    return { threadId, deliveries };
  }

  await crashWhileHolding();
  await crashWhileHolding();
  const { threadId, deliveries } = await crashWhileHolding();
  queue.releaseThread(threadId, "out of memory");

  expect(deliveries).toBe(3);
  expect(queue.deadLetters()).toMatchObject([{ cause: "out of memory" }]);
});

test("competing processes get each message once", async () => {
  const { bus, folder } = embedded();
  const numbers = Array.from({ length: 600 }, (_, n) => n);
  await bus.publish(numbers.map((n) => built({ n })));
  const drain = `for (let delivery; (delivery = platform.queue.claim()); platform.queue.acknowledge(delivery)) {
    console.log(delivery.event.detail.n);
  }`;
  const workers = [0, 1, 2].map(() => inAnotherProcess(folder, drain));

  expect(await Promise.all(workers.map((worker) => worker.status))).toEqual([0, 0, 0]);
  const taken = workers.flatMap((worker) => worker.lines().map(Number));
  expect(taken.sort((a, b) => a - b)).toEqual(numbers);
});
