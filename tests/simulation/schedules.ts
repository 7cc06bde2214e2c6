import assert from "node:assert/strict";
import { mock } from "node:test";
import { checkMoment, checkTrainers, outcomeOf, readByPages } from "./checks.ts";
import { scenariosIn } from "./scenario.ts";
import { createWorld } from "./world.ts";

const START = Date.parse("2026-11-02T09:00:00Z");
const READERS = 2;

/** Gives a function that plays the schedule of one seed, and throws unless it ends as a clean run does. */
export async function simulationIn(folder) {
  const scenarios = await scenariosIn(folder);
  const clean = [];
  for (const actions of scenarios) clean.push((await play(actions)).outcome);
  for (const { scores, failures, erased } of clean) {
    assert.ok(scores.length > 0 && failures.length === 0, "a clean run must publish scores");
    for (const each of erased) assert.deepEqual(each, ["done", []]);
  }
  return async (seed, planted) => {
    const { outcome, counts } = await play(scenarios[seed % scenarios.length], seed, planted);
    assert.deepEqual(outcome, clean[seed % scenarios.length]);
    return counts;
  };
}

async function play(actions, seed, planted = {}) {
  // The clock moves with the schedule, so that a seed repeats.
  mock.timers.enable({ apis: ["Date"], now: START });
  try {
    const wasErased = new Set();
    let hasWritten = false;
    const world = createWorld(seed, {
      ...planted,
      onCall(call) {
        checkTrainers(call);
        hasWritten ||=
          call.method === "purge" || /#(offerings|sweeps)$/.test(call.method === "put" && call.args[0].partition);
      },
      async onStep() {
        mock.timers.tick(1);
        if (hasWritten) await checkMoment(world.ports, wasErased);
        hasWritten = false;
      },
    });
    const tasks = actions.map((action) => action(world));
    for (const after of tasks.slice(0, READERS)) world.act("reader", readByPages, { after, isReader: true });
    await world.run();
    assert.deepEqual(world.failures, []);
    return { outcome: await outcomeOf(world.ports), counts: world.counts };
  } finally {
    mock.timers.reset();
  }
}
