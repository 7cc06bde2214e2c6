/** The migration study that follows each scoring of a running offering. */
import { buildBags } from "../bags/bags.ts";
import { dataKeys } from "../storage/keys.ts";
import { encodeJson, readJson } from "../storage/objects.ts";
import { readOffering } from "../storage/revisions.ts";
import type { Store } from "../storage/store.ts";
import { fitClusters } from "../studies/migration/clustering.ts";
import { type MigrationFindings, migrationFindings } from "../studies/migration/findings.ts";
import { traceMoves } from "../studies/migration/moves.ts";
import { migrationOptions } from "../studies/migration/options.ts";
import { type Trajectories, trajectoriesOf } from "../studies/migration/trajectories.ts";

export const AUTOMATIC_OPTIONS = migrationOptions.parse({});

/** Students times assessments. Up to this, clustering takes about as long as fetching a file from S3 does. */
const MOST_MARKS_UNSTORED = 5000;

/** Gives the finding. A small class's clusters are not stored, since an upload may bring hundreds that nobody opens. */
export async function prepareMigration(store: Store, revision: string): Promise<string> {
  const trajectories = await readTrajectories(store, revision);
  const { studentIds, assessments, positions } = trajectories;
  if (studentIds.length * assessments.length <= MOST_MARKS_UNSTORED) {
    // Each step is clustered alone, and the finding is about the last move.
    return findingsOf({ ...trajectories, assessments: assessments.slice(-2), positions: positions.slice(-2) }).finding;
  }

  const findings = findingsOf(trajectories);
  const key = keyOf(store, revision);
  await store.data.put(key, encodeJson(findings));
  // An erasure may have removed the revision meanwhile, and this file must not bring its students back.
  if (!(await store.data.head(dataKeys.revision(store.institution, revision, "offering.json"))))
    await store.data.purge(key);
  return findings.finding;
}

export async function readAutomaticMigration(store: Store, revision: string): Promise<MigrationFindings> {
  const key = keyOf(store, revision);
  return (await store.data.head(key)) ? readJson(store.data, key) : findingsOf(await readTrajectories(store, revision));
}

async function readTrajectories(store: Store, revision: string): Promise<Trajectories> {
  return trajectoriesOf(buildBags(await readOffering(store, revision, { activity: false })), AUTOMATIC_OPTIONS);
}

function findingsOf(trajectories: Trajectories): MigrationFindings {
  const fits = fitClusters(trajectories, { ...AUTOMATIC_OPTIONS, measure: false });
  return migrationFindings([traceMoves(trajectories, fits)], [], []);
}

function keyOf({ institution }: Store, revision: string): string {
  return dataKeys.revision(institution, revision, "migration.json");
}
