import { train } from "../shared/pipeline/stages/train.ts";
import { type StageHandler, stageHandler } from "./stage-handler.ts";

export const handler: StageHandler = stageHandler(train);
