import { mkdtempDisposable } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { compareText, isAtRisk, type Offering } from "../../domain/offering.ts";
import { readExport } from "../../ingest/export.ts";
import type { ExportReading } from "../../ingest/reading.ts";
import { dataKeys, digest } from "../../storage/keys.ts";
import { encodeJson } from "../../storage/objects.ts";
import { writeOffering } from "../../storage/revisions.ts";
import type { Reading, Revision, Upload } from "../../storage/upload-records.ts";
import { buildingId } from "../offerings.ts";
import { claimSource, sourceOf } from "../source.ts";
import { type Context, emit, type Stage } from "../stage.ts";
import type { UploadReport } from "../status.ts";
import { filesOf, type UploadedFile } from "../uploads.ts";

const DAY_MS = 86_400_000;

type Listing = Pick<Reading, "id" | "listedAt"> & { files: UploadedFile[] };

/** Validates an export, stores each accepted offering as Parquet, and sends one message for each. */
export const ingest: Stage<"ingest"> = {
  name: "ingest",
  async handle(detail, context) {
    const { store } = context;
    const upload = await store.records.uploads.get(detail.upload);
    if (upload === undefined) return;
    const listedAt = new Date().toISOString();
    const files = await filesOf(store, upload);
    if (files.length === 0) return;

    const id = digest(files.map(({ key, etag }) => [key, etag]));
    const known =
      upload.reading?.id === id ? upload.reading : await readUpload(upload, { id, listedAt, files }, context);
    const reading = { ...known, id, listedAt, lastArrival: upload.lastArrival };
    await store.records.uploads.update(upload.id, (current = upload) =>
      current.reading && current.reading.listedAt > listedAt ? current : { ...current, reading },
    );

    const building = await store.records.building.list({ prefix: `${upload.id}#` });
    await emit(
      store,
      building.length === 0
        ? [{ type: "upload-built", detail }]
        : building.map((revision) => ({
            type: "offering-ingested",
            detail: { ...detail, building: buildingId(revision) },
          })),
    );
  },
};

async function readUpload(
  upload: Upload,
  listing: Listing,
  { store, progress }: Context,
): Promise<Pick<Reading, "accepted" | "refused" | "waitingFor" | "firstError">> {
  const scratch = await mkdtempDisposable(join(tmpdir(), "earlymark-"));
  let reading: ExportReading;
  try {
    const files = await Promise.all(
      listing.files.map(async ({ name, key }) => ({ name, path: await store.uploads.localPath(key, scratch.path) })),
    );
    reading = await readExport(files, upload.options, progress);
  } finally {
    await scratch.remove();
  }
  const clash = reading.offerings.length > 0 ? await claimSource(store, upload, reading) : null;
  if (clash !== null) reading = refuseAll(reading, clash);

  const { offerings, report, options } = reading;
  const receivedAt = listing.files
    .map((file) => file.receivedAt)
    .sort(compareText)
    .at(-1)!;
  const revisions: Revision[] = [];
  for (const offering of offerings) {
    progress(`Storing offering ${revisions.length + 1} of ${offerings.length}`);
    revisions.push({
      ...describe(offering, receivedAt),
      id: await writeOffering(store, offering),
      upload: upload.id,
      listedAt: listing.listedAt,
      source: sourceOf(upload, reading),
      receivedAt,
      numbered: offering.numbered ?? false,
      seed: options.seed ?? null,
      deep: options.deep ?? null,
    });
  }
  await store.records.building.putMany(
    revisions.map((revision) => [buildingId(revision), { ...revision, addsHistory: revision.state === "finished" }]),
  );

  const accepted = revisions.map(({ course, term, state, asOfDay, counts }) => ({
    course,
    term,
    state,
    as_of_day: asOfDay,
    enrolments: counts.enrolments,
  }));
  await store.data.put(
    dataKeys.report(store.institution, listing.id),
    encodeJson({ ...report, accepted } satisfies UploadReport),
  );
  return {
    accepted: accepted.length,
    refused: report.refused.length,
    waitingFor: report.waitingFor,
    firstError: report.problems.find((problem) => problem.severity === "error")?.message ?? null,
  };
}

function describe(
  { course, term, state, asOfDay, lengthDays, enrolments }: Offering,
  receivedAt: string,
): Pick<Revision, "course" | "term" | "termStart" | "state" | "asOfDay" | "dataAsOf" | "counts"> {
  const outcomes = enrolments.flatMap((enrolment) => enrolment.outcome ?? []);
  const atRisk = outcomes.filter(isAtRisk).length;
  const described =
    term.start === null ? Infinity : Date.parse(term.start) + (asOfDay ?? lengthDays ?? Infinity) * DAY_MS;
  return {
    course,
    term: term.name,
    termStart: term.start,
    state,
    asOfDay,
    // Data cannot be newer than its upload, whatever start its term was given.
    dataAsOf: new Date(Math.min(described, Date.parse(receivedAt))).toISOString(),
    counts: { enrolments: enrolments.length, passed: outcomes.length - atRisk, atRisk },
  };
}

function refuseAll({ options, offerings, report }: ExportReading, message: string): ExportReading {
  const problem = {
    severity: "error",
    rule: "one-source",
    file: null,
    row: null,
    column: null,
    count: 1,
    message,
  } as const;
  const refused = [...report.refused, ...offerings.map(({ course, term }) => ({ course, term: term.name }))];
  return { options, offerings: [], report: { ...report, refused, problems: [problem, ...report.problems] } };
}
