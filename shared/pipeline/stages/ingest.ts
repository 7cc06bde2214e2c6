import { mkdtempDisposable } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import pLimit from "p-limit";
import { unmatched } from "../../assembly/outcomes.ts";
import type { Offering, OfferingName } from "../../domain/offering.ts";
import { addDays, latestOf } from "../../domain/term.ts";
import { type Contents, readContents } from "../../ingest/contents.ts";
import { namesIn, type PeoplePart } from "../../ingest/parts.ts";
import { tellingName } from "../../ingest/path-names.ts";
import { sentenceOf } from "../../ingest/problems.ts";
import { isOptionsFile } from "../../ingest/saved-options.ts";
import { readErased, readSweeps } from "../../storage/erasures.ts";
import { dataKeys } from "../../storage/keys.ts";
import { encodeJson } from "../../storage/objects.ts";
import { entryKey, writeEntries } from "../../storage/parts.ts";
import { CURRENT } from "../../storage/records.ts";
import { writeOffering } from "../../storage/revisions.ts";
import type { Store } from "../../storage/store.ts";
import type { Entry, Provenance, Reading, Upload } from "../../storage/upload-records.ts";
import { dispatchUpload } from "../dispatch.ts";
import { entryFor } from "../entries.ts";
import { contentsWithout } from "../erasure/contents.ts";
import { summaryOf } from "../offerings.ts";
import { listingId } from "../raw-uploads.ts";
import { claimSource, sourceOf } from "../source.ts";
import { type Context, emit, type Stage } from "../stage.ts";
import { acceptedLine, type StoredReport } from "../upload-report.ts";
import { filesOf, hasRead, isRetracted, type UploadedFile } from "../uploads.ts";

/** Enough to hide S3's latency. */
const TRANSFERS_AT_ONCE = 8;
/** Leaves room in a DynamoDB row of 400 KB, at three bytes a character. */
const LONGEST_KEPT_OPTIONS = 100_000;

type Listing = Pick<Reading, "id" | "listedAt"> & { files: UploadedFile[] };
type Tally = Omit<Reading, "id" | "listedAt" | "lastArrival">;

/** Validates an export, stores what it says about each offering, and sends one message for each. */
export const ingest: Stage<"ingest"> = {
  name: "ingest",
  async handle(detail, context) {
    const { store } = context;
    const upload = await store.records.uploads.get(detail.upload);
    if (upload === undefined) return;
    const listedAt = new Date().toISOString();
    const all = await filesOf(store, upload);
    const isLive = ({ receivedAt }: UploadedFile): boolean => !isRetracted(upload, receivedAt);
    // Files expire one by one, and an announced upload that is read again would then say less than it did.
    const isSettled = all.every((file) => hasRead(upload, file));

    if (all.some(isLive) && !isSettled) {
      const files = all.filter((file) => isLive(file) || isOptionsFile(file));
      const id = listingId(files);
      const known =
        upload.reading?.id === id ? upload.reading : await readUpload(upload, { id, listedAt, files }, context);
      if (known === null) return emit(store, [{ type: "upload-complete", detail }]);
      const reading = { ...known, id, listedAt, lastArrival: upload.lastArrival };
      await store.records.uploads.update(upload.id, (current = upload) =>
        current.reading && current.reading.listedAt > listedAt ? current : { ...current, reading },
      );
    }
    await dispatchUpload(store, upload.id);
  },
};

