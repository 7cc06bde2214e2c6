import * as fc from "fast-check";
import { expect, it } from "vitest";
import { combineResults, costOf, describeProgress, runTasks, shareOf } from "../../shared/studies/tasks.ts";
import { plan, randomClass, savedInMemory } from "./helpers.ts";

const courses = ["A", "B"].map((course, seed) => randomClass(40, 1, { course, seed }));
const planned = await plan("first-unit", courses);
const quietly = { threads: 1, onProgress() {} };
const whole = savedInMemory();
await runTasks(planned, whole, quietly);

/** Threads start only for work that looks long. */
const asIfLong = (tasks) => ({
  ...planned,
  tasks: tasks.map(({ key, task }) => ({ key, task: { ...task, cost: 1 } })),
});

it("gives the same results on threads", async () => {
  const saved = savedInMemory();
  expect(await runTasks(asIfLong(planned.tasks), saved, { ...quietly, threads: 2 })).toBe(true);
  expect(saved.results).toEqual(whole.results);
});

it("passes on what a thread throws", async () => {
  const broken = asIfLong(planned.tasks.map(({ key, task }) => ({ key, task: { ...task, sample: 99 } })));
  await expect(runTasks(broken, savedInMemory(), { ...quietly, threads: 2 })).rejects.toThrow(/reading 'levels'/);
});

it("goes on from where it was stopped", async () => {
  const saved = savedInMemory();
  expect(await runTasks(planned, saved, { ...quietly, shouldStop: () => saved.results.size === 5 })).toBe(false);

  const seen = [];
  expect(
    await runTasks(await plan("first-unit", courses), saved, { threads: 1, onProgress: (state) => seen.push(state) }),
  ).toBe(true);
  expect(seen.map(({ done }) => done)).toEqual([5, 6, 7, 8, 9, 10, 11, 12]);
  expect(seen.at(-1).secondsLeft).toBeCloseTo(0);
  expect(await combineResults(planned, saved)).toEqual(await combineResults(planned, whole));
});

it("reuses no result once a mark or a setting has changed", async () => {
  const course = randomClass(40, 2);
  const before = await plan("migration", [course]);
  const reseeded = await plan("migration", [course], { seed: 2 });
  course.enrolments[3].marks[1].score++;
  const keys = [before, reseeded, await plan("migration", [course])].map(({ tasks }) => tasks[0].key);
  expect(new Set(keys).size).toBe(3);
});

it("shares every task out once, evenly", async () => {
  const costs = fc.array(fc.integer({ min: 0, max: 50 }), { minLength: 1 });
  await fc.assert(
    fc.property(costs, fc.integer({ min: 1, max: 16 }), (all, parts) => {
      const tasks = all.map((cost, key) => ({ key, task: { cost } }));
      const shares = Array.from({ length: parts }, (_, part) => shareOf({ tasks }, part, parts).tasks);
      const loads = shares.map(costOf);
      expect(shares.flat().sort((a, b) => a.key - b.key)).toEqual(tasks);
      expect(Math.max(...loads) - Math.min(...loads)).toBeLessThanOrEqual(Math.max(...all));
    }),
    { seed: 1 },
  );
});

it("says how long is left", () => {
  expect(describeProgress({ done: 3, total: 9, secondsLeft: 600 })).toBe("3 of 9 tasks done, about 10 min left");
});
