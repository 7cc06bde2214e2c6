import { study } from "../shared/pipeline/stages/study.ts";
import { awsJobRunner } from "../shared/platform/aws/jobs.ts";
import { type StageHandler, stageHandler } from "./stage-handler.ts";

export const handler: StageHandler = stageHandler(study, awsJobRunner(process.env));
