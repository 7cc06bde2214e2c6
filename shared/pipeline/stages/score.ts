import { BANDS, type Band } from "../../domain/score.ts";
import { offeringId } from "../../storage/keys.ts";
import type { ScoreSet } from "../../storage/model-records.ts";
import { CURRENT } from "../../storage/records.ts";
import { writeScoreSet } from "../../storage/scores.ts";
import type { Store } from "../../storage/store.ts";
import type { Revision } from "../../storage/upload-records.ts";
import { wantedScoreSet } from "../outlook.ts";
import { projectScores } from "../projection.ts";
import { openScorer } from "../scorer.ts";
import { emit, type Stage } from "../stage.ts";

/** Scores an offering's current revision with the promoted model, whatever they were when the event was sent. */
export const score: Stage<"score"> = {
  name: "score",
  async handle({ course, term }, { store, progress }) {
    const { scores } = await store.records.offerings.converge(offeringId({ course, term }), async (offering) => {
      if (offering === undefined) throw new Error(`There is no offering ${course} ${term} to score.`);
      const serving = await store.records.serving.get(CURRENT);
      const wanted = wantedScoreSet(offering, serving);
      if (wanted === undefined || wanted === offering.scores?.id) return offering;

      progress(`Scoring ${course} ${term}`);
      const scores = await makeScoreSet(store, wanted, offering.revision!, serving!.model!);
      return {
        ...offering,
        scores,
        served: { ...offering.served, [scores.asOfDay ?? scores.dataAsOf.slice(0, 10)]: wanted },
      };
    });
    await projectScores(store, { course, term });
    if (scores)
      await emit(store, [{ type: "scores-published", detail: { institution: store.institution, course, term } }]);
  },
};

async function makeScoreSet(store: Store, id: string, revision: Revision, modelId: string): Promise<ScoreSet> {
  const { course, term, asOfDay, dataAsOf } = revision;
  const { cohort, estimate } = await openScorer(store, revision.id, modelId);
  const shared = {
    institution: store.institution,
    course,
    term,
    as_of_day: asOfDay,
    data_as_of: dataAsOf,
    model_id: modelId,
    scored_at: new Date().toISOString(),
  };
  const scores = estimate(cohort.bags).map((each, i) => ({
    ...shared,
    student_id: cohort.bags[i]!.studentId,
    ...each,
  }));
  await writeScoreSet(store, id, scores);

  const inBand = (band: Band): number => scores.filter((scored) => scored.band === band).length;
  const bands = Object.fromEntries(BANDS.map((band) => [band, inBand(band)])) as Record<Band, number>;
  return { id, revision: revision.id, model: modelId, asOfDay, dataAsOf, bands };
}
