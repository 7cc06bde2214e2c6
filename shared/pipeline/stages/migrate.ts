import { buildBags } from "../../bags/bags.ts";
import { dataKeys, offeringId } from "../../storage/keys.ts";
import { encodeJson } from "../../storage/objects.ts";
import { automaticReportId, newReport, reportsOf, succeeded } from "../../storage/reports.ts";
import { readOffering } from "../../storage/revisions.ts";
import type { Store } from "../../storage/store.ts";
import { fitClusters } from "../../studies/migration/clustering.ts";
import { migrationFindings } from "../../studies/migration/findings.ts";
import { traceMoves } from "../../studies/migration/moves.ts";
import { migrationOptions } from "../../studies/migration/options.ts";
import { trajectoriesOf } from "../../studies/migration/trajectories.ts";
import type { Stage } from "../stage.ts";

const OPTIONS = migrationOptions.parse({});

/** Runs the migration study on the revision that an offering's scores come from. */
export const migrate: Stage<"migrate"> = {
  name: "migrate",
  async handle({ course, term }, { store }) {
    const id = automaticReportId({ course, term });
    await reportsOf(store).converge(id, async (current) => {
      const revision = (await store.records.offerings.get(offeringId({ course, term })))?.scores?.revision;
      if (revision === undefined || revision === current?.automatic?.revision) return current!;
      const report = newReport({
        id,
        study: "migration",
        options: OPTIONS,
        selection: { courses: [course], terms: [term] },
      });
      return { ...succeeded(report, await writeMigration(store, revision)), automatic: { course, term, revision } };
    });
  },
};

/** Returns the finding. */
async function writeMigration(store: Store, revision: string): Promise<string> {
  const trajectories = trajectoriesOf(buildBags(await readOffering(store, revision)), OPTIONS);
  const fits = fitClusters(trajectories, { ...OPTIONS, measure: false });
  const findings = migrationFindings([traceMoves(trajectories, fits)], [], []);
  const key = dataKeys.revision(store.institution, revision, "migration.json");
  await store.data.put(key, encodeJson({ study: "migration", options: OPTIONS, ...findings }));
  // An erasure may have removed the revision meanwhile, and this file must not bring its students back.
  if (!(await store.data.head(dataKeys.revision(store.institution, revision, "offering.json"))))
    await store.data.purge(key);
  return findings.finding;
}
