import { findDrift } from "../audit/drift.ts";
import { cohortNow } from "../bags/bags.ts";
import type { RiskModel } from "../risk/model.ts";
import { risksIn } from "../risk/score.ts";
import { readErased } from "../storage/erasures.ts";
import { offeringId } from "../storage/keys.ts";
import type { ScoreSet } from "../storage/model-records.ts";
import { readDriftReference } from "../storage/models.ts";
import type { OfferingRecord } from "../storage/records.ts";
import { readCohort } from "../storage/revisions.ts";
import { countBands, writeScoreSet } from "../storage/scores.ts";
import type { Store } from "../storage/store.ts";
import type { Revision } from "../storage/upload-records.ts";
import { compareRevisions } from "./offerings.ts";
import { openScorer } from "./scorer.ts";

/** The key under which an offering's `served` holds a score set. */
function asOfKey({ asOfDay, dataAsOf }: Pick<Revision, "asOfDay" | "dataAsOf">): string {
  return String(asOfDay ?? dataAsOf.slice(0, 10));
}

/** A calendar that comes late, or is corrected, gives the same export another key. It must not be there twice. */
export function servedWith({ served, scores: before }: OfferingRecord, scores: ScoreSet): OfferingRecord["served"] {
  const undated = asOfKey({ ...scores, asOfDay: null });
  const replaced = before?.dataAsOf === scores.dataAsOf ? asOfKey(before) : undated;
  const others = Object.entries(served).filter(([asOf]) => asOf !== undated && asOf !== replaced);
  return { ...Object.fromEntries(others), [asOfKey(scores)]: scores.id };
}

/** Scores a running offering's current revision, and stores the scores under `id`. Null if it holds an erased student. */
export async function makeScoreSet(
  store: Store,
  id: string,
  offering: OfferingRecord,
  modelId: string,
): Promise<ScoreSet | null> {
  const revision = offering.revision!;
  const { course, term, asOfDay, dataAsOf, numbered } = revision;
  const { model, cohort, estimate } = await openScorer(store, revision.id, modelId);
  const erased = numbered ? null : await readErased(store);
  if (cohort.bags.some(({ studentId }) => erased?.isErased(studentId))) return null;
  const [before, reference] = await Promise.all([
    risksBefore(store, offering, model),
    readDriftReference(store, modelId),
  ]);
  const drift = (reference && findDrift(reference, cohort))?.map(({ message }) => message) ?? null;

  const shared = {
    institution: store.institution,
    course,
    term,
    as_of_day: asOfDay,
    data_as_of: dataAsOf,
    model_id: modelId,
    scored_at: new Date().toISOString(),
    drift: drift && drift.length > 0,
  };
  const scores = estimate(cohort.bags).map((each, row) => {
    const { studentId } = cohort.bags[row]!;
    const earlier = before.get(studentId);
    return {
      ...shared,
      student_id: studentId,
      ...each,
      risk_change: earlier === undefined ? null : each.risk - earlier,
    };
  });
  await writeScoreSet(store, id, scores, { numbered });

  return { id, revision: revision.id, model: modelId, asOfDay, dataAsOf, bands: countBands(scores), drift };
}

/** Risks at the previous as-of that was served, by today's model, so that a new model is no change in a student. */
async function risksBefore(store: Store, offering: OfferingRecord, model: RiskModel): Promise<Map<string, number>> {
  const current = offering.revision!;
  const isOtherServed = (asOf: string) => asOf !== asOfKey(current) && Object.hasOwn(offering.served, asOf);
  if (current.numbered || !Object.keys(offering.served).some(isOtherServed)) return new Map();

  const previous = (await store.records.revisions.list({ prefix: `${offeringId(offering)}#` }))
    .filter((revision) => revision.source === current.source && compareRevisions(revision, current) < 0)
    .sort(compareRevisions)
    .findLast((revision) => isOtherServed(asOfKey(revision)));
  if (previous === undefined || previous.numbered) return new Map();
  const cohort = cohortNow(await readCohort(store, previous.id));
  const risks = risksIn(model, cohort);
  return new Map(cohort.bags.map(({ studentId }, row) => [studentId, risks[row]!]));
}
