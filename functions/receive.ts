import { receive } from "../shared/pipeline/stages/receive.ts";
import { type StageHandler, stageHandler } from "./stage-handler.ts";

export const handler: StageHandler = stageHandler(receive);
