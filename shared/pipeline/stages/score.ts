import { offeringId } from "../../storage/keys.ts";
import { CURRENT } from "../../storage/records.ts";
import { gradeOffering } from "../grading.ts";
import { wantedScoreSet } from "../outlook.ts";
import { projectScores } from "../projection.ts";
import { makeScoreSet, servedWith } from "../score-set.ts";
import { emit, type Stage } from "../stage.ts";

/**
 * Scores an offering's current revision with the promoted model, whatever they were when the event was sent. Once the
 * offering is finished, it grades the scores that were served.
 */
export const score: Stage<"score"> = {
  name: "score",
  async handle({ institution, course, term }, { store, progress }) {
    const scored = await store.records.offerings.converge(offeringId({ course, term }), async (offering) => {
      if (offering === undefined) throw new Error(`There is no offering ${course} ${term} to score.`);
      const serving = await store.records.serving.get(CURRENT);
      const wanted = wantedScoreSet(offering, serving);
      if (wanted === undefined || wanted === offering.scores?.id) return offering;

      progress(`Scoring ${course} ${term}`);
      const scores = await makeScoreSet(store, wanted, offering, serving!.model!);
      // The sweep that is under way will replace the revision, and then wake the planner.
      if (scores === null) return offering;
      return { ...offering, scores, served: servedWith(offering, scores) };
    });
    await projectScores(store, { course, term });
    if (scored.scores) await emit(store, [{ type: "scores-published", detail: { institution, course, term } }]);
    await gradeOffering(store, scored);
  },
};
