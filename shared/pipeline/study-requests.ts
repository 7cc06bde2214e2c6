/** Asking for a study of stored data. The API loads this, so it imports none of the studies' code. */
import { InputError } from "../domain/errors.ts";
import { compareTerms, compareText } from "../domain/offering.ts";
import { digest } from "../storage/keys.ts";
import { encodeJson } from "../storage/objects.ts";
import { isUnderWay, newReport, type Report, reportsOf, requestKey, type StudyRequest } from "../storage/reports.ts";
import type { Store } from "../storage/store.ts";
import type { Revision } from "../storage/upload-records.ts";
import type { StudyName } from "../studies/catalogue.ts";
import type { Selection } from "../studies/options.ts";
import { selectOfferings } from "../studies/selection.ts";
import { emit } from "./stage.ts";

export type Wanted = { study: StudyName; options: object; selection: Selection; table?: string | undefined };

/** Ties a study to today's revisions. The same study of the same data has the same id, so its rows are never doubled. */
export async function pinStudy(
  store: Store,
  { study, options, selection, table }: Wanted,
): Promise<{ report: Report; request: StudyRequest }> {
  const revisions = table === undefined ? await currentRevisions(store, selection) : [];
  const request = { study, options, revisions, table: table ?? null };
  return { report: newReport({ id: digest(request), study, options, selection }), request };
}

async function currentRevisions(store: Store, selection: Selection): Promise<string[]> {
  const all = (await store.records.offerings.list()).flatMap(({ revision }) => revision ?? []);
  if (all.length === 0) throw new InputError("There is no stored data to study. Upload an export first.");
  const termOf = ({ term, termStart }: Revision) => ({ name: term, start: termStart });
  return selectOfferings(all, selection, (revision) => revision)
    .sort((a, b) => compareTerms(termOf(a), termOf(b)) || compareText(a.course, b.course))
    .map(({ id }) => id);
}

/** A study that is under way is left to go on. One that has ended is run again. */
export async function queueStudy(
  store: Store,
  { report, request }: Awaited<ReturnType<typeof pinStudy>>,
): Promise<Report> {
  await store.data.put(requestKey(store, report.id), encodeJson(request));
  const queued = await reportsOf(store).update(report.id, (current) =>
    current && isUnderWay(current) ? current : report,
  );
  await emit(store, [{ type: "study-due", detail: { institution: store.institution, report: report.id } }]);
  return queued;
}
