/** What should exist for an institution, as a function of its data alone. */
import { compareText } from "../domain/offering.ts";
import { historyShortfall } from "../risk/history.ts";
import { digest } from "../storage/keys.ts";
import type { Serving } from "../storage/model-records.ts";
import type { TrainingSet } from "../storage/models.ts";
import { CURRENT, type OfferingRecord } from "../storage/records.ts";
import type { Store } from "../storage/store.ts";
import type { Building, Source } from "../storage/upload-records.ts";

/** Part of every model's id. Raise it when training changes, so that stored histories are trained on afresh. */
const TRAINING_VERSION = 1;
const DEFAULT_SEED = 1;

export type Outlook = {
  source: Source;
  offerings: OfferingRecord[];
  building: Building[];
  trainingSet: TrainingSet;
  /** The id of the model that this history calls for; null when `shortfall` says why there can be none. */
  model: string | null;
  shortfall: string | null;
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
  const trainingSet = {
    revisions: history.map(({ id }) => id).sort(),
    seed: revisions.findLast(({ seed }) => seed !== null)?.seed ?? DEFAULT_SEED,
  };
  return {
    source,
    offerings,
    building,
    trainingSet,
    model: shortfall === null ? digest(TRAINING_VERSION, source, trainingSet).slice(0, 16) : null,
    shortfall,
    deepRequested: revisions.findLast(({ deep }) => deep !== null)?.deep ?? false,
    lastReceivedAt: revisions.at(-1)?.receivedAt ?? "",
  };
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
