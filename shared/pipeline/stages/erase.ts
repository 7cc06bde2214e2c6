import { changeSweeps, type Erased, erasedOf, isSweepDue, readErased, readSweeps } from "../../storage/erasures.ts";
import { purgeFollowUps } from "../../storage/follow-ups.ts";
import { folderOf, prefixOf } from "../../storage/inventory.ts";
import { dataKeys } from "../../storage/keys.ts";
import { removeStudentRows } from "../../storage/scores.ts";
import { eraseFromScores } from "../erasure/scores.ts";
import { eraseFromStudies } from "../erasure/studies.ts";
import { adoptReplacements, writeReplacements } from "../erasure/uploads.ts";
import { discardReadFiles } from "../raw-uploads.ts";
import { type Context, emit, type Stage } from "../stage.ts";

/**
 * Sweeps the whole store for erased students, whom it knows only by pseudonym. Records move to clean copies before the
 * originals go, so a crash at any point loses nobody else's data, and the next delivery finds what is left.
 */
export const erase: Stage<"erase"> = {
  name: "erase",
  async handle({ institution }, context) {
    const { store, messageId } = context;
    // Two sweeps at once would remove each other's files, and one could copy a student whom the other has erased.
    const begun = await changeSweeps(store, (sweeps) =>
      isSweepDue(sweeps) ? { lease: sweeps.lease ?? messageId } : {},
    );
    // The holder sees to this request too. Waking the planner now would only ask for yet another sweep.
    if (begun.lease !== null && begun.lease !== messageId) return;
    if (begun.lease === messageId) {
      await sweep(context);
      const swept = { epoch: begun.epoch, requested: begun.requested };
      const ended = await changeSweeps(store, () => ({ swept, lease: null }));
      if (isSweepDue(ended)) await emit(store, [{ type: "erasure-due", detail: { institution } }]);
    }
    await emit(store, [{ type: "students-erased", detail: { institution } }]);
  },

  async giveUp(_detail, { store, messageId }) {
    await changeSweeps(store, ({ lease }) => (lease === messageId ? { lease: null } : {}));
  },
};

async function sweep({ store, progress }: Context): Promise<void> {
  const erased = await readErased(store);
  if (erased === null) return;
  const { isErased, all, met, namesakes } = erased;
  const note = async (facts: (held: Erased) => Partial<Erased>): Promise<void> => {
    // One who has been allowed back meanwhile stays so.
    for (const { pseudonym } of all)
      await erasedOf(store).update(pseudonym, (held) => held! && { ...held, ...facts(held) });
  };

  progress("Erasing from gradebooks and enrolments");
  const replacements = await writeReplacements(store, isErased);
  await note(({ pseudonym, found, folded = pseudonym }) => ({
    found: found || met.has(pseudonym),
    namesakes: [...(namesakes.get(folded) ?? [])],
  }));
  await adoptReplacements(store, replacements);

  progress("Erasing from scores and reports");
  await eraseFromScores(store, isErased, replacements);
  for (const id of replacements.parts.keys()) await store.data.purge(prefixOf(store, "part", id));
  for (const id of replacements.revisions.keys()) await store.data.purge(prefixOf(store, "revision", id));
  await eraseFromStudies(store, isErased);
  for (const { pseudonym } of all) {
    await removeStudentRows(store, pseudonym);
    await purgeFollowUps(store, pseudonym);
  }
  await store.data.purge(folderOf(dataKeys.answer(store.institution, "")));

  progress("Deleting raw uploads and old versions");
  // A refused file or an unread column can hold the student, so no file that was read earlier is known to be free of them.
  const { erasedAt } = await readSweeps(store);
  for (const upload of await store.records.uploads.list()) {
    if (Date.parse(upload.reading?.listedAt ?? "") <= erasedAt) await discardReadFiles(store, upload);
  }
  for (const bucket of [store.uploads, store.data, store.results])
    await bucket.purge(`${store.institution}/`, { keepCurrent: true });
  await note(() => ({ swept: true }));
}
