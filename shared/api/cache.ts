/** Score sets, revisions and models never change, so what is cached under their ids is never out of date. */
import { LRUCache } from "lru-cache";
import pLimit from "p-limit";
import type { Score } from "../domain/score.ts";
import type { OfferingScorer } from "../pipeline/scorer.ts";
import { dataKeys } from "../storage/keys.ts";
import type { ScoreSet } from "../storage/model-records.ts";
import type { OfferingRecord } from "../storage/records.ts";
import { readScoreSet } from "../storage/scores.ts";
import type { Store } from "../storage/store.ts";

/** About 100 MB each. */
const CACHED_SCORES = 200_000;
const CACHED_BAGS = 50_000;

const READS_AT_ONCE = 16;

export type Cache = {
  scoreSet(store: Store, id: string): Promise<Score[]>;
  /** Of offerings that have scores, in their order. */
  currentScores(store: Store, offerings: OfferingRecord[]): Promise<Score[][]>;
  scorer(store: Store, scores: ScoreSet): Promise<OfferingScorer>;
};

export function createCache(): Cache {
  const scoreSets = memo<Score[]>(CACHED_SCORES, (scores) => scores.length);
  const scorers = memo<OfferingScorer>(CACHED_BAGS, ({ cohort }) => cohort.bags.length);
  const scoreSet: Cache["scoreSet"] = (store, id) => scoreSets(store, id, () => readScoreSet(store, id));
  return {
    scoreSet,
    currentScores: (store, offerings) =>
      pLimit(READS_AT_ONCE).map(offerings, ({ scores }) => scoreSet(store, scores!.id)),
    scorer: (store, { id, revision, model }) =>
      scorers(store, id, async () => (await import("../pipeline/scorer.ts")).openScorer(store, revision, model)),
  };
}

/** Ask before serving a set that a caller names: the cache may still hold one that an erasure has removed. */
export async function isStored(store: Store, offering: OfferingRecord | undefined, scoreSet: string): Promise<boolean> {
  return (
    scoreSet === offering?.scores?.id || Boolean(await store.data.head(dataKeys.scores(store.institution, scoreSet)))
  );
}

function memo<Value extends object>(
  maxSize: number,
  sizeOf: (value: Value) => number,
): (store: Store, id: string, read: () => Promise<Value>) => Promise<Value> {
  const cache = new LRUCache<string, Value, () => Promise<Value>>({
    maxSize,
    sizeCalculation: (value) => sizeOf(value) + 1,
    ignoreFetchAbort: true,
    fetchMethod: (_key, _old, { context: read }) => read(),
  });
  return ({ institution }, id, read) => cache.forceFetch(`${institution}/${id}`, { context: read });
}
