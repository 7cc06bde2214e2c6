/** What `status` and the API say about uploads, training and failures. All of it is derived from the records. */
import { compareText, type OfferingName, type OfferingState } from "../domain/offering.ts";
import type { ExportReport } from "../ingest/reading.ts";
import { dataKeys } from "../storage/keys.ts";
import type { ModelRecord, Serving } from "../storage/model-records.ts";
import { readJson } from "../storage/objects.ts";
import { CURRENT, type Failure } from "../storage/records.ts";
import type { Store } from "../storage/store.ts";
import type { Upload } from "../storage/upload-records.ts";
import { isUnderWay } from "./models.ts";
import { needsScoring, type Outlook, readOutlook } from "./outlook.ts";
import { kindOf, type SourceKind } from "./source.ts";
import { outstandingFiles } from "./uploads.ts";

const UPLOADS_SHOWN = 50;

export const UPLOAD_STATES = ["receiving", "processing", "waiting", "done", "partial", "refused", "failed"] as const;

export type UploadStatus = { id: string; state: (typeof UPLOAD_STATES)[number]; message: string; created_at: string };

export type UploadReport = ExportReport & {
  accepted: (OfferingName & { state: OfferingState; as_of_day: number | null; enrolments: number })[];
};

export type Status = {
  source: SourceKind;
  /** The newest first. */
  uploads: UploadStatus[];
  model_id: string | null;
  shortfall: string | null;
  jobs: { model_id: string; deep: boolean; state: ModelRecord["state"]; cause: string | null; device: string | null }[];
  failures: { stage: string; subject: string; cause: string; dead_lettered: boolean; at: string }[];
};

type Scene = { outlook: Outlook; serving: Serving | undefined; wanted: ModelRecord[]; failures: Failure[] };

export async function readStatus(store: Store): Promise<Status> {
  const uploads = (await store.records.uploads.list()).sort((a, b) => compareText(b.createdAt, a.createdAt));
  const scene = await readScene(store);
  return {
    source: kindOf(scene.outlook.source),
    uploads: await Promise.all(uploads.slice(0, UPLOADS_SHOWN).map((upload) => statusOf(store, upload, scene))),
    model_id: scene.serving?.model ?? null,
    shortfall: scene.serving?.shortfall ?? null,
    jobs: scene.wanted.map(({ id, deep, state, cause, trainedWith }) => ({
      model_id: id,
      deep,
      state,
      cause,
      device: trainedWith && `${trainedWith.device} (${trainedWith.backend})`,
    })),
    failures: scene.failures.map(({ stage, event, cause, deadLettered, at }) => {
      const { building, upload, model, course, term } = event.detail;
      const subject = String(building ?? upload ?? model ?? (course ? `${course} ${term}` : "a new file"));
      return { stage, subject, cause, dead_lettered: deadLettered, at };
    }),
  };
}

export async function readUploadStatus(
  store: Store,
  id: string,
): Promise<(UploadStatus & { report: UploadReport | null }) | undefined> {
  const upload = await store.records.uploads.get(id);
  if (upload === undefined) return undefined;
  const report =
    upload.reading && (await readJson<UploadReport>(store.data, dataKeys.report(store.institution, upload.reading.id)));
  return { ...(await statusOf(store, upload, await readScene(store))), report };
}

async function readScene(store: Store): Promise<Scene> {
  const outlook = await readOutlook(store);
  const serving = await store.records.serving.get(CURRENT);
  const wanted = await Promise.all((serving?.wanted ?? []).map((id) => store.records.models.get(id)));
  return {
    outlook,
    serving,
    wanted: wanted.flatMap((model) => model ?? []),
    failures: await store.records.failures.list(),
  };
}

async function statusOf(store: Store, upload: Upload, scene: Scene): Promise<UploadStatus> {
  const [state, message] = await stateOf(store, upload, scene);
  return { id: upload.id, state, message, created_at: upload.createdAt };
}

async function stateOf(store: Store, upload: Upload, scene: Scene): Promise<[UploadStatus["state"], string]> {
  const { reading } = upload;
  const own = scene.outlook.offerings.filter(({ revision }) => revision?.upload === upload.id);
  const dead = scene.failures.find(
    ({ deadLettered, event: { detail } }) =>
      deadLettered &&
      (detail.upload === upload.id || own.some(({ course, term }) => detail.course === course && detail.term === term)),
  );
  if (dead) return ["failed", `The ${dead.stage} stage gave up: ${dead.cause}`];

  if (upload.announced && reading === null) {
    const outstanding = await outstandingFiles(store, upload);
    if (outstanding.length === 0) return ["processing", "Reading the files."];
    const others = outstanding.length > 1 ? ` and ${outstanding.length - 1} more` : "";
    return ["receiving", `Waiting for ${outstanding[0]}${others}.`];
  }
  if (reading === null || (!upload.announced && reading.lastArrival !== upload.lastArrival)) {
    return ["receiving", "The files will be read once no more arrive."];
  }
  if (reading.accepted === 0 && reading.firstError === null && reading.waitingFor.length > 0) {
    return ["waiting", `Waiting for ${reading.waitingFor.join(", ")}.`];
  }
  if (reading.accepted === 0) return ["refused", reading.firstError ?? "The export holds no offering."];

  if (scene.outlook.building.some((revision) => revision.upload === upload.id)) return ["processing", "Building bags."];
  if (own.length > 0 && awaitsModel(scene)) return ["processing", "Training."];
  if (own.some((offering) => needsScoring(offering, scene.serving))) return ["processing", "Scoring."];
  const count = `${reading.accepted} of ${reading.accepted + reading.refused} offerings accepted.`;
  return reading.firstError === null ? ["done", count] : ["partial", `${count} ${reading.firstError}`];
}

/** Scores do not wait for the network, so neither does an upload. */
function awaitsModel({ outlook, serving, wanted: [standard] }: Scene): boolean {
  if (serving?.source !== outlook.source || serving.model === null) return true;
  if ((standard?.id ?? null) !== outlook.model) return true;
  if (standard === undefined) return false;
  return isUnderWay(standard) || (standard.state === "trained" && !serving.wanted.includes(serving.model));
}
