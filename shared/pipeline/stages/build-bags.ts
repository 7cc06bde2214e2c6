import type { Store } from "../../storage/store.ts";
import { endOvertaken } from "../overtaken.ts";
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
    if (!(await isBuilt(store, detail.upload))) return;
    await endOvertaken(store, detail.upload);
    await wakePlanner(store, detail);
  },

  // The row stays, so that a redriven message can still build it.
  async giveUp(detail, { store }) {
    const building = await store.records.building.get(detail.building);
    if (building !== undefined) await store.records.building.put(detail.building, { ...building, setAside: true });
    if (await isBuilt(store, detail.upload)) await wakePlanner(store, detail);
  },
};

async function isBuilt({ records }: Store, upload: string): Promise<boolean> {
  // Nearly always the first row settles it, which keeps an upload of hundreds of offerings from costing their square.
  const [first] = await records.building.list({ prefix: `${upload}#`, limit: 1 });
  if (!first?.setAside) return first === undefined;
  return (await records.building.list({ prefix: `${upload}#` })).every(({ setAside }) => setAside);
}

function wakePlanner(store: Store, { institution, upload }: Events["offering-ingested"]): Promise<void> {
  return emit(store, [{ type: "upload-built", detail: { institution, upload } }]);
}
