import { describe, expect, it } from "vitest";
import { loadStage } from "../../shared/pipeline/stages.ts";
import { dataKeys } from "../../shared/storage/keys.ts";
import { scratch } from "../helpers/scratch.ts";
import { simulationIn } from "./schedules.ts";

const play = await simulationIn(scratch());
const seeds = (first, count) => Array.from({ length: count }, (_, at) => first + at);

describe("under repeated, reordered and delayed events, crashes, throttling and competing users", () => {
  it.each([0, 50, 100, 150])("the 50 schedules from seed %i end as a clean run does", async (first) => {
    const met = { duplicates: 0, crashes: 0, throttles: 0 };
    for (const seed of seeds(first, 50)) {
      const counts = await play(seed).catch((cause) => Promise.reject(new Error(`Seed ${seed} failed`, { cause })));
      for (const fault of Object.keys(met)) met[fault] += counts[fault];
    }
    expect(Math.min(...Object.values(met))).toBeGreaterThan(50);
  });

  it.each([752, 5397])("so does schedule %i, in which an erasure races an upload or a reader", async (seed) => {
    expect((await play(seed)).steps).toBeGreaterThan(0);
  });
});

describe("the simulation catches a planted bug", () => {
  const replacing = (name, wrap) => async (asked) => {
    const stage = await loadStage(asked);
    return asked === name ? { ...stage, handle: wrap(stage.handle) } : stage;
  };
  const bugs = {
    "a stage that skips finished work and forgets to emit": {
      stageOf: replacing("train", (handle) => async (detail, context) => {
        if (!(await context.store.data.head(dataKeys.model(detail.institution, detail.model, "reference.json"))))
          await handle(detail, context);
      }),
    },
    "a table that ignores the condition of a write": {
      tamper: (ports) => ({ ...ports, table: { ...ports.table, put: (key, value) => ports.table.put(key, value) } }),
    },
  };

  it.each(Object.entries(bugs))("%s", async (_, planted) => {
    const playAll = async () => {
      for (const seed of seeds(0, 200)) await play(seed, planted);
    };
    await expect(playAll()).rejects.toMatchObject({ code: "ERR_ASSERTION" });
  });
});
