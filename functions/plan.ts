import { plan } from "../shared/pipeline/stages/plan.ts";
import { type StageHandler, stageHandler } from "./stage-handler.ts";

export const handler: StageHandler = stageHandler(plan);
