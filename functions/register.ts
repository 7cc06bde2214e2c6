import { register } from "../shared/pipeline/stages/register.ts";
import { type StageHandler, stageHandler } from "./stage-handler.ts";

export const handler: StageHandler = stageHandler(register);
