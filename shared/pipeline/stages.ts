import type { StageName } from "./routes.ts";
import type { Stage } from "./stage.ts";

/** For a runtime that runs every stage in one process. Each is loaded when it is first needed. */
const LOADERS: { [Name in StageName]: () => Promise<Stage<Name>> } = {
  receive: async () => (await import("./stages/receive.ts")).receive,
  settle: async () => (await import("./stages/settle.ts")).settle,
  ingest: async () => (await import("./stages/ingest.ts")).ingest,
  "build-bags": async () => (await import("./stages/build-bags.ts")).buildBags,
  plan: async () => (await import("./stages/plan.ts")).plan,
  train: async () => (await import("./stages/train.ts")).train,
  launch: async () => (await import("./stages/launch.ts")).launch,
  register: async () => (await import("./stages/register.ts")).register,
  score: async () => (await import("./stages/score.ts")).score,
  migrate: async () => (await import("./stages/migrate.ts")).migrate,
  study: async () => (await import("./stages/study.ts")).study,
  erase: async () => (await import("./stages/erase.ts")).erase,
  tidy: async () => (await import("./stages/tidy.ts")).tidy,
};

export function loadStage<Name extends StageName>(name: Name): Promise<Stage<Name>> {
  return LOADERS[name]();
}
