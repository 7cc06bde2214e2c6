import { resultsPrefix } from "../../storage/keys.ts";
import { readModel } from "../../storage/models.ts";
import { encodeParquet } from "../../storage/parquet.ts";
import { RESULT_TABLES } from "../../storage/tables.ts";
import { changeModel, failModel } from "../models.ts";
import { kindOf } from "../source.ts";
import { emit, type Stage } from "../stage.ts";

/** Checks that a written model can be read, and puts its metrics in the table and the results. */
export const register: Stage<"register"> = {
  name: "register",
  async handle({ institution, model: id }, { store }) {
    const { recipe, calibrated, trainedOn, validation, candidates } = await readModel(store, id);
    const summary = { recipe, calibrated, trainedOn, validation, candidates };
    const { source } = await changeModel(store, id, (model) =>
      model.state === "trained"
        ? model
        : { ...model, state: "trained", cause: null, endedAt: new Date().toISOString(), summary },
    );

    const metrics = candidates.flatMap((candidate) =>
      candidate.byDay.map((measured) => ({
        ...measured,
        institution,
        source: kindOf(source),
        model_id: id,
        recipe: candidate.recipe,
        chosen: candidate.recipe === recipe,
        validation_term: validation?.term ?? null,
      })),
    );
    const key = `${resultsPrefix(institution, "metrics")}${id}.parquet`;
    await store.results.put(key, encodeParquet(RESULT_TABLES.metrics, metrics));
    await emit(store, [{ type: "training-ended", detail: { institution, model: id } }]);
  },
  giveUp: ({ model }, { store }, cause) => failModel(store, model, cause),
};
