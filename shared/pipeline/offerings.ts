/** Which revision of an offering is current. */
import { compareText, isAtRisk, type Offering, type OfferingName } from "../domain/offering.ts";
import { offeringId } from "../storage/keys.ts";
import { entryKey } from "../storage/parts.ts";
import { CURRENT } from "../storage/records.ts";
import type { Store } from "../storage/store.ts";
import type { Revision } from "../storage/upload-records.ts";
import { projectRevision, projectScores } from "./projection.ts";

/** By what the data says first and by its arrival only then, so that any order of events ends the same. */
export function compareRevisions(a: Revision, b: Revision): number {
  const finished = (revision: Revision): number => Number(revision.state === "finished");
  const later = a.asOfDay !== null && b.asOfDay !== null ? a.asOfDay - b.asOfDay : compareText(a.dataAsOf, b.dataAsOf);
  return (
    finished(a) - finished(b) ||
    (finished(a) ? 0 : later) ||
    compareText(a.receivedAt, b.receivedAt) ||
    compareText(a.id, b.id) ||
    compareText(a.upload, b.upload)
  );
}

type Summary = Pick<Revision, "course" | "term" | "termStart" | "state" | "asOfDay" | "counts" | "numbered">;

export function summaryOf({
  course,
  term,
  state,
  asOfDay,
  assessments,
  enrolments,
  numbered = false,
}: Offering): Summary {
  const outcomes = state === "running" ? [] : enrolments.flatMap((enrolment) => enrolment.outcome ?? []);
  const atRisk = outcomes.filter(isAtRisk).length;
  const counts = {
    enrolments: enrolments.length,
    assessments: assessments.length,
    passed: outcomes.length - atRisk,
    atRisk,
  };
  return { course, term: term.name, termStart: term.start, state, asOfDay, counts, numbered };
}

/** Points the offering at the revision that was assembled for it, and brings the results in line. */
export async function adoptNewestRevision(store: Store, { course, term }: OfferingName): Promise<void> {
  const { records } = store;
  const id = offeringId({ course, term });
  await records.offerings.converge(id, async (current) => {
    const held = await records.source.get(CURRENT);
    const made = (await records.assemblies.get(entryKey({ course, term })))?.revision;
    const revision = made && made.source === held?.source && offeringId(made) === id ? made : null;
    const kept = current?.revision?.source === revision?.source ? current : undefined;
    // A running offering keeps its scores, marked stale, until the new ones are ready.
    const scores = revision?.state === "running" ? (kept?.scores ?? null) : null;
    return { ...kept, course, term, revision, scores, served: kept?.served ?? {} };
  });
  await Promise.all([projectRevision(store, { course, term }), projectScores(store, { course, term })]);
}