/** Null when a student was erased meanwhile: the sweep may have removed files that this reading relies on. */
async function readUpload(upload: Upload, listing: Listing, context: Context): Promise<Tally | null> {
  const { store, progress } = context;
  let contents = await fetchContents(upload, listing.files, context);
  const { epoch } = await readSweeps(store);
  const erased = await readErased(store);
  if (erased) contents = contentsWithout(contents, erased.isErased);
  const brings = contents.offerings.length + contents.parts.length + contents.bundles.length > 0;
  const clash = brings ? await claimSource(store, upload, contents) : null;
  if (clash !== null) contents = refuseAll(contents, clash);

  const { offerings, parts, bundles, report, options } = contents;
  const { seed = null, deep = null } = options;
  const from = { upload: upload.id, listedAt: listing.listedAt, source: sourceOf(upload, contents), seed, deep };
  const receivedAt = latestOf(listing.files.map((file) => receiptOf(upload, file)));
  const entries: Entry[] = [];
  for (const offering of offerings) {
    progress(`Storing offering ${entries.length + 1} of ${offerings.length}`);
    entries.push(await wholeEntry(store, offering, from, receivedAt));
  }
  if (parts.length > 0) progress("Storing the gradebooks");
  const partEntries = await pLimit(TRANSFERS_AT_ONCE).map([...parts, ...bundles], (part) =>
    entryFor(store, part, from),
  );
  await writeEntries(store, [...entries, ...partEntries]);

  if ((await readSweeps(store)).epoch !== epoch) return null;

  const stored: StoredReport = {
    ...report,
    accepted: entries.flatMap((entry) => (entry.kind === "whole" ? acceptedLine(entry.revision) : [])),
    outcomes: parts.filter((part): part is PeoplePart => part.kind === "outcomes").map(unmatched),
    notRefreshed: await notRefreshedBy(store, contents),
  };
  await store.data.put(dataKeys.report(store.institution, listing.id), encodeJson(stored));
  const sideFiles = parts.filter(({ kind }) => kind !== "gradebook").map(({ file }) => file);
  const gradebookFiles = parts.filter(({ kind }) => kind === "gradebook").map(({ file }) => file);
  const error = report.problems.find(({ severity }) => severity === "error");
  return {
    accepted: offerings.length,
    refused: report.refused.length,
    sideFiles: new Set(sideFiles).difference(new Set(gradebookFiles)).size,
    ...(!upload.announced && JSON.stringify(options).length <= LONGEST_KEPT_OPTIONS && { options }),
    waitingFor: report.waitingFor,
    firstError: error ? sentenceOf(error) : null,
    mayHoldErased:
      erased !== null &&
      (erased.met.size > 0 || error !== undefined || report.files.some(({ format }) => format === null)),
  };
}

export async function fetchContents(
  upload: Upload,
  files: UploadedFile[],
  { store, progress }: Pick<Context, "store" | "progress">,
): Promise<Contents> {
  await using scratch = await mkdtempDisposable(join(tmpdir(), "earlymark-"));
  // An archive's name is its file's already.
  const folder = upload.announced || files[0]?.name === upload.name ? "" : tellingName(upload.name);
  const local = await pLimit(TRANSFERS_AT_ONCE).map(files, async (file) => ({
    name: folder === "" ? file.name : `${folder}/${file.name}`,
    path: await store.uploads.localPath(file.key, scratch.path),
    receivedAt: receiptOf(upload, file),
  }));
  // A folder goes on receiving weeks after its earlymark.json has expired.
  const options = (!files.some(isOptionsFile) && upload.reading?.options) || upload.options;
  return await readContents(local, options, progress);
}

/** The files of an announced upload belong together, in whatever order they arrive. */
function receiptOf(upload: Upload, file: UploadedFile): string {
  return upload.announced ? upload.createdAt : file.receivedAt;
}

async function wholeEntry(store: Store, offering: Offering, from: Provenance, receivedAt: string): Promise<Entry> {
  const { listedAt: _, ...provenance } = from;
  const summary = summaryOf(offering);
  const { course, term, state } = summary;
  const day = offering.asOfDay ?? offering.lengthDays;
  const described = day === null ? receivedAt : new Date(addDays(offering.term.start!, day)).toISOString();
  // Data cannot be newer than its upload, whatever start its term was given.
  const dataAsOf = described < receivedAt ? described : receivedAt;
  const revision = { ...summary, ...provenance, id: await writeOffering(store, offering), receivedAt, dataAsOf };
  const about = { key: entryKey(summary), course, term, file: null, receivedAt, hasResults: state === "finished" };
  return { ...from, ...about, kind: "whole", revision };
}

/** A delta speaks for every class of its bundle, and an export of side files sets out to refresh none. */
async function notRefreshedBy({ records }: Store, contents: Contents): Promise<OfferingName[]> {
  const brought = new Set(namesIn(contents).map(entryKey));
  if (brought.size === 0 || contents.bundles.some(({ delta }) => delta)) return [];
  const source = (await records.source.get(CURRENT))?.source;
  return (await records.offerings.list())
    .filter(({ revision }) => revision?.state === "running" && revision.source === source)
    .filter((offering) => !brought.has(entryKey(offering)))
    .map(({ course, term }) => ({ course, term }));
}

function refuseAll(contents: Contents, message: string): Contents {
  const { options, report } = contents;
  const place = { file: null, row: null, column: null, count: 1 };
  const problems = [{ severity: "error", rule: "one-source", ...place, message } as const, ...report.problems];
  const refused = [...report.refused, ...namesIn(contents)];
  return { options, offerings: [], parts: [], bundles: [], report: { ...report, refused, problems } };
}
