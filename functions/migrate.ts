import { migrate } from "../shared/pipeline/stages/migrate.ts";
import { type StageHandler, stageHandler } from "./stage-handler.ts";

export const handler: StageHandler = stageHandler(migrate);
