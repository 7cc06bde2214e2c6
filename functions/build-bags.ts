import { buildBags } from "../shared/pipeline/stages/build-bags.ts";
import { type StageHandler, stageHandler } from "./stage-handler.ts";

export const handler: StageHandler = stageHandler(buildBags);
