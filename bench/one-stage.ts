/** A warm function's stand-in: handles the messages that its parent sends, and says what each took. */
import { LOCAL_SETTINGS } from "../cli/runtime/dispatch.ts";
import { openPlatform } from "../cli/runtime/local.ts";
import type { StageName } from "../shared/pipeline/routes.ts";
import { deliver } from "../shared/pipeline/stage.ts";
import { loadStage } from "../shared/pipeline/stages.ts";
import type { Delivery } from "../shared/platform/embedded/queue.ts";

const runtime = { platform: openPlatform(process.argv[2]!), settings: LOCAL_SETTINGS, progress() {} };

process.on("message", async (delivery: Delivery) => {
  const started = performance.now();
  await deliver(await loadStage(delivery.stage as StageName), { ...delivery, id: String(delivery.id) }, runtime);
  process.send!({ seconds: (performance.now() - started) / 1000, megabytes: process.resourceUsage().maxRSS / 1024 });
});
