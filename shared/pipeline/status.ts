/** What `status` and the API say about uploads, training and failures. All of it is derived from the records. */
import { compareText } from "../domain/offering.ts";
import { dataKeys, offeringId } from "../storage/keys.ts";
import type { ModelRecord, Serving } from "../storage/model-records.ts";
import { readJson } from "../storage/objects.ts";
import { CURRENT, type Failure } from "../storage/records.ts";
import type { Store } from "../storage/store.ts";
import type { AssemblyRecord, Reading, Upload } from "../storage/upload-records.ts";
import { isUnderWay } from "./models.ts";
import { needsScoring, type Outlook, readOutlook } from "./outlook.ts";
import { kindOf, type SourceKind } from "./source.ts";
import { type Fate, fateOf, reportOf, type StoredReport, type UploadReport } from "./upload-report.ts";
import { isWhollyRetracted, outstandingFiles, standingStamp } from "./uploads.ts";

const UPLOADS_SHOWN = 50;

export const UPLOAD_STATES = [
  "receiving",
  "processing",
  "waiting",
  "done",
  "partial",
  "held",
  "refused",
  "retracted",
  "failed",
] as const;

export type UploadStatus = { id: string; state: (typeof UPLOAD_STATES)[number]; message: string; created_at: string };

export type { UploadReport };

export type Status = {
  source: SourceKind;
  /** The newest first. */
  uploads: UploadStatus[];
  model_id: string | null;
  shortfall: string | null;
  jobs: { model_id: string; deep: boolean; state: ModelRecord["state"]; cause: string | null; device: string | null }[];
  failures: { stage: string; subject: string; cause: string; dead_lettered: boolean; at: string }[];
};

type Scene = {
  outlook: Outlook;
  serving: Serving | undefined;
  wanted: ModelRecord[];
  failures: Failure[];
  assemblies: AssemblyRecord[];
};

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
  const scene = await readScene(store);
  const stored =
    upload.reading && (await readJson<StoredReport>(store.data, dataKeys.report(store.institution, upload.reading.id)));
  const report = stored && reportOf(stored, fateOf(upload, scene.assemblies));
  return { ...(await statusOf(store, upload, scene)), report };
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
    assemblies: await store.records.assemblies.list(),
  };
}

async function statusOf(store: Store, upload: Upload, scene: Scene): Promise<UploadStatus> {
  const [state, message] = await stateOf(store, upload, scene);
  return {
    id: upload.id,
    state,
    message: upload.synthetic ? `Synthetic. ${message}` : message,
    created_at: upload.createdAt,
  };
}

type State = [UploadStatus["state"], message: string];

async function stateOf(store: Store, upload: Upload, scene: Scene): Promise<State> {
  const { id, reading } = upload;
  const changed = new Set(
    scene.assemblies.flatMap(({ changedBy, names }) => (changedBy === id ? names : [])).map(offeringId),
  );
  const own = scene.outlook.offerings.filter((each) => each.revision?.upload === id || changed.has(offeringId(each)));
  const dead = scene.failures.find(
    ({ deadLettered, event: { detail } }) =>
      deadLettered &&
      (detail.upload === id || own.some(({ course, term }) => detail.course === course && detail.term === term)),
  );
  const isRetracted = isWhollyRetracted(upload);
  const isDispatched = upload.dispatched === standingStamp(upload);
  // Retracting is how one is rid of an upload that cannot be processed.
  if (dead && !(isRetracted && dead.at < upload.retractedAt!))
    return ["failed", `The ${dead.stage} stage gave up: ${dead.cause}`];

  if (!isRetracted && upload.announced && reading === null) {
    const outstanding = await outstandingFiles(store, upload);
    if (outstanding.length === 0) return ["processing", "Reading the files."];
    const others = outstanding.length > 1 ? ` and ${outstanding.length - 1} more` : "";
    return ["receiving", `Waiting for ${outstanding[0]}${others}.`];
  }
  if (!isRetracted && (reading === null || (!upload.announced && reading.lastArrival !== upload.lastArrival))) {
    return ["receiving", "The files will be read once no more arrive."];
  }
  if (!isDispatched || scene.outlook.building.some((building) => building.upload === id)) {
    return ["processing", "Building bags."];
  }
  if (own.length > 0 && awaitsModel(scene)) return ["processing", "Training."];
  if (own.some((offering) => needsScoring(offering, scene.serving))) return ["processing", "Scoring."];
  if (isRetracted) return ["retracted", "Its files no longer count."];
  return verdictOn(upload, reading!, fateOf(upload, scene.assemblies));
}

function verdictOn({ id, announced }: Upload, reading: Reading, fate: Fate): State {
  const accepted = reading.accepted + fate.accepted.length;
  const offerings = accepted + fate.held.length + reading.refused + fate.refused.length;
  const error = reading.firstError ?? fate.problems.find(({ severity }) => severity === "error")?.message;
  const waiting = reading.waitingFor.length > 0 ? `Waiting for ${reading.waitingFor.join(", ")}.` : undefined;
  if (accepted + fate.held.length === 0 && (offerings > 0 || reading.sideFiles === 0 || waiting)) {
    return error === undefined && waiting
      ? ["waiting", waiting]
      : ["refused", error ?? "The export holds no offering."];
  }

  const count =
    offerings > 0
      ? `${accepted} of ${offerings} offerings accepted.`
      : `Its side files are kept. Offerings that they apply to so far: ${fate.touched.length}.`;
  const hold = fate.problems.find(({ rule }) => rule === "held");
  if (hold) {
    // Retracting a folder would take its earlier weeks too.
    const otherwise = announced ? `undo the upload with "earlymark retract ${id}"` : "send a complete file";
    const choice = `Apply it with "earlymark confirm ${id}", or ${otherwise}.`;
    return ["held", [count, error, hold.message, choice].filter(Boolean).join(" ")];
  }
  return (error ?? waiting) ? ["partial", `${count} ${error ?? waiting}`] : ["done", count];
}

/** Scores do not wait for the network, so neither does an upload. */
function awaitsModel({ outlook, serving, wanted: [standard] }: Scene): boolean {
  if (serving?.source !== outlook.source || serving.model === null) return true;
  if ((standard?.id ?? null) !== outlook.model) return true;
  if (standard === undefined) return false;
  return isUnderWay(standard) || (standard.state === "trained" && !serving.wanted.includes(serving.best ?? ""));
}
