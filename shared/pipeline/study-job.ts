/** A study's tasks, as a job. It touches only the data store: the `study` stage starts it and combines its results. */
import { mkdtempDisposable, writeFile } from "node:fs/promises";
import { availableParallelism, tmpdir } from "node:os";
import { join } from "node:path";
import pLimit from "p-limit";
import { readJson } from "../storage/objects.ts";
import { checkRevisions, requestKey, type StudyRequest, savedResultsOf } from "../storage/reports.ts";
import { readOffering } from "../storage/revisions.ts";
import type { Store } from "../storage/store.ts";
import { describeProgress, type Plan, planStudy, runTasks, shareOf } from "../studies/tasks.ts";
import type { Job } from "./job.ts";

export async function planStored(store: Store, { study, options, revisions, table }: StudyRequest): Promise<Plan> {
  await checkRevisions(store, revisions);
  const offerings = () => pLimit(8).map(revisions, (revision) => readOffering(store, revision));
  if (table === null) return planStudy(study, { files: [], offerings }, options);
  await using scratch = await mkdtempDisposable(join(tmpdir(), "earlymark-study-"));
  const file = { name: "table.csv", path: join(scratch.path, "table.csv") };
  await writeFile(file.path, table);
  return await planStudy(study, { files: [file], offerings }, options);
}

export async function runStudyJob({ store, parameters, arrayIndex, signal, progress }: Job): Promise<void> {
  const { report, parts } = parameters as Record<"report" | "parts", string>;
  const whole = await planStored(store, await readJson(store.data, requestKey(store, report)));
  const plan = arrayIndex === null ? whole : shareOf(whole, arrayIndex, Number(parts));
  await runTasks(plan, savedResultsOf(store, report), {
    threads: availableParallelism(),
    onProgress: (state) => progress(describeProgress(state)),
    shouldStop: () => signal.aborted,
  });
  signal.throwIfAborted();
}
