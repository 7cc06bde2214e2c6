import { tidy } from "../shared/pipeline/stages/tidy.ts";
import { type StageHandler, stageHandler } from "./stage-handler.ts";

export const handler: StageHandler = stageHandler(tidy);
