import { ingest } from "../shared/pipeline/stages/ingest.ts";
import { type StageHandler, stageHandler } from "./stage-handler.ts";

export const handler: StageHandler = stageHandler(ingest);
