import { erase } from "../shared/pipeline/stages/erase.ts";
import { type StageHandler, stageHandler } from "./stage-handler.ts";

export const handler: StageHandler = stageHandler(erase);
