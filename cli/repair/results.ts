/** Mends results files and reports. Each is a projection of records, or a study that can be run again. */
import { InputError } from "../../shared/domain/errors.ts";
import { projectRevision, projectScores } from "../../shared/pipeline/projection.ts";
import { emit } from "../../shared/pipeline/stage.ts";
import { pinStudy, queueStudy } from "../../shared/pipeline/study-requests.ts";
import { projectFollowUps } from "../../shared/storage/follow-ups.ts";
import { resultsStem } from "../../shared/storage/keys.ts";
import { removeReportFiles, reportsOf } from "../../shared/storage/reports.ts";
import type { Store } from "../../shared/storage/store.ts";
import { STUDY_TABLES } from "../../shared/storage/study-tables.ts";
import { type Damage, idsIn, type Loss } from "./damage.ts";

export async function mendResults(store: Store, damage: Damage[]): Promise<Loss[]> {
  const { institution, records } = store;
  const migrations = idsIn(
    damage.filter(({ file }) => file === "migration.json"),
    "revisions",
  );
  for (const { id, automatic } of await reportsOf(store).list()) {
    if (!migrations.has(automatic?.revision ?? "")) continue;
    await reportsOf(store).delete(id);
    const { course, term } = automatic!;
    await emit(store, [{ type: "scores-published", detail: { institution, course, term } }]);
  }

  for (const { course, term } of await records.offerings.list()) {
    const lacks = (...tables: Parameters<typeof resultsStem>[1][]): boolean =>
      tables
        .map((table) => resultsStem(institution, table, { course, term }))
        .some((stem) => damage.some(({ key }) => key.startsWith(stem)));
    if (lacks("enrolments", "bags")) await projectRevision(store, { course, term });
    if (lacks("scores", "score_history")) await projectScores(store, { course, term }, { everyAsOf: true });
    if (lacks("grades")) await emit(store, [{ type: "scoring-due", detail: { institution, course, term } }]);
  }
  for (const model of idsIn(damage, "metrics")) {
    const isTrained = (await records.models.get(model))?.state === "trained";
    if (isTrained) await emit(store, [{ type: "model-written", detail: { institution, model } }]);
  }
  for (const pseudonym of idsIn(damage, "follow_ups")) await projectFollowUps(store, pseudonym);

  const losses: Loss[] = [];
  for (const id of idsIn(damage, "studies", ...Object.keys(STUDY_TABLES))) {
    if (!(await studyAgain(store, id))) losses.push(`The report ${id} cannot be made again here. Run its study again.`);
  }
  return losses;
}

async function studyAgain(store: Store, id: string): Promise<boolean> {
  const report = await reportsOf(store).get(id);
  await reportsOf(store).delete(id);
  await removeReportFiles(store, id);
  if (!report?.selection) return false;
  try {
    await queueStudy(store, await pinStudy(store, { ...report, selection: report.selection }));
    return true;
  } catch (error) {
    if (error instanceof InputError) return false;
    throw error;
  }
}
