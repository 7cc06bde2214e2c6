/** A job as a local process. Its one argument is the data folder. */
import { runJob } from "../shared/pipeline/job.ts";
import { subscriptions } from "../shared/pipeline/routes.ts";
import { openEmbedded } from "../shared/platform/embedded/platform.ts";

const platform = openEmbedded(process.argv[2]!, { subscriptions: subscriptions("local") });
await runJob({ openPlatform: () => platform, readParameters: () => process.env.EARLYMARK_JOB });
platform.close();
