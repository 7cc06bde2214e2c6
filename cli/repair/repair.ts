/** Finished work is skipped by its name, so a damaged file stays damaged until it is removed and asked for again. */
import { progress } from "../progress.ts";
import type { Local } from "../runtime/local.ts";
import { type Damage, findDamage, type Loss } from "./damage.ts";
import { dropScoreSets, mendModels } from "./models.ts";
import { mendResults } from "./results.ts";
import { mendUploads } from "./uploads.ts";

export type Repair = { found: Damage[]; losses: Loss[]; isComplete: boolean };

/** A file stays on record as missing until its remaking has been asked for, so an interrupted repair can be run again. */
export async function repair(local: Local, drain: () => Promise<void>): Promise<Repair> {
  const { platform, store } = local;
  progress("Checking every stored file");
  platform.checkDatabase();
  const found = findDamage(local);
  if (found.length === 0) return drain().then(() => ({ found, losses: [], isComplete: true }));

  for (const file of found) {
    const twin = platform.checksums.twinOf(file);
    if (twin) await store[file.store].put(file.key, twin);
    else platform.checksums.evict(file);
  }
  const losses = await dropScoreSets(store, findDamage(local));
  const uploads = await mendUploads(store, findDamage(local), (key) =>
    platform.checksums.evict({ store: "data", key }),
  );
  losses.push(...uploads.losses);
  // All the rest is made from what uploads brought.
  if (!uploads.isComplete) return { found, losses, isComplete: false };

  const damage = findDamage(local);
  losses.push(...(await mendModels(store, damage)));
  // Scoring needs the model back, and would give up before training ended.
  await drain();
  losses.push(...(await mendResults(store, damage)));
  platform.queue.redrive();
  await drain();

  // Whatever nothing has written again is not needed: a kept answer, a checkpoint, or a file that no record names.
  const isSettled = platform.queue.deadLetters().length === 0;
  if (isSettled) for (const { store: name, key } of findDamage(local)) await store[name].delete(key);
  return { found, losses, isComplete: isSettled };
}
