import { type Grade, gradeScores } from "../audit/grading.ts";
import type { OfferingName } from "../domain/offering.ts";
import type { Score } from "../domain/score.ts";
import { offeringId, resultsStem } from "../storage/keys.ts";
import type { Grading } from "../storage/model-records.ts";
import { readTrainingSet } from "../storage/models.ts";
import { encodeParquet } from "../storage/parquet.ts";
import type { OfferingRecord } from "../storage/records.ts";
import { readCohort } from "../storage/revisions.ts";
import { readScoreSet } from "../storage/scores.ts";
import type { Store } from "../storage/store.ts";
import { RESULT_TABLES } from "../storage/tables.ts";
import { wantedGrading } from "./outlook.ts";

/** Grades what an offering was served against its outcomes, or takes the grades away if those were retracted. */
export async function gradeOffering(store: Store, offering: OfferingRecord): Promise<void> {
  const { gradings, offerings } = store.records;
  const { course, term } = offering;
  const id = offeringId(offering);
  if (wantedGrading(offering) === null && (await gradings.get(id)) === undefined) return;

  const grading = await gradings.converge(id, async (current) => {
    const latest = (await offerings.get(id))!;
    const wanted = wantedGrading(latest);
    if (current?.id === wanted) return current;
    return { course, term, id: wanted, grades: wanted === null ? [] : await gradesOf(store, latest) };
  });
  await project(store, offering, grading);
}

async function gradesOf(store: Store, { revision, served }: OfferingRecord): Promise<Grade[]> {
  const { bags } = await readCohort(store, revision!.id);
  const grades: Grade[] = [];
  for (const scoreSet of Object.values(served)) {
    const scores = await readScoreSet(store, scoreSet);
    if (scores.length > 0 && !(await knewOutcomes(store, scores[0]!))) grades.push(gradeScores(scores, bags));
  }
  return grades;
}

/** A pinned model goes on serving if outcomes that it learned are retracted, and grading it on them would flatter it. */
async function knewOutcomes(store: Store, score: Score): Promise<boolean> {
  const model = await store.records.models.get(score.model_id);
  if (!model?.summary?.trainedOn.terms.includes(score.term)) return false;
  const { offerings } = await readTrainingSet(store, model.id);
  return offerings.some((offering) => offeringId(offering) === offeringId(score));
}

/** The record is read again after the write, so a slow worker cannot leave an old file. */
async function project(store: Store, name: OfferingName, { id, grades }: Grading): Promise<void> {
  const { institution } = store;
  const rows = grades.map((grade) => ({ institution, ...grade }));
  await store.results.put(
    `${resultsStem(institution, "grades", name)}.parquet`,
    encodeParquet(RESULT_TABLES.grades, rows),
  );
  const latest = (await store.records.gradings.get(offeringId(name)))!;
  if (latest.id !== id) await project(store, name, latest);
}
