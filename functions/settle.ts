import { settle } from "../shared/pipeline/stages/settle.ts";
import { type StageHandler, stageHandler } from "./stage-handler.ts";

export const handler: StageHandler = stageHandler(settle);
