import { launch } from "../shared/pipeline/stages/launch.ts";
import { awsJobRunner } from "../shared/platform/aws/jobs.ts";
import { type StageHandler, stageHandler } from "./stage-handler.ts";

export const handler: StageHandler = stageHandler(launch, awsJobRunner(process.env));
