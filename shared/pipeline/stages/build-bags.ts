import type { Store } from "../../storage/store.ts";
import { reassemble } from "../reassembly.ts";
import type { Events } from "../routes.ts";
import { emit, type Stage } from "../stage.ts";

/** Assembles one offering, builds its bags and makes the revision current. The upload's last one wakes the planner. */
export const buildBags: Stage<"build-bags"> = {
  name: "build-bags",
  async handle(detail, { store, progress }) {
    const building = await store.records.building.get(detail.building);
    if (building !== undefined) {
      progress(`Building bags for ${building.course} ${building.term}`);
      await reassemble(store, building, building.upload);
      await store.records.building.delete(detail.building);
    }
    await wakePlannerIfLast(store, detail);
  },

  // The row stays, so that a redriven message can still build it.
  async giveUp(detail, { store }) {
    const building = await store.records.building.get(detail.building);
    if (building !== undefined) await store.records.building.put(detail.building, { ...building, setAside: true });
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
