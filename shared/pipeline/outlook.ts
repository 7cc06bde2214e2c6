/** What should exist for an institution, as a function of its data alone. */
import type { TrainedOffering } from "../audit/card.ts";
import { compareText } from "../domain/offering.ts";
import { COLUMN_NAMES } from "../risk/columns.ts";
import { historyShortfall, sampleOfferings } from "../risk/history.ts";
import { MODEL_FORMAT } from "../risk/model.ts";
import { starterMayHaveSeen } from "../risk/starter.ts";
import { digest, offeringId } from "../storage/keys.ts";
import type { Serving } from "../storage/model-records.ts";
import type { TrainingSet } from "../storage/models.ts";
import { CURRENT, type OfferingRecord } from "../storage/records.ts";
import type { Store } from "../storage/store.ts";
import type { Building, Revision, Source } from "../storage/upload-records.ts";
import { kindOf } from "./source.ts";

/** Part of every model's id. Raise it when training changes, so that stored histories are trained on afresh. */
const TRAINING_VERSION = 3;
const DEFAULT_SEED = 1;

export type Outlook = {
  source: Source;
  offerings: OfferingRecord[];
  building: Building[];
  trainingSet: TrainingSet;
  /** The id of the model that this history calls for; null when `shortfall` says why there can be none. */
  model: string | null;
  shortfall: string | null;
  /** The built-in model that serves when no other can: the starter, unless it may have seen a term being replayed. */
  fallback: "starter" | "grade-rule";
  deepRequested: boolean;
  lastReceivedAt: string;
};

export async function readOutlook({ records }: Store): Promise<Outlook> {
  // Read in this order, a revision is seen as building, as current or as both, but never missed.
  const building = (await records.building.list()).filter(({ setAside }) => !setAside);
  const offerings = await records.offerings.list();
  const source = (await records.source.get(CURRENT))?.source ?? "live";

  const revisions = offerings
    .flatMap(({ revision }) => (revision?.source === source ? [revision] : []))
    .sort((a, b) => compareText(a.receivedAt, b.receivedAt));
  const history = revisions.filter(({ state }) => state === "finished");
  const total = (count: "passed" | "atRisk"): number => history.reduce((sum, { counts }) => sum + counts[count], 0);
  const shortfall = historyShortfall({ passed: total("passed"), atRisk: total("atRisk") });
  const seed = revisions.findLast((revision) => revision.seed !== null)?.seed ?? DEFAULT_SEED;
  const sizeOf = ({ course, term, termStart, counts }: Revision) => ({
    course,
    term: { name: term, start: termStart },
    enrolments: counts.enrolments,
  });
  const read = sampleOfferings(history, sizeOf, seed).toSorted(byTermAndCourse);
  return {
    source,
    offerings,
    building,
    trainingSet: { seed, offerings: read.map(lineageOf) },
    model: shortfall === null ? modelId(source, seed, read) : null,
    shortfall,
    fallback: kindOf(source) === "replay" && revisions.some(isSeenByStarter) ? "grade-rule" : "starter",
    deepRequested: revisions.findLast(({ deep }) => deep !== null)?.deep ?? false,
    lastReceivedAt: revisions.at(-1)?.receivedAt ?? "",
  };
}

/** A version with other features cannot read older models, so they are part of the id and it trains afresh. */
function modelId(source: Source, seed: number, history: Revision[]): string {
  const revisions = history.map(({ id }) => id);
  return digest(TRAINING_VERSION, MODEL_FORMAT, COLUMN_NAMES, source, seed, revisions).slice(0, 16);
}

function isSeenByStarter({ state, term, termStart }: Revision): boolean {
  return state !== "finished" && starterMayHaveSeen({ name: term, start: termStart });
}

function byTermAndCourse(a: Revision, b: Revision): number {
  return compareText(a.termStart ?? "", b.termStart ?? "") || compareText(offeringId(a), offeringId(b));
}

function lineageOf({ course, term, counts, upload, receivedAt, id }: Revision): TrainedOffering {
  return { course, term, enrolments: counts.enrolments, upload, received_at: receivedAt, revision: id };
}

/** The score set that a running offering should have, if there is a model to make it with. */
export function wantedScoreSet({ revision }: OfferingRecord, serving: Serving | undefined): string | undefined {
  if (revision?.state !== "running" || serving?.source !== revision.source || serving.model === null) return undefined;
  return digest(revision.id, revision.dataAsOf, serving.model);
}

export function needsScoring(offering: OfferingRecord, serving: Serving | undefined): boolean {
  const wanted = wantedScoreSet(offering, serving);
  return wanted !== undefined && wanted !== offering.scores?.id;
}

/** Names the grading that an offering should have. Row numbers cannot be matched with outcomes. */
export function wantedGrading({ revision, served }: OfferingRecord): string | null {
  if (revision?.state !== "finished" || revision.numbered || Object.keys(served).length === 0) return null;
  return digest(revision.id, Object.values(served).sort());
}
