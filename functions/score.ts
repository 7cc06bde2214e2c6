import { score } from "../shared/pipeline/stages/score.ts";
import { type StageHandler, stageHandler } from "./stage-handler.ts";

export const handler: StageHandler = stageHandler(score);
