/** A score set is one offering's scores from one revision and one model: a Parquet file, and a row for each student. */

import { compareText } from "../domain/offering.ts";
import type { Band, Score } from "../domain/score.ts";
import { dataKeys, offeringId } from "./keys.ts";
import { putOnce, readStored } from "./objects.ts";
import { decodeParquet, encodeParquet } from "./parquet.ts";
import { pseudonymsOf } from "./pseudonyms.ts";
import type { OfferingRecord } from "./records.ts";
import type { Store } from "./store.ts";
import { RESULT_TABLES } from "./tables.ts";

type StudentRow = { scoreSet: string; score: Score };

/** A partition each, so that a scoring run spreads over DynamoDB's partitions. By pseudonym, so erasure can find it. */
function studentPartition(store: Store, pseudonym: string): string {
  return `${store.institution}#student#${pseudonym}`;
}

export function countBands(scores: Score[]): Record<Band, number> {
  const counts = { low: 0, medium: 0, high: 0, unknown: 0 };
  for (const { band } of scores) counts[band]++;
  return counts;
}

export function byRisk(a: Score, b: Score): number {
  return b.risk - a.risk || compareText(a.student_id, b.student_id);
}

/** Of two workers that race, the first sets `scored_at` for both. Ids that are row numbers join no student's history. */
export async function writeScoreSet(
  store: Store,
  scoreSet: string,
  fresh: Score[],
  { numbered = false } = {},
): Promise<void> {
  const ranked = fresh.toSorted(byRisk);
  const key = dataKeys.scores(store.institution, scoreSet);
  const first = await putOnce(store.data, key, encodeParquet(RESULT_TABLES.scores, ranked));
  if (numbered) return;
  const scores = first ? ranked : await readScoreSet(store, scoreSet);
  const pseudonymOf = await pseudonymsOf(store);
  await store.table.putMany(
    scores.map((score) => ({
      partition: studentPartition(store, pseudonymOf(score.student_id)),
      sort: scoreSet,
      value: { scoreSet, score } satisfies StudentRow,
    })),
  );
}

/** The rows go first, since only the file says whose they are. */
export async function removeScoreSet(store: Store, scoreSet: string): Promise<void> {
  const [scores, pseudonymOf] = await Promise.all([readScoreSet(store, scoreSet), pseudonymsOf(store)]);
  await store.table.deleteMany(
    scores.map(({ student_id }) => ({ partition: studentPartition(store, pseudonymOf(student_id)), sort: scoreSet })),
  );
  await store.data.purge(dataKeys.scores(store.institution, scoreSet));
}

export async function removeStudentRows(store: Store, pseudonym: string): Promise<void> {
  const rows = await store.table.query(studentPartition(store, pseudonym));
  if (rows.length > 0) await store.table.deleteMany(rows);
}

/** Highest risk first. */
export function readScoreSet(store: Store, scoreSet: string): Promise<Score[]> {
  const key = dataKeys.scores(store.institution, scoreSet);
  return readStored(store.data, key, (bytes) => decodeParquet(RESULT_TABLES.scores, bytes) as Promise<Score[]>);
}

/** The latest scores of every running offering, highest risk first within each. */
export async function readCurrentScores(store: Store): Promise<Score[]> {
  const sets = (await store.records.offerings.list()).flatMap(({ scores }) => scores ?? []);
  return (await Promise.all(sets.map(({ id }) => readScoreSet(store, id)))).flat();
}

export type ServedScore = StudentRow & { offering: OfferingRecord };

/** Newest first. Rows are written before their pointer moves, so only those that a pointer names count. */
export async function readStudentScores(store: Store, studentId: string): Promise<ServedScore[]> {
  const rows = await store.table.query<StudentRow>(studentPartition(store, (await pseudonymsOf(store))(studentId)));
  const byOffering = Map.groupBy(rows, ({ value: { score } }) => `${score.course}\0${score.term}`);
  const served = await Promise.all(
    [...byOffering.values()].map(async (own) => {
      const offering = await store.records.offerings.get(offeringId(own[0]!.value.score));
      const sets = Object.values(offering?.served ?? {});
      return own.flatMap(({ value: { scoreSet, score } }) =>
        sets.includes(scoreSet) ? { scoreSet, score, offering: offering! } : [],
      );
    }),
  );
  return served
    .flat()
    .sort(
      (a, b) =>
        compareText(b.score.data_as_of, a.score.data_as_of) ||
        compareText(historyOrder(b.score), historyOrder(a.score)),
    );
}

/** Unique within a student's history, and ordered by time. */
export function historyOrder(score: Score): string {
  return `${score.data_as_of} ${score.scored_at} ${score.course}\0${score.term}`;
}
