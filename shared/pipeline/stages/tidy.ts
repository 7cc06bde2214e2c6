import { cleanUp } from "../clean-up.ts";
import { discardReadFiles } from "../raw-uploads.ts";
import type { Stage } from "../stage.ts";

/** Deletes an upload's raw files at once if they may hold an erased student, and cleans up the rest of the store. */
export const tidy: Stage<"tidy"> = {
  name: "tidy",
  async handle(detail, { store }) {
    const upload = "upload" in detail ? await store.records.uploads.get(detail.upload) : undefined;
    if (upload?.reading?.mayHoldErased) await discardReadFiles(store, upload);
    await cleanUp(store);
  },
};
