import { failModel } from "../models.ts";
import type { Stage } from "../stage.ts";
import { trainModel } from "../training.ts";

/** Compares the candidates that need only a CPU, and refits the winner. */
export const train: Stage<"train"> = {
  name: "train",
  handle: ({ model }, { store, messageId, progress }) => trainModel(store, model, { lease: messageId, progress }),
  giveUp: ({ model }, { store }, cause) => failModel(store, model, cause),
};
