import { emit, type Stage } from "../stage.ts";

/** Its messages wait out the quiet period. If another file has come since, that file's message will decide. */
export const settle: Stage<"settle"> = {
  name: "settle",
  async handle({ institution, upload, arrival }, { store }) {
    if ((await store.records.uploads.get(upload))?.lastArrival !== arrival) return;
    await emit(store, [{ type: "upload-complete", detail: { institution, upload } }]);
  },
};
