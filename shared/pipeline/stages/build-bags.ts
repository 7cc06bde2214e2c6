import { buildBags as bagsOf } from "../../bags/bags.ts";
import { dataKeys } from "../../storage/keys.ts";
import { readOffering, writeBags } from "../../storage/revisions.ts";
import type { Store } from "../../storage/store.ts";
import { enterRevision } from "../offerings.ts";
import type { Events } from "../routes.ts";
import { emit, type Stage } from "../stage.ts";

/** Builds one offering's bags and makes the revision current. The upload's last one wakes the planner. */
export const buildBags: Stage<"build-bags"> = {
  name: "build-bags",
  async handle(detail, { store, progress }) {
    const revision = await store.records.building.get(detail.building);
    if (revision !== undefined) {
      if (!(await store.data.head(dataKeys.revision(store.institution, revision.id, "bags.parquet")))) {
        progress(`Building bags for ${revision.course} ${revision.term}`);
        await writeBags(store, revision.id, bagsOf(await readOffering(store, revision.id)));
      }
      await enterRevision(store, revision);
      await store.records.building.delete(detail.building);
    }
    await wakePlannerIfLast(store, detail);
  },

  // The row stays, so that a redriven message can still build it.
  async giveUp(detail, { store }) {
    const revision = await store.records.building.get(detail.building);
    if (revision !== undefined) await store.records.building.put(detail.building, { ...revision, setAside: true });
    await wakePlannerIfLast(store, detail);
  },
};

async function wakePlannerIfLast(store: Store, { institution, upload }: Events["offering-ingested"]): Promise<void> {
  // Nearly always the first row settles it, which keeps an upload of hundreds of offerings from costing their square.
  const [first] = await store.records.building.list({ prefix: `${upload}#`, limit: 1 });
  const rest = first?.setAside ? await store.records.building.list({ prefix: `${upload}#` }) : [];
  if (first === undefined || (first.setAside && rest.every(({ setAside }) => setAside))) {
    await emit(store, [{ type: "upload-built", detail: { institution, upload } }]);
  }
}
