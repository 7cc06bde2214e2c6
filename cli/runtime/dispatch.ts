/** The local twin of SQS and Lambda: takes messages from the data folder's queue and runs their stages. */
import { setImmediate, setTimeout } from "node:timers/promises";
import { messageOf } from "../../shared/domain/errors.ts";
import type { StageName } from "../../shared/pipeline/routes.ts";
import { deliver, type Runtime, type Settings } from "../../shared/pipeline/stage.ts";
import { loadStage } from "../../shared/pipeline/stages.ts";
import { DiskFullError, explained } from "../../shared/platform/embedded/faults.ts";
import type { EmbeddedPlatform } from "../../shared/platform/embedded/platform.ts";

export type LocalRuntime = Runtime & { platform: EmbeddedPlatform };

export const LOCAL_SETTINGS: Settings = { network: "on-request", maxJobs: 1 };

/** The wait for the next look grows while the queue stays empty. */
const SHORTEST_WAIT_MS = 2;
const LONGEST_WAIT_MS = 40;

/** Works until `isDone`, which is asked whenever no message is due, or until the disk is full. */
export async function dispatch(runtime: LocalRuntime, isDone: () => boolean | Promise<boolean>): Promise<void> {
  const { queue } = runtime.platform;
  for (let wait = SHORTEST_WAIT_MS; ; ) {
    const delivery = queue.claim();
    if (delivery === undefined) {
      if (await isDone()) return;
      await setTimeout(wait);
      wait = Math.min(wait + 1, LONGEST_WAIT_MS);
      continue;
    }
    wait = SHORTEST_WAIT_MS;
    try {
      await deliver(await loadStage(delivery.stage as StageName), { ...delivery, id: String(delivery.id) }, runtime);
      queue.acknowledge(delivery);
    } catch (error) {
      if (isDiskFull(error)) {
        queue.putBack(delivery);
        throw explained(error);
      }
      queue.release(delivery, messageOf(explained(error)));
    }
    await setImmediate();
  }
}

/** Not when a stage's temporary files filled it: an archive that never fits must not hold up the rest for ever. */
function isDiskFull(error: unknown): boolean {
  return explained(error) instanceof DiskFullError && !("syscall" in (error as Error));
}

export function isIdle({ queue }: EmbeddedPlatform): boolean {
  const { ready, delayed, inFlight } = queue.backlog();
  return ready + delayed + inFlight === 0;
}
